"""HTTP responses as crawlers store them."""

import re
import zlib

from crosspair.errors import InputError
from crosspair.formats.compression import DAMAGE, zstd
from crosspair.formats.limits import Expansion, check_document_size, current_limits

Headers = dict[str, str]  # by name in lower case

_STATUS = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})")
END_OF_HEAD = re.compile(rb"\n\r?\n")
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})(?:;[^\n]*| *\r?)\n")
_GZIP_OR_ZLIB, _BARE_DEFLATE = 47, -15


def parse_headers(head: bytes) -> Headers:
    fields = (line.partition(":") for line in head.decode("utf-8", "replace").split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in fields}


def parse_response(message: bytes, place: str) -> tuple[int, Headers, bytes]:
    """The status, the headers, and the body as it was sent."""
    status, end = _STATUS.match(message), END_OF_HEAD.search(message)
    if not status or not end:
        raise InputError(f"{place}: not an HTTP response.")
    return int(status[1]), parse_headers(message[: end.start()]), message[end.end() :]


def body_of(sent: bytes, headers: Headers, place: str) -> bytes:
    """The body without its chunks and compression. Some crawlers have removed these, and kept the headers."""
    body = _joined(sent) if "chunked" in headers.get("transfer-encoding", "").lower() else sent
    coding = headers.get("content-encoding", "").lower().removeprefix("x-")
    if coding not in ("gzip", "deflate", "br", "zstd") or body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return body
    expansion = Expansion(len(body))
    unpacked = _unpacked(body, coding, min(current_limits().document_bytes, expansion.allowed) + 1)
    if unpacked is None:
        raise InputError(f"{place}: the compressed page is damaged.")
    check_document_size(len(unpacked), place)
    expansion.add(len(unpacked), place)
    return unpacked


def _joined(body: bytes) -> bytes:
    chunks, at = [], 0
    while (size := _CHUNK.match(body, at)) and (length := int(size[1], 16)):
        at = size.end() + length
        chunks.append(body[size.end() : at])
    return b"".join(chunks) if chunks or size else body


def _unpacked(body: bytes, coding: str, most: int) -> bytes | None:
    import brotli

    try:
        if coding == "br":
            return brotli.Decompressor().process(body, output_buffer_limit=most)
        if coding == "zstd":
            return zstd.ZstdDecompressor().decompress(body, most)
        wrapped = body.startswith((b"\x1f\x8b", b"\x78"))
        return zlib.decompressobj(_GZIP_OR_ZLIB if wrapped else _BARE_DEFLATE).decompress(body, most)
    except (*DAMAGE, brotli.error):
        return None
