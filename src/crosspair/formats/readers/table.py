"""CSV, TSV and spreadsheets: a header, then a document on each row."""

from collections.abc import Iterator
from itertools import islice

from crosspair.errors import InputError
from crosspair.formats.files import File
from crosspair.formats.media import SPREADSHEETS
from crosspair.formats.records import ReadOptions, Record, documents_from, keys_for, lacks
from crosspair.formats.table_input import read_headed_rows
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".csv", ".tsv", ".tab", *SPREADSHEETS)


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    return documents_from(_records(path, name, options), options)


def is_headed(path: File, options: ReadOptions) -> bool:
    first = list(islice(_rows(path, options), 1))
    return bool(first) and len(first[0][1]) > 1 and _has(first[0][1], options.text_field)


def _rows(path: File, options: ReadOptions) -> Iterator[tuple[int, list[str]]]:
    return read_headed_rows(path, options.encoding, lambda cells: _has(cells, options.text_field))


def _has(header: list[str], field: str) -> bool:
    return keys_for(tuple(header), (field,))[0] in header


def _records(path: File, name: str, options: ReadOptions) -> Iterator[Record | Skipped]:
    rows = _rows(path, options)
    _, header = next(rows, (0, []))
    for field, option in (options.text_field, "--text-field"), (options.id_field, "--id-field"):
        if header and field and not _has(header, field):
            raise InputError(f"{path}: its header has {lacks(filter(None, header), field, option)}.")
    width = len(header)
    for number, (line, cells) in enumerate(rows, 1):
        if any(cells[width:]):
            yield Skipped(
                f"{path}:{line}", f"has {len(cells)} cells under {width} headings; quote text with separators"
            )
        elif cells != header:  # files joined with `cat` repeat it
            record = dict(zip(header, cells, strict=False))
            yield f"{path}:{line}", f"{name}:{number}", record
