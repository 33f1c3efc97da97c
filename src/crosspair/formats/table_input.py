"""Tables in delimited text or a workbook, as programs and people save them."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import format_of, open_text
from crosspair.formats.spreadsheet import sheet_rows

_SAMPLE_LINES = 200
_SEPARATORS = "\t;,|"


def read_rows(path: Path, encoding: str | None = None) -> Iterator[tuple[int, list[str]]]:
    """Each non-empty row with its line number, cells stripped. Title lines above the table are left out."""
    rows = sheet_rows(path) if format_of(path) == ".xlsx" else _delimited_rows(path, encoding)
    sample = list(islice(rows, _SAMPLE_LINES))
    widths = [sum(map(bool, cells)) for _, cells in sample]
    several_columns = sum(width > 1 for width in widths) * 2 >= len(widths)
    first = next((at for at, width in enumerate(widths) if width > 1), 0) if several_columns else 0
    yield from chain(sample[first:], rows)


def _delimited_rows(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    with open_text(path, encoding) as lines:
        head = list(islice(lines, _SAMPLE_LINES))
        yield from _filled_rows(chain(head, lines), _separator(head), path)


def _separator(lines: list[str]) -> str:
    """The separator that cuts most lines into the same number of cells. Text holds commas, but hardly ever tabs."""
    filled = [line for line in lines if line.strip()]
    if sum("\t" in line for line in filled) * 2 >= len(filled):
        return "\t"

    def regularity(separator: str) -> int:
        widths = Counter(len(next(csv.reader([line[:100_000]], delimiter=separator))) for line in filled)
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_SEPARATORS, key=regularity)
    return best if regularity(best) * 2 >= len(filled) else "\t"


def _filled_rows(lines: Iterable[str], separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    if separator == "\t":  # TSV has no quoting
        numbered = ((number, line.split("\t")) for number, line in enumerate(lines, 1))
    else:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        numbered = ((reader.line_num, cells) for cells in reader)
    number = 0
    try:
        for number, cells in numbered:
            stripped = [cell.strip() for cell in cells]
            if any(stripped):
                yield number, stripped
    except csv.Error as error:
        raise InputError(f"{path}:{number + 1}: {error}. Look for a quotation mark that is never closed.") from error
