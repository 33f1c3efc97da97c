"""Delimited text: which separator it has, whether it is quoted, and its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from crosspair.errors import InputError
from crosspair.formats.limits import current_limits

Row = tuple[int, list[str]]

SEPARATORS = "\t;,|"
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)

_QUOTING_SAMPLE = 2000
_END = "\ufdd0"  # not a character, so no file has it
_CELL = re.compile(r'(?:"((?:[^"]++|"")*+)"|[^"\t\n]*+)(\t|\n|\Z)')
_OPEN_CELL = re.compile(r'"(?:[^"]++|"")*+\Z')


def separator_of(lines: list[str]) -> str:
    """The separator that cuts most lines into the same number of cells. Text holds commas, but hardly ever tabs."""
    filled = [line for line in lines if line.strip()]
    if sum("\t" in line for line in filled) * 2 >= len(filled):
        return "\t"

    def regularity(separator: str) -> float:
        rows = list(csv.reader((line[:100_000] for line in filled), delimiter=separator, skipinitialspace=True))
        widths = Counter(map(len, rows))
        return max((count for width, count in widths.items() if width > 1), default=0) / len(rows)

    _allow_long_cells()
    best = max(SEPARATORS, key=regularity)
    return best if regularity(best) >= 0.5 else "\t"


def cells_of(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), [])]


def filled_rows(lines: Iterable[str], separator: str, place: object) -> Iterator[Row]:
    """Each row that is not empty, with the number of its first line, cells stripped."""
    rows = _tabbed(iter(lines), place) if separator == "\t" else _quoted(lines, separator, 1, place)
    for number, cells in rows:
        stripped = [cell.strip() for cell in cells]
        if any(stripped):
            yield number, stripped


def _tabbed(lines: Iterator[str], place: object) -> Iterator[Row]:
    """TSV has no quoting, except as spreadsheets and data frames write it. The first quotation marks show which."""
    for number, line in enumerate(lines, 1):
        if '"' not in line:
            yield number, line.split("\t")
            continue
        sample = [line, *islice(lines, _QUOTING_SAMPLE)]
        if _is_quoted("".join(sample), cut=len(sample) > _QUOTING_SAMPLE):
            yield from _quoted(chain(sample, lines), "\t", number, place)
        else:
            yield from enumerate((line.split("\t") for line in chain(sample, lines)), number)


def _is_quoted(text: str, cut: bool) -> bool:
    """Every mark must belong to a quoted cell, and the quoting must be of some use or else be everywhere."""
    quoted: list[str] = []
    at = bare = columns = 0
    while at < len(text) and not (cut and _OPEN_CELL.match(text, at)):
        if not (cell := _CELL.match(text, at)):
            return False
        if cell[1] is not None:
            quoted.append(cell[1])
        else:
            bare += any(map(str.isalpha, cell[0]))
        at, columns = cell.end(), columns + (cell[2] == "\t")
    # In plain TSV, a quotation may open on one row and close on another: such a "cell" holds a tab and a break.
    return bool(columns) and (not bare or any('"' in cell or ("\n" in cell) != ("\t" in cell) for cell in quoted))


def _quoted(lines: Iterable[str], separator: str, first: int, place: object) -> Iterator[Row]:
    _allow_long_cells()
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    number = first
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise csv.Error("the file ends inside a cell")
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(f"{place}:{number}: {error}. Look for a quotation mark that is never closed.") from error


def _allow_long_cells() -> None:
    """The module's own limit is 131,072 characters, less than many a document."""
    csv.field_size_limit(max(csv.field_size_limit(), min(current_limits().document_bytes, 2**31 - 1)))
