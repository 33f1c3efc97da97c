"""Terms from a text file, a table or a termbase: one list, or the pairs of a glossary."""

import csv
import re
from collections.abc import Sequence
from itertools import product, zip_longest
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats.files import format_of, read_text
from crosspair.formats.table_input import read_rows
from crosspair.text.language import primary_language

_TABLES = {".csv", ".tsv", ".xlsx"}
_OPTIONS = {"source": "src", "target": "tgt"}
# Headings that name a language. A lone code in capitals, such as IT, may be a term.
_LANGUAGE = re.compile(
    r"[a-z]{2}|(?i:[a-z]{2}[-_][a-z]{2}|arabic|chinese|czech|danish|dutch|english|finnish|french|german|greek|hungarian"
    "|italian|japanese|korean|persian|polish|portuguese|russian|slovene|slovenian|spanish|swedish|turkish|ukrainian"
    "|deutsch|español|français|italiano|nederlands|português|slovenščina)"
)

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
    if format_of(path) == ".tbx":
        return [term for terms in _from_termbase(path, [choice])[0] for term in terms]
    if format_of(path) not in _TABLES:
        lines = [line.strip() for line in read_text(path, encoding).splitlines() if line.strip()]
        if choice.column is None and sum("\t" in line for line in lines) * 2 <= len(lines):
            return lines
    rows = [cells for _, cells in read_rows(path, encoding)]
    if format_of(path) == ".csv" and all(len(cells) == 1 for cells in rows):  # no separator showed it to be CSV
        rows = [[",".join(next(csv.reader(cells)))] for cells in rows]
    return columns_of(rows, [choice], str(path))[0]


def read_glossary(path: Path, choices: Sequence[Choice], encoding: str | None = None) -> list[tuple[str, str]]:
    """Pairs of equivalent terms. A termbase entry with synonyms gives every pair of them."""
    if format_of(path) == ".tbx":
        return [
            pair for left, right in zip(*_from_termbase(path, choices), strict=True) for pair in product(left, right)
        ]
    sources, targets = columns_of([cells for _, cells in read_rows(path, encoding)], choices, str(path))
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
    headings = [column[0].strip().casefold() for column in columns]
    numeric = [
        sum(any(map(str.isalpha, cell)) for cell in column[1:]) * 2 < sum(map(bool, column[1:])) for column in columns
    ]
    headed = headed or any(
        figures and heading[:1].isalpha() for figures, heading in zip(numeric, headings, strict=True)
    )
    labels = [
        column[0].strip() if len(columns) == 1 else heading for column, heading in zip(columns, headings, strict=True)
    ]
    headed = headed or all(_LANGUAGE.fullmatch(label) for label in labels if label)
    of_text = [at for at, column in enumerate(columns) if not numeric[at] and any(column[headed:])]
    listed = ", ".join(repr(column[0]) for column in columns if column[0])
    chosen: list[int] = []
    for choice in choices:
        names = choice.headings if choice.column is None else [choice.column.strip().casefold()]
        named = [at for heading in names for at in range(len(columns)) if headings[at] == heading and at not in chosen]
        if named:
            headed = True
            chosen.append(named[0])
        elif choice.column is None and len(of_text) == len(choices):
            chosen.append(next(at for at in of_text if at not in chosen))
        elif choice.column is None:
            raise InputError(f"{name}: has the columns {listed}. Choose one with {choice.option('column')}.")
        elif choice.column.isdecimal() and 0 < int(choice.column) <= len(columns):
            chosen.append(int(choice.column) - 1)
            headed = headed or headings[chosen[-1]] in choice.headings
        else:
            raise InputError(f"{name}: has no column {choice.column!r}, only {listed}.")
    return [list(columns[at][headed:]) for at in chosen]


def _from_termbase(path: Path, choices: Sequence[Choice]) -> list[list[list[str]]]:
    from crosspair.formats.tbx import read_tbx, terms_in

    concepts = read_tbx(path)
    return [terms_in(concepts, choice.language or choice.column, path, choice.option("lang")) for choice in choices]
