"""Terms from a text file, a table or a termbase: one list, or the pairs of a glossary."""

import csv
import re
from collections.abc import Sequence
from itertools import product, zip_longest
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats.bitext import EXPORTS, read_bitext
from crosspair.formats.delimited import NUMBER
from crosspair.formats.files import read_text
from crosspair.formats.headings import language_of
from crosspair.formats.media import HTML, OTHER_OFFICE
from crosspair.formats.sniffing import content_format
from crosspair.formats.table_input import RECORDS, TABLES, read_rows
from crosspair.text.language import primary_language

_DOCUMENTS = (*HTML, *OTHER_OFFICE, ".xml", ".pdf", ".docx", ".zip", ".warc")
_OPTIONS = {"source": "src", "target": "tgt"}
_CODE = re.compile(r"[a-z]{2}|(?i:[a-z]{2}[-_][a-z]{2})")

Rows = Sequence[Sequence[str]]


class Choice(NamedTuple):
    """Which terms to take from a file that holds more. A column is a heading, or a number from 1."""

    role: str  # "source" or "target"
    column: str | None = None
    language: str | None = None

    def option(self, kind: str) -> str:
        return f"--{_OPTIONS[self.role]}-{kind}"

    @property
    def headings(self) -> list[str]:
        """What a column of these terms may be called, likeliest first."""
        codes = [self.language.casefold(), primary_language(self.language)] if self.language else []
        return [*codes, self.role, f"{self.role} term", f"{self.role}_term", _OPTIONS[self.role], "term", "terms"]


def read_terms(path: Path, choice: Choice, encoding: str | None = None) -> list[str]:
    kind = _format(path)
    if kind == ".tbx":
        return [term for terms in _from_termbase(path, [choice])[0] for term in terms]
    if kind in EXPORTS:
        side = choice.role == "target"
        languages = (None, choice.language) if side else (choice.language, None)
        return [pair[side] for pair in read_bitext(path, encoding, *languages)]
    if kind not in TABLES:
        lines = [line.strip() for line in read_text(path, encoding).splitlines() if line.strip()]
        if choice.column is None and sum("\t" in line for line in lines) * 2 <= len(lines):
            return lines
    rows = [cells for _, cells in read_rows(path, encoding)]
    if kind == ".csv" and all(len(cells) == 1 for cells in rows):  # no separator showed it to be CSV
        rows = [[",".join(next(csv.reader(cells)))] for cells in rows]
    return columns_of(rows, [choice], str(path), kind in RECORDS)[0]


def read_glossary(path: Path, choices: Sequence[Choice], encoding: str | None = None) -> list[tuple[str, str]]:
    """Pairs of equivalent terms. A termbase entry with synonyms gives every pair of them."""
    kind = _format(path)
    if kind == ".tbx":
        return [
            pair for left, right in zip(*_from_termbase(path, choices), strict=True) for pair in product(left, right)
        ]
    if kind in EXPORTS:
        return list(read_bitext(path, encoding, *(choice.language for choice in choices)))
    rows = [cells for _, cells in read_rows(path, encoding)]
    sources, targets = columns_of(rows, choices, str(path), kind in RECORDS)
    return list(zip(sources, targets, strict=True))


def columns_of(rows: Rows, choices: Sequence[Choice], name: str, headed: bool = False) -> list[list[str]]:
    """A column for each choice, less its heading. Unless the header says which, they are the only columns of text."""
    if not rows:
        raise InputError(f"{name}: has no terms.")
    # A title above a single column is told from the terms only by the heading that follows it.
    wanted = {(choices[0].column or "").casefold(), *choices[0].headings} - {""}
    if all(sum(map(bool, cells)) == 1 for cells in rows):
        rows = rows[next((at for at, cells in enumerate(rows[:4]) if "".join(cells).casefold() in wanted), 0) :]
    columns = list(zip_longest(*rows, fillvalue=""))
    header = [column[0].strip() for column in columns]
    numeric = [sum(map(_has_letters, column[1:])) * 2 < sum(map(bool, column[1:])) for column in columns]
    headed = headed or _is_header(header, numeric)
    chosen: list[int | None] = []
    for choice in choices:
        at, by_heading = _named_column(header, choice, chosen, headed, name)
        chosen.append(at)
        headed = headed or by_heading
    of_languages = [at for at, cell in enumerate(header) if headed and language_of(cell)]
    of_text = [at for at, column in enumerate(columns) if not numeric[at] and any(column[headed:])]
    usual = of_languages if len(of_languages) == len(choices) == 2 else of_text
    if None in chosen and len(usual) != len(choices):
        option = choices[chosen.index(None)].option("column")
        raise InputError(f"{name}: has the columns {_listed(header)}. Choose one with {option}.")
    free = (at for at in usual if at not in chosen)
    return [list(columns[next(free) if at is None else at][headed:]) for at in chosen]


def _named_column(
    header: list[str], choice: Choice, taken: list[int | None], headed: bool, name: str
) -> tuple[int | None, bool]:
    """The column that a choice names, if any, and whether its first cell is thereby known to be a heading."""
    free = [(at, cell.casefold()) for at, cell in enumerate(header) if at not in taken]
    names = choice.headings if choice.column is None else [choice.column.strip().casefold()]
    named = [at for wanted in names for at, cell in free if cell == wanted]
    if headed and choice.language and choice.column is None:
        named += [at for at, cell in free if language_of(cell) == primary_language(choice.language)]
    if named or choice.column is None:
        return next(iter(named), None), bool(named)
    if choice.column.isdecimal() and 0 < (number := int(choice.column)) <= len(header):
        return number - 1, header[number - 1].casefold() in choice.headings
    raise InputError(f"{name}: has no column {choice.column!r}, only {_listed(header)}.")


def _listed(header: list[str]) -> str:
    return ", ".join(map(repr, filter(None, header)))


def _is_header(cells: list[str], numeric: list[bool]) -> bool:
    if any(figures and cell[:1].isalpha() for figures, cell in zip(numeric, cells, strict=True)):
        return True
    if len(cells) == 1:  # a lone code in capitals, such as IT, may be a term
        return bool(_CODE.fullmatch(cells[0]) or (len(cells[0]) != 2 and language_of(cells[0])))
    codes = [language_of(cell) or _CODE.fullmatch(cell.casefold()) for cell in cells if cell]
    return all(codes) or len(set(map(language_of, cells)) - {None}) > 1


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not NUMBER.fullmatch(cell)


def _format(path: Path) -> str:
    if (kind := content_format(path, (*EXPORTS, *TABLES, ".txt"))) in _DOCUMENTS:
        raise InputError(f"{path}: a document, not a list of terms. Save the terms as text, CSV or XLSX.")
    return kind


def _from_termbase(path: Path, choices: Sequence[Choice]) -> list[list[list[str]]]:
    from crosspair.formats.tbx import read_tbx, terms_in

    concepts = read_tbx(path)
    return [terms_in(concepts, choice.language or choice.column, path, choice.option("lang")) for choice in choices]
