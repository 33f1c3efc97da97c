"""Blocks of arrays that are read many times, and may not fit in memory."""

import os
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crosspair.spill import writing_temporary

_MEMORY_BYTES = 64 << 20


class Spool:
    """Moves to a private, nameless temporary file once it is large. One thread reads it at a time."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MEMORY_BYTES)  # noqa: SIM115 (see `close`)
        self._blocks: list[list[tuple[int, np.dtype[Any], int]]] = []

    def append(self, arrays: Iterable[NDArray[Any]]) -> None:
        places = []
        with writing_temporary():
            for array in arrays:
                places.append((self._file.seek(0, os.SEEK_END), array.dtype, array.nbytes))
                self._file.write(array.tobytes())
        self._blocks.append(places)

    def __len__(self) -> int:
        return len(self._blocks)

    def __iter__(self) -> Iterator[list[NDArray[Any]]]:
        for places in self._blocks:
            yield [self._read(*place) for place in places]

    def close(self) -> None:
        self._file.close()

    def _read(self, offset: int, dtype: np.dtype[Any], size: int) -> NDArray[Any]:
        self._file.seek(offset)
        return np.frombuffer(bytearray(self._file.read(size)), dtype)
