"""An index on disk: a folder of memory-mapped array files, and a manifest that says which of them count.

Files are never changed. An update adds new ones, swaps the manifest and then deletes what it no longer names, so a
reader sees the old index or the new one, whenever the writer stops.
"""

import hashlib
import json
import mmap
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Arrays, Sparse
from crosspair.errors import InputError, OutputError
from crosspair.formats.output import check_folder_name, open_output, open_output_folder

FORMAT_VERSION = 1
MANIFEST = "crosspair-index.json"


_ALIGNMENT = 64
_PART_FILE = re.compile(r"[0-9a-f]{24}\.arrays")


class Part(Mapping[str, NDArray[Any]]):
    """One file of named arrays. Each is checked against its checksum on first use, as kernels trust their indexes."""

    def __init__(self, folder: Path, layout: dict[str, Any]) -> None:
        self.layout = layout
        self._folder = folder
        self._checked: dict[str, NDArray[Any]] = {}
        with (folder / layout["file"]).open("rb") as stream:
            if os.fstat(stream.fileno()).st_size != layout["size"]:
                raise _damaged(folder, f"{layout['file']} has the wrong size")
            # A private mapping gives writable arrays, which are the type that kernels are already compiled for.
            self._bytes = np.frombuffer(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY), np.uint8)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._checked:
            start, stop, dtype, shape, checksum = self.layout["arrays"][name]
            if zlib.crc32(self._bytes[start:stop].data) != checksum:
                raise _damaged(self._folder, f"{self.layout['file']} has changed since it was written")
            self._checked[name] = self._bytes[start:stop].view(dtype).reshape(shape)
        return self._checked[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.layout["arrays"])

    def __len__(self) -> int:
        return len(self.layout["arrays"])


class IndexFolder:
    """The settings and parts of an index."""

    def __init__(self, path: Path, settings: dict[str, Any], parts: dict[str, Part]) -> None:
        self.path = path
        self.settings = settings
        self.parts = parts

    def put(self, name: str, arrays: Arrays) -> Part:
        """Write a part, inside `writing_index`. Its file is named after its content."""
        entries, size = {}, 0
        contents = [np.ascontiguousarray(array).reshape(-1).view(np.uint8) for array in arrays.values()]
        for (key, array), content in zip(arrays.items(), contents, strict=True):
            entries[key] = size, size + len(content), array.dtype.str, array.shape, zlib.crc32(content.data)
            size += len(content) + len(_padding(content))
        file = f"{hashlib.sha256(repr((name, entries)).encode()).hexdigest()[:24]}.arrays"
        with open_output(self.path / file) as stream:
            for content in contents:
                stream.writelines([content.data, _padding(content)])
        self.parts[name] = Part(self.path, {"file": file, "size": size, "arrays": entries})
        return self.parts[name]


def sparse_arrays(name: str, matrix: Sparse) -> dict[str, NDArray[Any]]:
    """The arrays that `sparse_in` reads."""
    return {f"{name}_{field}": array for field, array in matrix._asdict().items()}


def sparse_in(arrays: Arrays, name: str) -> Sparse:
    return Sparse(*(arrays[f"{name}_{field}"] for field in Sparse._fields))


def is_index(path: Path) -> bool:
    return os.path.isfile(path / MANIFEST)  # noqa: PTH113 (never raises)


def open_index(path: Path) -> IndexFolder:
    if not is_index(path):
        cause = f"not an index, as it has no {MANIFEST}" if os.path.exists(path) else "no such index"  # noqa: PTH110
        raise InputError(f"{path}: {cause}. Make one with 'crosspair index'.")
    try:
        while True:
            contents = _read_manifest(path)
            try:
                parts = {name: Part(path, layout) for name, layout in contents["parts"].items()}
                return IndexFolder(path, contents["settings"], parts)
            except FileNotFoundError as error:
                if contents == _read_manifest(path):  # else an update has just finished
                    raise _damaged(path, f"{Path(error.filename).name} is missing") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from error


@contextmanager
def writing_index(path: Path) -> Iterator[IndexFolder]:
    """An empty index to fill, which replaces the one at `path` once the block has ended without an error."""
    from filelock import FileLock, Timeout

    check_folder_name(path)
    try:
        with ExitStack() as stack:
            final = home = path.resolve()
            if is_index(final):
                stack.enter_context(FileLock(final / ".lock", timeout=0))
                stack.callback(_delete_unnamed, final)
            elif final.exists() and (not final.is_dir() or any(final.iterdir())):
                raise OutputError(f"Cannot write {path}: it exists and is not an index. Choose another name.")
            else:
                home = stack.enter_context(open_output_folder(path))
            folder = IndexFolder(home, {}, {})
            yield folder
            _write_manifest(folder)
    except Timeout as error:
        raise OutputError(f"Cannot write {path}: another run is writing it. Try again when that ends.") from error
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _padding(content: NDArray[np.uint8]) -> bytes:
    return bytes(_ALIGNMENT - len(content) % _ALIGNMENT)


def _checksum(contents: object) -> int:
    return zlib.crc32(json.dumps(contents).encode())


def _write_manifest(folder: IndexFolder) -> None:
    contents = {"settings": folder.settings, "parts": {name: part.layout for name, part in folder.parts.items()}}
    with open_output(folder.path / MANIFEST) as stream:
        stream.write(json.dumps({"version": FORMAT_VERSION, "checksum": _checksum(contents), **contents}).encode())


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        contents = json.loads((path / MANIFEST).read_bytes())
        if (version := contents.pop("version")) > FORMAT_VERSION:
            raise InputError(
                f"{path}: a newer crosspair made this index (format {version}; this one reads {FORMAT_VERSION}). "
                "Upgrade crosspair, or make the index again."
            )
        if contents.pop("checksum") != _checksum(contents):
            raise _damaged(path, f"{MANIFEST} has changed since it was written")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise _damaged(path, f"{MANIFEST} cannot be read") from error
    return contents


def _delete_unnamed(path: Path) -> None:
    try:
        named = {layout["file"] for layout in _read_manifest(path)["parts"].values()}
    except InputError:
        return
    for file in path.iterdir():
        if _PART_FILE.fullmatch(file.name) and file.name not in named:
            file.unlink()


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path}: the index is damaged ({cause}). Make it again with 'crosspair index'.")
