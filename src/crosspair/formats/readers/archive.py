"""A ZIP archive, read as the folder that it would unpack to. Nothing is written to disk."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from zipfile import ZipInfo

from crosspair.errors import InputError
from crosspair.formats.extraction import Item
from crosspair.formats.files import File, Member, open_seekable
from crosspair.formats.folders import in_order, is_hidden
from crosspair.formats.limits import Expansion, current_limits
from crosspair.formats.readers import read_files
from crosspair.formats.records import ReadOptions
from crosspair.formats.zip_files import open_member, open_zip
from crosspair.text.document import Skipped

EXTENSIONS = (".zip",)

_UTF8_NAME = 0x800


def read(path: File, name: str, options: ReadOptions) -> Iterator[Item]:
    expansion, depth = (path.expansion, path.depth + 1) if isinstance(path, Member) else (Expansion(), 1)
    if depth > (most := current_limits().max_nesting):
        raise InputError(f"{path}: archives lie over {most} deep in one another. Unpack it, or raise --max-nesting.")
    # An archive that is the whole collection gives the ids that its folder would.
    prefix = f"{name}/" if name else ""
    with open_seekable(path) as stream, open_zip(stream, expansion, path) as archive:
        files: dict[str, Member] = {}
        for own, entry in sorted(_named(archive.infolist()), key=lambda named: in_order(named[0])):
            if prefix + own in files:
                yield Skipped(f"{path}/{own}", "the archive holds this name twice")
            else:
                place = f"{path}/{own}"
                files[prefix + own] = Member(place, partial(open_member, archive, entry, place), expansion, depth)
        yield from read_files(files, options)


def _named(entries: list[ZipInfo]) -> Iterator[tuple[str, ZipInfo]]:
    for entry in entries:
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & _UTF8_NAME:  # macOS and Linux write UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not name.endswith("/") and not any(map(is_hidden, parts)):
            yield "/".join(parts), entry
