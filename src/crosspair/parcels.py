"""Packs a cluster's tasks and results, so that large arrays travel as files in a folder that every machine sees.

The receiver maps such a file, and so reads only the parts that it needs.
"""

import io
import pickle
import secrets
import weakref
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crosspair.spill import mapped, place_of, writing_temporary
from crosspair.workers import Workers

SHARED_BYTES = 1 << 20


class Sender:
    """The command's end. It writes an array at most once, so an array must not change after it has travelled."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, Lock()
        self._files: dict[int, Path] = {}

    def task(self, value: object) -> tuple[bytes, list[NDArray[Any]]]:
        """The parcel, and the arrays to hold on to until it has been used, since their files go with them."""
        held = []

        def refer(array: NDArray[Any]) -> object:
            held.append(array)
            return _opened, (*self._place(array), array.dtype, array.shape, False)

        return _packed(value, refer, SHARED_BYTES), held

    def answering(self) -> Callable[[object], bytes]:
        """What a worker packs its results with."""
        folder, least = self._folder, SHARED_BYTES

        def refer(array: NDArray[Any]) -> object:
            return _opened, (_written(array, folder), 0, array.dtype, array.shape, True)

        return lambda result: _packed(result, refer, least)

    def _place(self, array: NDArray[Any]) -> tuple[Path, int]:
        if (place := place_of(array)) and place[0].parent == self._folder:
            return place
        with self._lock:
            if id(array) not in self._files:
                self._files[id(array)] = _written(array, self._folder)
                weakref.finalize(array, self._forget, id(array))
            return self._files[id(array)], 0

    def _forget(self, key: int) -> None:
        self._files.pop(key).unlink(missing_ok=True)


def unpacked(parcel: bytes) -> Any:
    # A parcel comes through Dask, which sends all its tasks as pickles. None is read from a file.
    return pickle.loads(parcel)


def _packed(value: object, refer: Callable[[NDArray[Any]], object], least: int) -> bytes:
    from cloudpickle import Pickler

    class Packer(Pickler):  # type: ignore[misc]
        def reducer_override(self, part: object) -> object:
            if isinstance(part, np.ndarray) and part.nbytes >= least and not part.dtype.hasobject:
                return refer(part)
            return (Workers, (1,)) if isinstance(part, Workers) else super().reducer_override(part)

    stream = io.BytesIO()
    Packer(stream).dump(value)
    return stream.getvalue()


def _written(array: NDArray[Any], folder: Path) -> Path:
    file = folder / secrets.token_hex(8)
    with writing_temporary():
        array.tofile(file)
    return file


def _opened(file: Path, offset: int, dtype: np.dtype[Any], shape: tuple[int, ...], owned: bool) -> NDArray[Any]:
    return np.ndarray(shape, dtype, mapped(file, owned=owned), offset)
