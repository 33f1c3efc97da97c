"""Document readers. Each module here is one format, found by itself: it defines `EXTENSIONS` and `read`."""

import os
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats import warc2text
from crosspair.formats.extraction import Item, extracted
from crosspair.formats.files import File, checked_encoding, format_of
from crosspair.formats.folders import files_below, printable_name
from crosspair.formats.media import PAGE_PARTS, PAGES
from crosspair.formats.records import ReadOptions
from crosspair.formats.skips import PassedOver, skip_for
from crosspair.formats.sniffing import content_format
from crosspair.text.document import Document, Skipped
from crosspair.workers import Workers

Reader = Callable[[File, str, ReadOptions], Iterator[Item]]
"""Takes a file, the name that it goes by in its collection, and the options."""


def read_documents(path: Path, options: ReadOptions, workers: Workers | None = None) -> Iterator[Document | Skipped]:
    """The documents of a file, or of every file below a folder in order of name. Hidden files are passed over."""
    checked_encoding(options.encoding)
    return extracted(_items(path, options), workers or Workers())


class Layout(NamedTuple):
    """What only the whole of a folder or an archive tells about each of its files."""

    is_site: bool
    columns: dict[str, str | None]

    @staticmethod
    def of(files: Mapping[str, File]) -> "Layout":
        return Layout(any(format_of(file) in PAGES for file in files.values()), warc2text.columns_among(files))


def read_files(files: Mapping[str, File], options: ReadOptions) -> Iterator[Item]:
    """The documents of a folder or an archive, whose files are given by name. One bad file does not stop the rest."""
    return read_some(files, Layout.of(files), options, files)


def read_some(files: Mapping[str, File], layout: Layout, options: ReadOptions, names: Iterable[str]) -> Iterator[Item]:
    is_site, columns = layout
    for name in names:
        file = files[name]
        try:
            if name in columns:
                yield from warc2text.read(file, files[urls], options) if (urls := columns[name]) else ()
            elif is_site and format_of(file) in PAGE_PARTS:
                yield PassedOver(str(file), "images, styles and other parts of pages")
            else:
                yield from _reader(file)(file, name, options)
        except InputError as error:
            yield skip_for(file, error)


def _items(path: Path, options: ReadOptions) -> Iterator[Item]:
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        files, unreadable = files_below(path)
        yield from read_files(files, options)
        yield from unreadable
    elif urls := warc2text.urls_beside(path):
        yield from warc2text.read(path, urls, options)
    else:
        reader = _reader(path)
        yield from reader(path, "" if reader is _readers()[".zip"] else printable_name(path.name), options)


def _reader(file: File) -> Reader:
    # Text files go by many names: report.fr, README, chapter.1.
    return _readers().get(content_format(file, _readers()), _readers()[".txt"])


@cache
def _readers() -> dict[str, Reader]:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return {extension: module.read for module in modules for extension in module.EXTENSIONS}
