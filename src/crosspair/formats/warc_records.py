"""The records of a WARC file. After a damaged record, reading goes on with the next."""

import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from crosspair.errors import InputError
from crosspair.formats.files import File, open_bytes
from crosspair.formats.http_messages import END_OF_HEAD, Headers, parse_headers
from crosspair.formats.limits import check_document_size
from crosspair.formats.skips import skip_for
from crosspair.text.document import Skipped

_GZIP = 31  # as zlib names it
_GZIP_START = re.compile(b"\x1f\x8b\x08")
_START = re.compile(rb"WARC/\d\.\d+\r?\n")
_AFTER_BLOCK = re.compile(rb"\s*(?:WARC/|\Z)|\r\n\r\n")
_LONGEST_HEAD = 1 << 20
_HELD_BYTES = 16 << 20
_STEP = 1 << 16
_PIECE = 1 << 14


def read_records(path: File) -> Iterator[tuple[Headers, bytes] | Skipped]:
    """Each record's headers and block."""
    damaged: list[int] = []
    with open_bytes(path, partial(_sound_members, damaged=damaged)) as stream:
        yield from _records(_Buffer(stream), str(path))
    yield from (Skipped(f"{path}, byte {start}", "a compressed record is damaged or cut short") for start in damaged)


class _Buffer:
    """Looks ahead in a stream, so that a record's stated length can be doubted."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.data, self.offset = stream, bytearray(), 0

    def fill(self, size: int) -> bool:
        while len(self.data) < size and (chunk := self._stream.read(_STEP)):
            self.data += chunk
        return len(self.data) >= size

    def find(self, pattern: re.Pattern[bytes], within: int) -> tuple[int, int] | None:
        searched = 0
        while not (found := pattern.search(self.data, max(searched - 16, 0))):
            searched = len(self.data)
            if searched > within or not self.fill(searched + 1):
                return None
        return found.span()

    def drop(self, size: int) -> None:
        del self.data[:size]
        self.offset += size

    def drop_to(self, pattern: re.Pattern[bytes]) -> bool:
        """Move to the next match or to the end, and say whether only padding lay between."""
        clean = True
        while True:
            found = self.find(pattern, _STEP)
            ended = not found and len(self.data) <= _STEP
            size = found[0] if found else len(self.data) - 16 * (not ended)
            clean = clean and not self.data[:size].strip(b"\0 \t\r\n")
            self.drop(size)
            if found or ended:
                return clean


def _records(buffer: _Buffer, file: str) -> Iterator[tuple[Headers, bytes] | Skipped]:
    number, reported = 0, False
    while True:
        if not buffer.drop_to(_START) and not reported:
            yield Skipped(f"{file}, record {number + 1}", "not a WARC record")
        if not buffer.data:
            return
        number += 1
        head, start = buffer.find(END_OF_HEAD, _LONGEST_HEAD) or (0, 1)
        headers = parse_headers(bytes(buffer.data[:head]))
        place = f"{file}, {headers.get('warc-target-uri') or f'record {number}'}"
        stated = headers.get("content-length", "")
        length = int(stated) if stated.isdecimal() and len(stated) < 16 else -1
        buffer.drop(start)
        try:
            check_document_size(length, place)
        except InputError as error:
            reported = True  # the search for the next record passes over it, and does not trust its length
            yield skip_for(place, error)
            continue
        buffer.fill(length + 16)
        reported = not 0 <= length <= len(buffer.data) or not _AFTER_BLOCK.match(buffer.data[length : length + 16])
        if reported:
            yield Skipped(place, "the record is damaged or cut short")
        else:
            yield headers, bytes(buffer.data[:length])
            buffer.drop(length)


def _sound_members(stream: IO[bytes], damaged: list[int]) -> Iterator[bytes]:
    """The content of a gzip stream, less the members that are damaged. Their offsets are added to `damaged`."""
    packed, lost = _Buffer(stream), False
    while packed.fill(1):
        start = packed.offset
        if not packed.drop_to(_GZIP_START) and not lost:
            damaged.append(start)
            lost = True
        if not packed.data:
            return
        start = packed.offset
        sound = yield from _member(packed)
        if not sound and not lost:
            damaged.append(start)
        lost = not sound


def _member(packed: _Buffer) -> Generator[bytes, None, bool]:
    """Holds a member's content back until its checksum is right, unless it is a whole file packed as one."""
    inflater, held, used, size = zlib.decompressobj(_GZIP), list[bytes](), 0, 0
    with suppress(zlib.error):
        while not inflater.eof and packed.fill(used + 1):
            piece = packed.data[used : used + _PIECE]
            held.append(inflater.decompress(piece))
            used, size = used + len(piece) - len(inflater.unused_data), size + len(held[-1])
            if max(size, used) > _HELD_BYTES:
                yield from held
                packed.drop(used)
                held, used, size = [], 0, 0
    # What comes before the cut in a file that was cut short is still right.
    if inflater.eof or (not packed.fill(used + 1) and b"".join(held).count(b"\r\nWARC/")):
        yield from held
    # A damaged member may have run on into its successors, so the search starts again just after its start.
    packed.drop(used if inflater.eof else 1)
    return inflater.eof
