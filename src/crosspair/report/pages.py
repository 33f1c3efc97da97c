"""Renders templates. Everything is escaped, so users' text stays text."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

import crosspair
from crosspair.formats.output import open_output

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


def pieces(text: str, spans: Iterable[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The text in order, cut into what lies inside the spans and what does not. Spans may overlap."""
    cut, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        if end > start:
            cut += [(text[done:start], False), (text[start:end], True)]
            done = end
    return [piece for piece in [*cut, (text[done:], False)] if piece[0]]


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("crosspair.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"version": crosspair.__version__, "pieces": pieces}
    templates.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "score": "{:.2f}".format}
    return templates


def render(template: str, **values: object) -> str:
    return _CONTROL.sub(" ", environment().get_template(template).render(values))


def write_page(path: Path | None, template: str, **values: object) -> None:
    page = render(template, **values)
    with open_output(path) as stream:
        stream.write(page.encode())
