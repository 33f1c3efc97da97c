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
from cloudpickle import Pickler
from numpy.typing import NDArray

from crosspair.spill import mapped, place_of, writing_temporary
from crosspair.workers import Workers

SHARED_BYTES = 1 << 20

_borrowed: weakref.WeakValueDictionary[Path, NDArray[np.uint8]] = weakref.WeakValueDictionary()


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
            return _lent, (*self._place(array), array.dtype, array.shape)

        return _Packer(refer, SHARED_BYTES).pack(value), held

    def answering(self) -> Callable[[object], bytes]:
        """What a worker packs its results with."""
        folder, least = self._folder, SHARED_BYTES

        def refer(array: NDArray[Any]) -> object:
            return _given, (_written(array, folder), array.dtype, array.shape)

        return lambda result: _Packer(refer, least).pack(result)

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


class _Packer(Pickler):  # type: ignore[misc]
    """`refer` says how the receiver gets an array of at least `least` bytes."""

    def __init__(self, refer: Callable[[NDArray[Any]], object], least: int) -> None:
        self._stream, self._refer, self._least = io.BytesIO(), refer, least
        super().__init__(self._stream)

    def pack(self, value: object) -> bytes:
        self.dump(value)
        return self._stream.getvalue()

    def reducer_override(self, part: object) -> object:
        if isinstance(part, np.ndarray) and part.nbytes >= self._least and not part.dtype.hasobject:
            return self._refer(part)
        if left_out := getattr(type(part), "NOT_FOR_WORKERS", None):
            return (
                object.__new__,
                (type(part),),
                {name: one for name, one in vars(part).items() if name not in left_out},
            )
        return (Workers, (1,)) if isinstance(part, Workers) else super().reducer_override(part)


def _written(array: NDArray[Any], folder: Path) -> Path:
    file = folder / secrets.token_hex(8)
    with writing_temporary():
        array.tofile(file)
    return file


def _lent(file: Path, offset: int, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    """A worker maps a file once, however many stages read it."""
    if (content := _borrowed.get(file)) is None:
        content = _borrowed[file] = mapped(file, owned=False)
    return np.ndarray(shape, dtype, content, offset)


def _given(file: Path, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    return np.ndarray(shape, dtype, mapped(file, owned=True))
