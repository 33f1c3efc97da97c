"""Which files of a folder or an archive are the user's."""

import os
from pathlib import Path

from crosspair.text.document import Skipped

_HOUSEKEEPING = {"__macosx", "thumbs.db", "desktop.ini"}


def is_hidden(name: str) -> bool:
    """Also true of what systems and Word leave beside documents."""
    return name.startswith((".", "~$")) or name.lower() in _HOUSEKEEPING


def printable_name(name: str) -> str:
    """A file name that can be written as an id, even if its bytes are not UTF-8."""
    return name if name.isascii() else name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def in_order(name: str) -> tuple[list[str], str]:
    """Sorts a folder's files before its subfolders."""
    *folders, file = name.split("/")
    return folders, file


def files_below(root: Path) -> tuple[dict[str, Path], list[Skipped]]:
    """The files by their names from `root`, and what could not be listed. A linked folder is entered once."""
    files: dict[str, Path] = {}
    skipped: list[Skipped] = []
    entered: set[Path] = set()
    folders, links = [(root, "")], list[tuple[Path, str]]()
    while folders or links:  # links come last, so that a folder keeps its real name
        folder, prefix = (folders or links).pop()
        try:
            if (real := folder.resolve()) in entered:
                continue
            entered.add(real)
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            skipped.append(Skipped(str(folder), str(error.strerror)))
            continue
        for entry in (entry for entry in entries if not is_hidden(entry.name)):
            name, path = prefix + printable_name(entry.name), folder / entry.name
            if entry.is_file(follow_symlinks=False) or os.path.isfile(path):  # noqa: PTH113 (never raises)
                files[name] = path
            elif os.path.isdir(path):  # noqa: PTH112
                (links if entry.is_symlink() else folders).append((path, f"{name}/"))
            else:  # opening a named pipe would wait for ever
                skipped.append(Skipped(str(path), "a broken link, a pipe or a device"))
    return {name: files[name] for name in sorted(files, key=in_order)}, skipped
