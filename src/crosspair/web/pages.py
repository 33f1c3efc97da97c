"""The workbench's templates, on top of those of the reports."""

import time
from functools import cache

from fastapi.responses import HTMLResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from crosspair.report import pages
from crosspair.web.catalogue import JOBS

_OWN = PackageLoader("crosspair.web")


@cache
def _environment() -> Environment:
    templates = pages.environment().overlay(
        loader=ChoiceLoader([_OWN, PackageLoader("crosspair.report")]), auto_reload=False
    )
    templates.globals = {**templates.globals, "jobs": JOBS}
    templates.filters = {**templates.filters, "when": lambda at: time.strftime("%d %b %Y, %H:%M", time.localtime(at))}
    return templates


def compile_templates() -> None:
    for name in _OWN.list_templates():
        _environment().get_template(name)


def render(template: str, **values: object) -> str:
    return pages.render(_environment(), template, **values)


def page(template: str, status: int = 200, **values: object) -> HTMLResponse:
    return HTMLResponse(render(template, **values), status)
