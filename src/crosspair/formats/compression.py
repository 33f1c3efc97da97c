"""The compressors that files may be packed with."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError, zstd.ZstdError)


class Compressor(NamedTuple):
    signature: re.Pattern[bytes]
    open: Callable[[Any, Any], Any]  # takes a stream and a mode


COMPRESSORS = {
    ".gz": Compressor(re.compile(b"\x1f\x8b"), gzip.open),
    ".zst": Compressor(re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"), zstd.open),
    ".xz": Compressor(re.compile(b"\xfd7zXZ"), lzma.open),
    ".bz2": Compressor(re.compile(b"BZh[1-9]1AY&SY"), bz2.open),
}


def compressor_of(head: bytes) -> Compressor | None:
    """What a file that starts with `head` is packed with. Names are not trusted for this."""
    return next((compressor for compressor in COMPRESSORS.values() if compressor.signature.match(head)), None)
