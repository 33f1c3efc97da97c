"""Opening input files: compression, encodings, limits, and errors that name the file."""

import codecs
import errno
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, TextIO, cast
from zipfile import BadZipFile

from crosspair.errors import InputError, OptionError
from crosspair.formats.compression import COMPRESSORS, DAMAGE, compressor_of
from crosspair.formats.limits import Expansion, check_document_size
from crosspair.formats.streams import chunks_of, open_path, stream_of

_SNIFFED_BYTES = 16 << 20


@dataclass(frozen=True, slots=True)
class Member:
    """A file inside an archive."""

    place: str
    open: Callable[[], IO[bytes]]
    expansion: Expansion  # of the outermost archive
    depth: int  # the archives around it

    @property
    def name(self) -> str:
        return self.place.rpartition("/")[2]

    def __str__(self) -> str:
        return self.place


File = Path | Member


def format_of(path: PurePath | Member) -> str:
    """The extension that names a file's format: `.jsonl` for `crawl.JSONL.gz`."""
    stem, dot, extension = path.name.lower().rpartition(".")
    if dot + extension in COMPRESSORS:
        stem, dot, extension = stem.rpartition(".")
    return dot + extension if stem and extension else ""


@contextmanager
def open_raw(path: File) -> Iterator[io.BufferedReader]:
    """The file's bytes as they are. Whatever goes wrong while reading becomes an `InputError`."""
    try:
        with path.open() if isinstance(path, Member) else open_path(path) as stream:
            yield cast(io.BufferedReader, stream)
    except (*DAMAGE, BadZipFile) as error:
        raise InputError(f"{path}: the compressed data is damaged or cut short ({error}).") from error
    except UnicodeError as error:
        raise InputError(f"{path}: cannot be read as text ({error}). Name its encoding with --encoding.") from error
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise InputError(f"{str(path)[:40]!r}... is too long for a file's name. Put texts in a list.") from error
        raise InputError(f"{path}: {error.strerror or error}.") from error


Unpacker = Callable[[IO[bytes]], Iterable[bytes]]


@contextmanager
def open_bytes(path: File, gunzip: Unpacker | None = None) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed. `gunzip` replaces the usual way of reading gzip."""
    with open_raw(path) as raw:
        compressor = compressor_of(raw.peek(16))
        if compressor is None:
            yield raw
            return
        # What an archive holds was paid for by the archive's own size.
        expansion = path.expansion if isinstance(path, Member) else Expansion()
        packed = raw if isinstance(path, Member) else stream_of(_counted(chunks_of(raw, 1 << 16), expansion))
        if gunzip and compressor is COMPRESSORS[".gz"]:
            chunks = gunzip(packed)
        else:
            chunks = chunks_of(compressor.open(packed, "rb"))
        yield stream_of(_within(chunks, expansion, path))


def read_bytes(path: File) -> bytes:
    """A whole file, decompressed, unless it is too large for one document."""
    with open_bytes(path) as stream:
        return whole(stream, path)


def whole(stream: IO[bytes], place: object) -> bytes:
    held = io.BytesIO()
    for chunk in chunks_of(stream, 1 << 16):
        check_document_size(held.tell() + len(chunk), place)
        held.write(chunk)
    return held.getvalue()


@contextmanager
def open_seekable(path: File) -> Iterator[IO[bytes]]:
    """For formats that are read from their end. Only a plain file is left on disk."""
    with open_bytes(path) as stream:
        yield stream if isinstance(path, Path) and stream.seekable() else io.BytesIO(whole(stream, path))


@contextmanager
def open_lines(path: File) -> Iterator[io.BufferedReader]:
    """The file's bytes, refusing a line that is too large for one document before it fills the memory."""
    with open_bytes(path) as stream:
        yield stream_of(_in_short_lines(chunks_of(stream), path))


def read_text(path: File, encoding: str | None = None) -> str:
    """A whole file as text, with its line ends as they are and no byte order mark."""
    with open_bytes(path) as stream:
        data = whole(stream, path)
        return data.decode(checked_encoding(encoding) or detect_encoding(data, path))


@contextmanager
def open_text(path: File, encoding: str | None = None) -> Iterator[TextIO]:
    """A file too large to hold, as lines. The encoding is judged from its start."""
    with open_lines(path) as stream:
        buffered = io.BufferedReader(cast(io.RawIOBase, stream), _SNIFFED_BYTES)
        yield io.TextIOWrapper(buffered, checked_encoding(encoding) or detect_encoding(buffered.peek(), path))


def checked_encoding(encoding: str | None) -> str | None:
    """The codec for a name that the user gave."""
    try:
        name = encoding and codecs.lookup(encoding).name
        "".encode(name or "ascii")  # refuses codecs that are not for text, such as zlib
    except (LookupError, ValueError) as error:
        raise OptionError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16 or cp1252.") from error
    return "utf-8-sig" if name == "utf-8" else name


def detect_encoding(data: bytes, place: object) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{place}: not a text file.")
    return "utf-8" if encoding == "ascii" else encoding


def _counted(chunks: Iterable[bytes], expansion: Expansion) -> Iterator[bytes]:
    for chunk in chunks:
        expansion.packed += len(chunk)
        yield chunk


def _within(chunks: Iterable[bytes], expansion: Expansion, path: File) -> Iterator[bytes]:
    for chunk in chunks:
        expansion.add(len(chunk), path)
        yield chunk


def _in_short_lines(chunks: Iterable[bytes], path: File) -> Iterator[bytes]:
    unfinished = 0
    for chunk in chunks:
        last = chunk.rfind(b"\n")
        last = chunk.rfind(b"\r") if last < 0 else last
        check_document_size(unfinished + (len(chunk) if last < 0 else max(chunk.find(b"\n"), 0)), path, "has a line")
        unfinished = unfinished + len(chunk) if last < 0 else len(chunk) - last
        yield chunk
