"""Opening input files: compression, encodings, and errors that name the file."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, cast

from crosspair.errors import InputError

_SNIFFED_BYTES = 16 << 20


def format_of(path: Path) -> str:
    """The extension that names a file's format: `.jsonl` for `crawl.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed. Whatever goes wrong while reading becomes an `InputError`."""
    try:
        with path.open("rb") as stream:
            compressed = stream.peek(2).startswith(b"\x1f\x8b")
            yield io.BufferedReader(gzip.GzipFile(fileobj=stream), 1 << 20) if compressed else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the compressed data is damaged or cut short ({error}).") from error
    except UnicodeError as error:
        raise InputError(f"{path}: cannot be read as text ({error}). Name its encoding with --encoding.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """A whole file as text, with its line ends as they are and no byte order mark."""
    with open_bytes(path) as stream:
        data = stream.read()
        return data.decode(checked_encoding(encoding) or _detect(data, path))


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[TextIO]:
    """A file too large to hold, as lines. The encoding is judged from its start."""
    with open_bytes(path) as stream:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream), _SNIFFED_BYTES)
        yield io.TextIOWrapper(buffered, checked_encoding(encoding) or _detect(buffered.peek(), path))


def checked_encoding(encoding: str | None) -> str | None:
    """The codec for a name that the user gave."""
    try:
        name = encoding and codecs.lookup(encoding).name
    except LookupError as error:
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from error
    return "utf-8-sig" if name == "utf-8" else name


def _detect(data: bytes, path: Path) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: not a text file.")
    return "utf-8" if encoding == "ascii" else encoding
