"""Parquet: a document on each row."""

from collections.abc import Iterator

from crosspair.errors import InputError
from crosspair.formats.files import File
from crosspair.formats.parquet_input import parquet_rows
from crosspair.formats.records import ReadOptions, Record, documents_from, keys_for, lacks
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".parquet", ".pq")


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    return documents_from(_records(path, name, options), options)


def _records(path: File, name: str, options: ReadOptions) -> Iterator[Record]:
    for number, row in enumerate(parquet_rows(path, options.names), 1):
        if number == 1 and keys_for(tuple(row), options.names)[0] not in row:
            raise InputError(f"{path}: has {lacks(row, options.text_field, '--text-field')}.")
        yield f"{path}:{number}", f"{name}:{number}", row
