"""The rows of a Parquet file, a batch at a time."""

import io
from collections.abc import Callable, Iterator
from typing import Any, cast

from crosspair.errors import InputError
from crosspair.formats.files import File, open_seekable
from crosspair.formats.limits import Expansion, check_document_size

_BATCH_ROWS = 10_000


def parquet_rows(path: File, choose: Callable[[list[str]], list[str]] = list) -> Iterator[dict[str, Any]]:
    """`choose` is given the names of the columns, and returns those to read."""
    import polars as pl

    with open_seekable(path) as stream:
        expansion = Expansion(stream.seek(0, io.SEEK_END))
        stream.seek(0)
        try:
            table = pl.scan_parquet(stream)
            table = table.select(pl.selectors.by_name(choose(table.collect_schema().names())))
            for batch in table.collect_batches(chunk_size=_BATCH_ROWS):
                for sizes in batch.select(pl.col(pl.String).str.len_bytes().cast(pl.Int64).fill_null(0)):
                    check_document_size(cast(int, sizes.max() or 0), path, "has a cell")
                    expansion.add(int(sizes.sum()), path)
                yield from batch.iter_rows(named=True)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            raise InputError(f"{path}: not a readable Parquet file ({str(error).splitlines()[0]}).") from error
