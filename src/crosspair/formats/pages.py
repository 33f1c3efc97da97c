"""The fields of a categorised page, and the tables that come with pages and bitext: links and scores."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import format_of
from crosspair.formats.mediawiki import read_language_links
from crosspair.formats.table_input import read_rows
from crosspair.text.language import primary_language

PAGE_FIELDS = ("title", "url", "categories", "category", "counterpart", "langlinks")

_LIST_SEPARATORS = re.compile(r"[|;\n]")


def names_in(value: object) -> list[str]:
    """The names in a field that holds a list of them, or one string with bars or semicolons between them."""
    if isinstance(value, str):
        value = _LIST_SEPARATORS.split(value)
    items = value if isinstance(value, Iterable) else [value]
    return [name for item in items if item is not None and (name := str(item).strip())]


def links_in(value: object, language: str) -> list[str]:
    """The ids, titles or addresses in a field that holds one, a list, or a mapping from language codes."""
    if isinstance(value, Mapping):
        value = [name for code, name in value.items() if primary_language(str(code)) == language]
    return names_in([value] if isinstance(value, str) else value)


def read_page_links(path: Path, language: str, encoding: str | None = None) -> list[tuple[str, str]]:
    """Pairs of page names, from a table's first two columns or from the rows of `langlinks.sql` for a language."""
    if format_of(path) == ".sql":
        links = list(read_language_links(path, language))
    else:
        links = [(cells[0], cells[1]) for _, cells in read_rows(path, encoding) if len(cells) > 1]
    if not links:
        raise InputError(
            f"{path}: holds no links. Give two columns of pages, or a langlinks.sql with rows for {language}."
        )
    return links


def read_scores(path: Path, encoding: str | None = None) -> list[float]:
    """The column headed `score`, or else the last one."""
    rows = list(read_rows(path, encoding))
    if rows and all(len(cells) <= 2 and cells[0] in ("0", "1") for _, cells in rows[1:]) and len(rows[-1][1]) == 2:
        # Either decimal commas were taken for separators, or the first column is no score.
        rows = [(line, [".".join(cells) if cells[-1].isdecimal() else cells[-1]]) for line, cells in rows]
    header = [cell.casefold() for cell in rows[0][1]] if rows else []
    column = header.index("score") if "score" in header else -1
    scores = []
    for line, cells in rows[column >= 0 :]:
        cell = cells[column] if column < len(cells) else ""
        try:
            scores.append(float(cell.replace(",", ".")))
        except ValueError as error:
            raise InputError(f"{path}:{line}: {cell[:40]!r} is not a score. Head the right column 'score'.") from error
        if not 0 <= scores[-1] <= 1:
            raise InputError(f"{path}:{line}: a score must be from 0 to 1, not {cell[:40]}.")
    return scores
