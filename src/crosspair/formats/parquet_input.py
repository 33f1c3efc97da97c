"""The rows of a Parquet file, a batch at a time."""

from collections.abc import Callable, Iterator
from typing import Any

from crosspair.errors import InputError
from crosspair.formats.files import File, open_seekable
from crosspair.formats.limits import check_document_size

_BATCH_ROWS = 10_000


def parquet_rows(path: File, choose: Callable[[list[str]], list[str]] = list) -> Iterator[dict[str, Any]]:
    """`choose` is given the names of the columns, and returns those to read."""
    import polars as pl

    with open_seekable(path) as stream:
        try:
            table = pl.scan_parquet(stream)
            table = table.select(pl.selectors.by_name(choose(table.collect_schema().names())))
            for batch in table.collect_batches(chunk_size=_BATCH_ROWS):
                longest = batch.select(pl.col(pl.String).str.len_bytes().max()).rows()
                check_document_size(max((size or 0 for row in longest for size in row), default=0), path, "has a cell")
                yield from batch.iter_rows(named=True)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise InputError(f"{path}: not a readable Parquet file ({str(error).splitlines()[0]}).") from error
