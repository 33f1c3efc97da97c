"""What the heading of a column names, however it was typed."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

_TAG = re.compile(r"([a-z]{2})(?:_(?:[a-z]{2}|han[st]|latn|cyrl|419))?")
_REMARK = re.compile(r"_*\(.*\)")  # as in "French (Canada)"
_NUMBERING = ("id", "no")  # far more often than they are Indonesian and Norwegian
_LONGEST_CODE = 3


def heading_of(cell: object) -> str:
    """`source_id`, for `Source ID` or `source-id`."""
    return str(cell).strip().casefold().replace(" ", "_").replace("-", "_")


def named_columns(cells: Sequence[str], *wanted: Sequence[str]) -> list[int] | None:
    """Where a header has each wanted column, which may go by several names, likeliest first."""
    headings = list(map(heading_of, cells))
    found = [[headings.index(name) for name in names if name in headings] for names in wanted]
    return [places[0] for places in found] if all(found) else None


def language_of(cell: str) -> str | None:
    """`fr`, for `FR`, `fr-CA`, `French` or `Français`."""
    heading = _REMARK.sub("", heading_of(cell))
    if tag := _TAG.fullmatch(heading):
        return tag[1] if tag[1] in language_names() and heading not in _NUMBERING else None
    return _codes_by_name().get(heading)


@cache
def language_names() -> dict[str, list[str]]:
    """What each language is called, by its two-letter code."""
    listed = tomllib.loads(Path(__file__).with_name("language_names.toml").read_text("utf-8"))
    return {code: names.split() for code, names in listed.items()}


@cache
def _codes_by_name() -> dict[str, str]:
    """Three-letter codes are left out, since `cat`, `fin` and `per` are words."""
    names = ((name, code) for code, names in language_names().items() for name in names)
    return {name: code for name, code in names if len(name) > _LONGEST_CODE or not name.isascii()}
