"""Streams made of chunks, and pipes that can be opened more than once."""

import io
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from threading import Lock
from typing import IO, Any

from crosspair.errors import InputError

_CHUNK_BYTES = 1 << 18
_REPLAYED_BYTES = 24 << 20  # more than any reader looks at to tell a format or an encoding


def chunks_of(stream: IO[bytes], size: int = _CHUNK_BYTES) -> Iterator[bytes]:
    return iter(partial(stream.read, size), b"")


def stream_of(chunks: Iterable[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_Chunks(iter(chunks)), 1 << 16)


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


class _Pipe:
    """Keeps its start in memory, so that a reader may look at it before reading it all."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._head = stream, stream.read(_REPLAYED_BYTES)
        self._unread = Lock()

    def chunks(self, name: Path) -> Iterator[bytes]:
        yield self._head
        if len(self._head) < _REPLAYED_BYTES:
            return
        if not self._unread.acquire(blocking=False):
            raise InputError(f"{name}: a pipe can be read only once. Save it to a file first.")
        yield from chunks_of(self._stream)


_pipes: dict[object, _Pipe] = {}
_opening = Lock()


def is_fifo(path: Path) -> bool:
    try:
        return path.is_fifo()
    except OSError:  # opening it will say what is wrong
        return False


def is_pipe(path: object) -> bool:
    """Standard input, which is `-`, or a shell's `<(...)`."""
    return str(path) == "-" or (str(path).startswith(("/dev/fd/", "/dev/stdin")) and is_fifo(Path(str(path))))


def open_path(path: Path) -> IO[bytes]:
    """A file's bytes as they are."""
    if not is_pipe(path):
        return path.open("rb")
    key: object = sys.stdin if str(path) == "-" else path.stat().st_ino
    with _opening:
        if key not in _pipes:
            _pipes[key] = _Pipe(sys.stdin.buffer if str(path) == "-" else path.open("rb"))
    return stream_of(_pipes[key].chunks(path))
