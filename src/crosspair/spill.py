"""Arrays that move to disk as they grow, so that memory follows what a job reads and not what it was given."""

import mmap
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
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


class _Mapping(mmap.mmap):
    file: Path | None = None


def mapped(file: Path, *, owned: bool) -> NDArray[np.uint8]:
    """A file's bytes. An `owned` file is deleted with the last array that shows it."""
    with file.open("rb") as stream:
        mapping = _mapping(stream)
    mapping.file = file
    if owned:
        weakref.finalize(mapping, file.unlink, missing_ok=True)
    return np.frombuffer(mapping, np.uint8)


def place_of(array: NDArray[Any]) -> tuple[Path, int] | None:
    """The file and offset of an array that is a piece of a `mapped` one."""
    whole = array.base if isinstance(array.base, np.ndarray) else array
    mapping = getattr(whole.base, "obj", None)
    if isinstance(mapping, _Mapping) and mapping.file and array.flags.c_contiguous:
        return mapping.file, array.ctypes.data - whole.ctypes.data
    return None


def _mapping(stream: IO[bytes]) -> _Mapping:
    # Copy on write makes arrays writable, so kernels need not be compiled again for a read-only type.
    return _Mapping(stream.fileno(), 0, access=mmap.ACCESS_COPY)


class GrowingArray:
    """Takes pieces and gives them back as one array, mapped from a private file if it is large.

    The file has no name, unless it is to stand in a `shared` folder.
    """

    def __init__(self, dtype: DTypeLike, shared: Path | None = None) -> None:
        self._dtype, self._shared = np.dtype(dtype), shared
        self._pieces = [np.empty(0, dtype)]
        self._bytes = 0
        self._file: IO[bytes] | None = None

    def append(self, piece: NDArray[Any]) -> None:
        self._pieces.append(np.ascontiguousarray(piece, self._dtype))
        self._bytes += self._pieces[-1].nbytes
        if self._bytes <= MEMORY_BYTES:
            return
        with writing_temporary():
            self._file = self._file or self._opened()
            self._file.writelines(piece.data for piece in self._pieces)
            self._file.flush()
        self._pieces.clear()

    def finish(self) -> NDArray[Any]:
        if self._file is None:
            return np.concatenate(self._pieces)
        with self._file:
            if not self._shared:
                return np.frombuffer(_mapping(self._file), self._dtype)
        return mapped(Path(self._file.name), owned=True).view(self._dtype)

    def _opened(self) -> IO[bytes]:
        return NamedTemporaryFile(dir=self._shared, delete=False) if self._shared else TemporaryFile()
