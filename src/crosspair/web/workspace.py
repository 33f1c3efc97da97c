"""The folder that holds every job: its uploads, its state and its review. Requests reach files only through here."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import orjson
from filelock import FileLock, Timeout

from crosspair.errors import CrosspairError, InputError, OutputError
from crosspair.formats.folders import files_below
from crosspair.formats.output import open_output

FORMAT_VERSION = 1

State = Literal["draft", "waiting", "running", "done", "failed", "cancelled"]

_RECORD = "job.json"
_ID = re.compile("[0-9a-f]{12}")
_LONGEST_NAME, _DEEPEST = 255, 32


class NotFoundError(CrosspairError):
    """An address names nothing in the workspace."""


@dataclass
class Record:
    job: str
    title: str = ""
    options: dict[str, str] = field(default_factory=dict)
    state: State = "draft"
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    created: float = field(default_factory=time.time)
    origin: str = ""  # a folder outside the workspace; only the command line can name one
    format_version: int = FORMAT_VERSION


class Project:
    """One run of a job."""

    def __init__(self, folder: Path, record: Record) -> None:
        self.id, self.folder, self.record = folder.name, folder, record
        self.inputs, self.review, self.index = folder / "inputs", folder / "review.sqlite", folder / "index"
        self.progress: tuple[str, int, int | None] = ("Starting", 0, None)
        self.stopping = self.deleted = False
        self.uploaded = 0  # bytes

    @property
    def busy(self) -> bool:
        return self.record.state in ("waiting", "running")

    def save(self, state: State) -> None:
        try:
            with open_output(self.folder / _RECORD) as stream:
                stream.write(orjson.dumps(asdict(self.record) | {"state": state}))
        finally:
            self.record.state = state

    def place_for(self, slot: str, name: str) -> Path:
        """Where an uploaded file goes. Its name may have folders in it."""
        parts = name.replace("\\", "/").split("/")
        unusable = any(part in ("", ".", "..") or len(part.encode()) > _LONGEST_NAME for part in parts)
        path = self.inputs.joinpath(slot, *parts)
        if unusable or len(parts) > _DEEPEST or min(name) < " " or not path.is_relative_to(self.inputs / slot):
            raise InputError(f"{name[:80]!r} cannot be used as a file name. Rename the file.")
        return path

    def files(self, slot: str) -> list[str]:
        return list(files_below(self.inputs / slot)[0])

    def given(self, slot: str) -> Path | None:
        """The one file in a slot, or the folder that holds them all."""
        path = self.inputs / slot
        while path.is_dir() and len(inside := list(path.iterdir())) == 1:
            path = inside[0]
        return path if path.exists() else None

    def take(self, slot: str, path: Path) -> None:
        """Copy a file or folder into a slot."""
        (self.inputs / slot).mkdir(parents=True, exist_ok=True)
        (shutil.copytree if path.is_dir() else shutil.copyfile)(path, self.inputs / slot / path.name)

    def without_paths(self, message: str) -> str:
        """Files are called what their owner calls them."""
        folder, separator = re.escape(str(self.inputs)), re.escape(os.sep)
        message = re.sub(rf"{folder}{separator}\w+{separator}", "", message)
        return re.sub(rf"{folder}{separator}(\w+)", r"The \1 upload", message)


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._projects: dict[str, Project] = {}
        for file in folder.glob(f"*/{_RECORD}"):
            if _ID.fullmatch(file.parent.name):
                with suppress(ValueError, TypeError):  # not ours, or from a newer version: left as it is
                    self._recover(Project(file.parent, Record(**orjson.loads(file.read_bytes()))))

    def _recover(self, project: Project) -> None:
        if project.record.format_version > FORMAT_VERSION:
            return
        self._projects[project.id] = project
        if project.record.state == "draft":
            self.delete(project)
        elif project.busy:
            project.record.problem = "The workbench was closed before this job had finished."
            project.save("failed")

    def create(self, record: Record, id_: str | None = None) -> Project:
        project = Project(self.folder / (id_ or secrets.token_hex(6)), record)
        project.folder.mkdir(0o700, exist_ok=True)
        project.save("draft")
        self._projects[project.id] = project
        return project

    def __contains__(self, id_: str) -> bool:
        return id_ in self._projects

    def __getitem__(self, id_: str) -> Project:
        if id_ not in self._projects:
            raise NotFoundError("This job is not in the workspace. It may have been deleted.")
        return self._projects[id_]

    def listed(self) -> list[Project]:
        started = [project for project in list(self._projects.values()) if project.record.state != "draft"]
        return sorted(started, key=lambda project: -project.record.created)

    def delete(self, project: Project) -> None:
        project.stopping = project.deleted = True
        self._projects.pop(project.id, None)
        shutil.rmtree(project.folder, ignore_errors=True)


@contextmanager
def open_workspace(folder: Path) -> Iterator[Workspace]:
    lock = FileLock(folder / "lock", timeout=0)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise OutputError(f"Another workbench is using {folder}. Stop it, or name another --workspace.") from error
    except OSError as error:
        raise OutputError(f"Cannot use {folder} as the workspace: {error.strerror}.") from error
    try:
        yield Workspace(folder.resolve())
    finally:
        lock.release()
