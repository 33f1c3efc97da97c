"""Tables in delimited text, a workbook, Parquet or JSON, as programs and people save them."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice

from crosspair.errors import InputError
from crosspair.formats.delimited import SEPARATORS, Row, cells_of, filled_rows, separator_of
from crosspair.formats.files import File, format_of, open_text
from crosspair.formats.json_input import read_objects
from crosspair.formats.media import SPREADSHEETS
from crosspair.formats.parquet_input import parquet_rows
from crosspair.formats.sniffing import content_format
from crosspair.formats.spreadsheet import sheet_rows
from crosspair.text.document import Skipped

RECORDS = (".parquet", ".jsonl")  # these always give a header
STRUCTURED = (*SPREADSHEETS, *RECORDS)
TABLES = (*STRUCTURED, ".csv", ".tsv")
HEADER_LINE = 0  # the number of the header that records give

_SAMPLE_LINES = 200
_TITLE_ROWS = 20
_NO_SEPARATOR = "\x1f"


def table_format(path: File) -> str:
    return content_format(path, (*TABLES, ".txt"))


def read_rows(path: File, encoding: str | None = None) -> Iterator[Row]:
    """Each non-empty row with its line number, cells stripped. Title lines above the table are left out."""
    rows = _rows(path, encoding, separator_of)
    sample = list(islice(rows, _SAMPLE_LINES))
    widths = [sum(map(bool, cells)) for _, cells in sample]
    several_columns = sum(width > 1 for width in widths) * 2 >= len(widths)
    first = next((at for at, width in enumerate(widths) if width > 1), 0) if several_columns else 0
    yield from chain(sample[first:], rows)


def read_headed_rows(path: File, encoding: str | None, is_header: Callable[[list[str]], bool]) -> Iterator[Row]:
    """The same from the header on, which also shows the separator, however much prose the cells hold.

    Without such a header, the rows start with the first.
    """

    def separator(lines: list[str]) -> str:
        for line in islice(filter(str.strip, lines), _TITLE_ROWS):
            best = max(SEPARATORS, key=lambda separator: len(cells_of(line, separator)))
            if is_header(cells := cells_of(line, best)):
                return _NO_SEPARATOR if len(cells) == 1 and format_of(path) == ".csv" else best
        return separator_of(lines)

    rows = _rows(path, encoding, separator)
    sample = list(islice(rows, _TITLE_ROWS))
    yield from chain(sample[next((at for at, (_, cells) in enumerate(sample) if is_header(cells)), 0) :], rows)


def _rows(path: File, encoding: str | None, separator: Callable[[list[str]], str]) -> Iterator[Row]:
    kind = table_format(path)
    if kind in SPREADSHEETS:
        yield from sheet_rows(path)
    elif kind == ".parquet":
        yield from _cells(enumerate(parquet_rows(path), 1))
    elif kind == ".jsonl":
        yield from _cells(_json_objects(path, encoding))
    else:
        with open_text(path, encoding) as lines:
            head = list(islice(lines, _SAMPLE_LINES))
            yield from filled_rows(chain(head, lines), separator(head), path)


def _json_objects(path: File, encoding: str | None) -> Iterator[tuple[int, Mapping[str, object]]]:
    """Datasets of sentence pairs nest their texts under `translation`."""
    for number, item in enumerate(read_objects(path, "", encoding), 1):
        if isinstance(item, Skipped):
            raise InputError(f"{item.place}: {item.reason}.")
        yield number, nested if isinstance(nested := item[2].get("translation"), dict) else item[2]


def _cells(records: Iterator[tuple[int, Mapping[str, object]]]) -> Iterator[Row]:
    """The first record's names, and then every record's values."""
    header = None
    for number, record in records:
        if header is None:
            yield HEADER_LINE, (header := list(record))
        if any(cells := ["" if (value := record.get(name)) is None else str(value).strip() for name in header]):
            yield number, cells
