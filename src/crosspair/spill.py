"""Arrays that move to disk as they grow, so that memory follows what a job reads and not what it was given."""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from crosspair.errors import OutputError

MEMORY_BYTES = 4 << 20


@contextmanager
def writing_temporary() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(f"Cannot write a temporary file: {error.strerror}. Point TMPDIR at more room.") from error


class GrowingArray:
    """Takes pieces and gives them back as one array, mapped from a private, nameless file if it is large."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._pieces = [np.empty(0, dtype)]
        self._bytes = 0
        self._file: IO[bytes] | None = None

    def append(self, piece: NDArray[Any]) -> None:
        self._pieces.append(np.ascontiguousarray(piece, self._dtype))
        self._bytes += self._pieces[-1].nbytes
        if self._bytes <= MEMORY_BYTES:
            return
        with writing_temporary():
            self._file = self._file or TemporaryFile()  # noqa: SIM115 (closed in `finish`)
            self._file.writelines(piece.data for piece in self._pieces)
            self._file.flush()
        self._pieces.clear()

    def finish(self) -> NDArray[Any]:
        if self._file is None:
            return np.concatenate(self._pieces)
        with self._file:
            # Copy on write makes the array writable, so kernels need not be compiled again for a read-only type.
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_COPY), self._dtype)
