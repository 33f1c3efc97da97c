"""Parquet: a document on each row."""

from collections.abc import Iterator

from crosspair.errors import InputError
from crosspair.formats.files import File
from crosspair.formats.parquet_input import parquet_rows
from crosspair.formats.records import ReadOptions, documents_from, keys_for, lacks
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".parquet", ".pq")


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    def wanted(columns: list[str]) -> list[str]:
        keys = keys_for(tuple(columns), options.names)
        if keys[0] not in columns:
            raise InputError(f"{path}: has {lacks(columns, options.text_field, '--text-field')}.")
        return [column for column in columns if column in keys]

    rows = enumerate(parquet_rows(path, wanted), 1)
    return documents_from(((f"{path}:{number}", f"{name}:{number}", row) for number, row in rows), options)
