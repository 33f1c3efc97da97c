"""Result tables, in the format that the file's extension names."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from crosspair.errors import OutputError
from crosspair.formats.files import format_of
from crosspair.formats.output import check_distinct, check_writable, open_output

Rows = Iterable[Sequence[object]]

_BREAK_CHARACTERS = "\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029"
_BREAKS = re.compile(f"[{_BREAK_CHARACTERS}]+")
_ROWS_PER_STEP = 500
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767


def check_table_output(path: Path | None, inputs: Iterable[Path] = ()) -> None:
    """Fail now, before the work, if no table can be written to `path`."""
    check_writable(path, inputs)
    _writer(path)


def check_table_outputs(paths: Sequence[Path | None], inputs: Sequence[Path]) -> None:
    """The same for the tables of one run, which must not share a name."""
    for path in paths:
        check_table_output(path, inputs)
    check_distinct(paths)


def write_table(path: Path | None, header: Sequence[str], rows: Rows) -> None:
    """Write a table whole or not at all. Without a path, TSV goes to standard output."""
    writer = _writer(path)
    with open_output(path) as stream:
        writer(stream, header, rows)


def one_line(text: str) -> str:
    """Text that fits a TSV cell: each run of tabs and line breaks becomes a space."""
    return text if text.isprintable() else _BREAKS.sub(" ", text)


def _write_tsv(stream: BinaryIO, header: Sequence[str], rows: Rows) -> None:
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, _ROWS_PER_STEP)):
        lines = map("\t".join, zip(*map(_cells, zip(*chunk, strict=True)), strict=True))
        stream.write(("\n".join(lines) + "\n").encode("utf-8", "replace"))


def _cells(column: tuple[Any, ...]) -> Iterable[str]:
    """Plain text and whole numbers, which most columns are, need no look at each cell."""
    types = set(map(type, column))
    if types == {str} and not any(map("".join(column).__contains__, _BREAK_CHARACTERS)):
        return column
    return map(str if types == {int} else _cell, column)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return one_line(value)
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def _write_jsonl(stream: BinaryIO, header: Sequence[str], rows: Rows) -> None:
    import orjson

    stream.writelines(orjson.dumps(dict(zip(header, row, strict=True))) + b"\n" for row in rows)


def _write_xlsx(stream: BinaryIO, header: Sequence[str], rows: Rows) -> None:
    from xlsxwriter import Workbook

    # Otherwise the library writes temporary files, and leaves them behind if it fails.
    book = Workbook(held := io.BytesIO(), {"in_memory": True})
    book.set_properties({"created": datetime(2000, 1, 1)})  # the same rows give the same bytes
    sheet = book.add_worksheet()
    sheet.write_row(0, 0, header, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    for number, row in enumerate(rows, 1):
        if number >= _SHEET_ROWS or any(isinstance(cell, str) and len(cell) > _CELL_CHARACTERS for cell in row):
            raise OutputError(
                f"Row {number:,} does not fit a spreadsheet, which holds {_SHEET_ROWS:,} rows "
                f"and {_CELL_CHARACTERS:,} characters a cell. Write .tsv instead."
            )
        for column, cell in enumerate(row):
            # `write` would turn text such as "=1+1" into a formula or a link.
            (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
    book.close()
    stream.write(held.getbuffer())


def _write_parquet(stream: BinaryIO, header: Sequence[str], rows: Rows) -> None:
    import polars as pl

    frame = pl.DataFrame(list(map(tuple, rows)), schema=list(header), orient="row", infer_schema_length=None)
    # Polars would report a full disk in its own words, so the bytes are written here.
    frame.cast({pl.Null: pl.String}).write_parquet(held := io.BytesIO())
    stream.write(held.getbuffer())


_WRITERS = {
    **dict.fromkeys(("", ".tsv", ".txt"), _write_tsv),
    ".jsonl": _write_jsonl,
    ".xlsx": _write_xlsx,
    ".parquet": _write_parquet,
}


def _writer(path: Path | None) -> Callable[[BinaryIO, Sequence[str], Rows], None]:
    extension = format_of(path) if path else ""
    if extension not in _WRITERS:
        raise OutputError(f"Cannot write {path}: a table's extension must be one of{' '.join(_WRITERS)}.")
    return _WRITERS[extension]
