"""Renders templates. Everything is escaped, so users' text stays text."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

import crosspair
from crosspair.formats.output import open_output

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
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


def direction_of(text: str) -> str:
    """That of much of the text. A browser goes by the first letter, which in Persian is often that of a Latin name."""
    sample = text[:2000]
    return "rtl" if 4 * len(_RIGHT_TO_LEFT.findall(sample)) > sum(map(str.isalpha, sample)) else "ltr"


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("crosspair.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"version": crosspair.__version__, "pieces": pieces, "direction_of": direction_of}
    templates.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "score": "{:.2f}".format}
    return templates


def render(templates: Environment, template: str, /, **values: object) -> str:
    return _CONTROL.sub(" ", templates.get_template(template).render(values))


def write_page(path: Path | None, template: str, **values: object) -> None:
    page = render(environment(), template, **values)
    with open_output(path) as stream:
        stream.write(page.encode())
