"""Opening ZIP containers, which Word and Excel files are too, within the limits."""

import io
import struct
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from crosspair.errors import InputError
from crosspair.formats.limits import Expansion

_ENCRYPTED = 0x1
_DAMAGE = (BadZipFile, NotImplementedError, ValueError, OverflowError, struct.error)


def open_zip(stream: IO[bytes], expansion: Expansion, place: object) -> ZipFile:
    """Refuses at once what would unpack past the limit: `zipfile` reads no more than each entry declares."""
    expansion.packed = expansion.packed or stream.seek(0, io.SEEK_END)
    try:
        archive = ZipFile(stream)
    except _DAMAGE as error:
        raise InputError(f"{place}: damaged, cut short or locked with a password ({error}).") from error
    expansion.add(sum(entry.file_size for entry in archive.infolist()), place)
    return archive


def open_member(archive: ZipFile, entry: ZipInfo, place: object) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError(f"{place}: locked with a password. Unpack the archive first.")
    # `zipfile` unpacks the other methods a whole block at a time, however large that turns out.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise InputError(f"{place}: packed by a method other than Deflate. Unpack the archive first.")
    try:
        return archive.open(entry)
    except _DAMAGE as error:
        raise InputError(f"{place}: its entry in the archive is damaged ({error}).") from error
