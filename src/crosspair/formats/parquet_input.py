"""The rows of a Parquet file, as a stream.

Polars can panic or abort on a damaged file, so this module also runs as a process that turns one into JSON lines.
"""

import io
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, Any, cast

from crosspair.errors import InputError
from crosspair.formats.extraction import start_module
from crosspair.formats.files import File, open_seekable
from crosspair.formats.limits import Expansion, check_document_size, current_limits
from crosspair.formats.records import keys_for

_BATCH_ROWS = 2000


def parquet_rows(path: File, names: Sequence[str] = ()) -> Iterator[dict[str, Any]]:
    """With `names`, only those columns are read, unless the first is absent."""
    import orjson

    with open_seekable(path) as stream:
        expansion, longest = Expansion(stream.seek(0, io.SEEK_END)), current_limits().document_bytes + 1
        held = stream.getvalue() if isinstance(stream, io.BytesIO) else None
        with start_module(__name__, json.dumps(names), stdin=stream if held is None else subprocess.PIPE) as process:
            try:
                if process.stdin:
                    with suppress(BrokenPipeError), process.stdin:
                        process.stdin.write(held or b"")
                while line := cast(IO[bytes], process.stdout).readline(longest):
                    check_document_size(len(line), path, "has a row")
                    expansion.add(len(line), path)
                    if line.endswith(b"\n"):
                        yield orjson.loads(line)
                if process.wait():
                    raise InputError(f"{path}: not a readable Parquet file. It is damaged, or needs too much memory.")
            except orjson.JSONDecodeError as error:
                raise InputError(f"{path}: not a readable Parquet file ({error.msg}).") from error
            finally:
                process.kill()


def _convert(names: tuple[str, ...]) -> None:
    import polars as pl

    given = sys.stdin.buffer
    table = pl.scan_parquet(given if given.seekable() and given.seek(0) == 0 else given.read())
    columns = table.collect_schema().names()
    keys = keys_for(tuple(columns), names)
    if keys and keys[0] in columns:
        table = table.select(pl.selectors.by_name(set(keys) & set(columns)))
    elif keys:  # the caller will only want to name the columns
        table = table.head(1).select(pl.all().is_null())
    # Some writers store text as bytes. Other bytes, such as pictures, have no place in JSON.
    table = table.cast({pl.Binary: pl.String}, strict=False)
    for batch in table.collect_batches(chunk_size=_BATCH_ROWS):
        batch.write_ndjson(sys.stdout.buffer)


if __name__ == "__main__":
    _convert(tuple(json.loads(sys.argv[1])))
