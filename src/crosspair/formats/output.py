"""Output files that appear whole or not at all."""

import gzip
import os
import secrets
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from crosspair.errors import OutputError
from crosspair.formats.compression import COMPRESSORS

_STANDARD_OUTPUT = ("-", "/dev/stdout")


def check_outside(path: Path, folders: Iterable[Path]) -> None:
    """A result inside a folder of documents could replace one, and the next run would read it as another."""
    for folder in filter(os.path.isdir, folders):
        if path.resolve().is_relative_to(folder.resolve()):
            raise OutputError(
                f"Cannot write {path}: it lies in the folder {folder}, which this run uses. Write elsewhere."
            )


def check_folder_name(path: Path) -> None:
    if str(path) in _STANDARD_OUTPUT:
        raise OutputError("This result is a folder, so it cannot go to standard output. Name a folder.")


def check_distinct(paths: Iterable[Path | None]) -> None:
    for path, count in Counter(path.resolve() for path in paths if path).items():
        if count > 1:
            raise OutputError(f"Cannot write two results to {path}. Choose another name for one.")


def check_writable(path: Path | None, inputs: Iterable[Path] = ()) -> None:
    """Fail now, before the work, if `path` cannot be written or would replace an input. None is standard output."""
    if path is None or str(path) in _STANDARD_OUTPUT or _is_device(path):
        return
    inputs = list(inputs)
    check_outside(path, inputs)
    with _explained(path):
        if path.is_dir():
            raise OutputError(f"Cannot write {path}: it is a folder. Name a file.")
        if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
            raise OutputError(f"Cannot write {path}: it is also an input. Choose another name.")
        if path.exists() and not os.access(path, os.W_OK):
            raise OutputError(f"Cannot write {path}: it is read-only.")
        probe = _partial(path.resolve())
        probe.touch()
        probe.unlink()


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` once the block has ended without an error.

    It is compressed if the name says so. None is standard output.
    """
    if path is None or str(path) in _STANDARD_OUTPUT:
        with _explained(Path("standard output")):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    with _explained(path):
        if _is_device(path):
            with path.open("wb") as stream:
                yield stream
            return
        final = path.resolve()
        partial = _partial(final)
        try:
            with partial.open("xb") as stream:
                if final.exists():
                    shutil.copymode(final, partial)
                with _packed(stream, path) as packed:
                    yield packed
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(final)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def open_output_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which becomes `path` once the block has ended without an error."""
    partial = _partial(path.resolve())
    with _explained(path):
        try:
            partial.mkdir()
            yield partial
            if path.exists():
                shutil.copymode(path, partial)
            partial.replace(path.resolve())
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def _packed(stream: BinaryIO, path: Path) -> AbstractContextManager[Any]:
    extension = path.suffix.lower()
    if extension == ".gz":  # without the time and name that would make equal results differ
        return gzip.GzipFile("", "wb", 6, stream, mtime=0)
    return COMPRESSORS[extension].open(stream, "wb") if extension in COMPRESSORS else nullcontext(stream)


def _partial(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(6)}.partial")


def _is_device(path: Path) -> bool:
    """Renaming over /dev/null or a named pipe would destroy it."""
    return os.path.exists(path) and not path.is_file() and not path.is_dir()  # noqa: PTH110 (never raises)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has seen enough, as `head` has
        raise
    except FileNotFoundError as error:
        raise OutputError(f"Cannot write {path}: the folder {path.parent} does not exist.") from error
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error
