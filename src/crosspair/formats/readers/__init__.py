"""Document readers. Each module here is one format, found by itself: it defines `EXTENSIONS` and `read`."""

import os
import pkgutil
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import checked_encoding, format_of
from crosspair.formats.records import ReadOptions
from crosspair.text.document import Document, Skipped

Reader = Callable[[Path, str, ReadOptions], Iterator[Document | Skipped]]
"""Takes a file, the name that it goes by in its collection, and the options."""


def read_documents(path: Path, options: ReadOptions) -> Iterator[Document | Skipped]:
    """The documents of a file, or of every file below a folder in order of name. Hidden files are passed over."""
    checked_encoding(options.encoding)
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        yield from _reader(path)(path, path.name, options)
        return
    unreadable: list[OSError] = []
    for folder, subfolders, names in os.walk(path, onerror=unreadable.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            try:
                yield from _reader(file)(file, file.relative_to(path).as_posix(), options)
            except InputError as error:
                yield Skipped(str(file), str(error).removeprefix(f"{file}: ").removesuffix("."))
    yield from (Skipped(error.filename, str(error.strerror)) for error in unreadable)


def _reader(path: Path) -> Reader:
    # Text files go by many names: report.fr, README, notes.md.
    return _readers().get(format_of(path), _readers()[".txt"])


@cache
def _readers() -> dict[str, Reader]:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return {extension: module.read for module in modules for extension in module.EXTENSIONS}
