"""The folder that `crosspair align` writes, and the finished stages that it keeps there to resume from."""

import hashlib
import io
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from crosspair.errors import InputError, OutputError
from crosspair.formats.files import open_bytes
from crosspair.formats.output import check_folder_name, check_outside, check_writable, open_output

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
RECORD = "run.json"
_WORK = ".stages"


class RunFolder:
    """Results are written to `draft` and moved up together. `run.json` comes last, so it marks a whole folder."""

    def __init__(self, path: Path) -> None:
        self._path, self._work = path, path / _WORK
        self.draft = self._work / "draft"
        self._key = b""

    def stage(self, name: str, depends_on: object, work: Callable[[], Any]) -> Any:
        """The JSON that `work` gives, or gave in an earlier run that was the same up to this stage."""
        # orjson would refuse a lone surrogate.
        return json.loads(self._kept(name, depends_on, lambda: json.dumps(work()).encode()))

    def array_stage(self, name: str, depends_on: object, work: Callable[[], Iterable[NDArray[Any]]]) -> list[Any]:
        """The same for arrays."""

        def packed() -> bytes:
            np.savez(held := io.BytesIO(), *work())
            return held.getvalue()

        return list(np.load(io.BytesIO(self._kept(name, depends_on, packed)), allow_pickle=False).values())

    def _kept(self, name: str, depends_on: object, work: Callable[[], bytes]) -> bytes:
        self._key = _digest(self._key + orjson.dumps([name, depends_on]))
        file = self._work / f"{name}.stage"
        seal, _, kept = (file.read_bytes() if file.exists() else b"").partition(b"\n")
        if seal == _digest(self._key + kept):
            logger.info("Reusing the %s of an earlier run.", name)
        else:
            kept = work()
            with open_output(file) as stream:
                stream.writelines([_digest(self._key + kept), b"\n", kept])
        return kept

    def publish(self, record: Mapping[str, object]) -> None:
        results = sorted(self.draft.iterdir())
        with open_output(self.draft / RECORD) as stream:
            stream.write(orjson.dumps({"format_version": FORMAT_VERSION, **record}, option=orjson.OPT_INDENT_2) + b"\n")
        (self._path / RECORD).unlink(missing_ok=True)
        for file in [*results, self.draft / RECORD]:
            file.replace(self._path / file.name)


@contextmanager
def open_run_folder(path: Path, names: Iterable[str], inputs: Sequence[Path]) -> Iterator[RunFolder]:
    """Check now, before the work, that the named results can be written, and keep other runs out."""
    check_folder_name(path)
    check_outside(path, inputs)
    if path.exists() and not path.is_dir():
        raise OutputError(f"Cannot write {path}: it is a file. Name a folder.")
    names = [*names, RECORD]
    if not (path / _WORK).is_dir() and not _is_ours(path / RECORD):
        for name in filter(lambda name: os.path.lexists(path / name), names):
            raise OutputError(
                f"Cannot write {path}: its {name} is not from crosspair, and would be lost. Name another folder."
            )
    folder, new = RunFolder(path), not path.exists()
    try:
        folder.draft.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path / _WORK / "lock", timeout=0):
            for name in names:
                check_writable(path / name, inputs)
            for stale in path.glob(f"{_WORK}/.*.partial"):
                stale.unlink()
            shutil.rmtree(folder.draft, ignore_errors=True)
            folder.draft.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder.draft, ignore_errors=True)
    except Timeout as error:
        raise OutputError(f"Cannot write {path}: another run is writing there.") from error
    except OSError as error:
        raise OutputError(f"Cannot write {path}: {error.strerror or error}.") from error
    except InputError:
        if new and not any(path.glob(f"{_WORK}/*.stage")):
            shutil.rmtree(path, ignore_errors=True)
        raise


def read_record(path: Path) -> dict[str, Any]:
    """The `run.json` of a finished folder."""
    if not (path / RECORD).is_file():
        raise InputError(f"{path}: not a finished result of 'crosspair align', as it has no {RECORD}.")
    with open_bytes(path / RECORD) as stream:
        try:
            record = orjson.loads(stream.read())
            newer = record["format_version"] > FORMAT_VERSION
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path / RECORD}: damaged, or not written by crosspair.") from error
    if newer:
        raise InputError(f"{path}: written by a newer crosspair. Upgrade to open it.")
    return record


def _is_ours(record: Path) -> bool:
    return record.is_file() and b'"crosspair"' in record.read_bytes()


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
