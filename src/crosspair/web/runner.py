"""Runs jobs in the background, one at a time."""

import shutil
import traceback
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread

from crosspair.errors import CrosspairError, InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.pipeline.corrections import realign
from crosspair.web.catalogue import JOBS
from crosspair.web.messages import Notes, reworded
from crosspair.web.schema import create_review
from crosspair.web.work import Means, Work
from crosspair.web.workspace import Project, State


class Runner:
    def __init__(self, means: Means, notes: Notes) -> None:
        self.means, self._notes = means, notes
        self.current: Project | None = None
        self._queue: SimpleQueue[Project] = SimpleQueue()
        self._states = Lock()
        Thread(target=self._serve, daemon=True).start()

    def start(self, project: Project) -> None:
        """A project that is done only gets what its job does afterwards."""
        if project.record.state != "done":
            project.record.title = project.record.title or _title(project)
            project.save("waiting")
        self._queue.put(project)

    def cancel(self, project: Project) -> None:
        """The job's threads end when they next report progress."""
        self._move(project, "cancelled")
        project.stopping = True

    def _move(self, project: Project, state: State) -> None:
        with self._states:
            if project.busy and not project.stopping:
                project.save(state)

    def _serve(self) -> None:
        while True:
            self.current = project = self._queue.get()
            self._notes.of_job = []
            try:
                self._run(Work(project, self.means))
            except Exception as error:
                if not project.stopping:
                    project.record.problem = project.without_paths(_explained(error))
                    with suppress(CrosspairError):  # a full disk must not end the queue
                        self._move(project, "failed")
            if project.deleted:  # its threads may have written since
                shutil.rmtree(project.folder, ignore_errors=True)
            self.current = None

    def _run(self, work: Work) -> None:
        project, job = work.project, JOBS[work.project.record.job]
        if project.record.state != "done":
            work.report("Starting")
            self._move(project, "running")
            findings = job.run(work)
            work.report("Preparing the review")
            create_review(project.review, findings)
            project.record.notes = list(map(project.without_paths, self._notes.of_job))
            self._move(project, "done")
        if job.afterwards:
            job.afterwards(work)
        if project.record.job in ("memory", "texts", "folder"):
            # Loads the kernels that a correction needs, before anyone waits for them.
            realign(["1 a. 2 b."], ["1 a. 2 b."], ("und", "und"), Lexicon.empty())


def check_files(project: Project) -> None:
    for slot in JOBS[project.record.job].slots:
        if slot.required and not project.given(slot.name):
            raise InputError(f"Add a file under “{slot.label}”.")
        if not slot.many and len(project.files(slot.name)) > 1:
            raise InputError(f"“{slot.label}” takes one file.")


def _title(project: Project) -> str:
    names = []
    for slot in JOBS[project.record.job].slots:
        if slot.name != "lexicon" and (path := project.given(slot.name)):
            loose = path == project.inputs / slot.name
            name = path.name if path.name.isascii() else f"\u2066{path.name}\u2069"  # keeps Persian in its place
            names.append(f"{len(project.files(slot.name)):,} files" if loose else name)
    return " and ".join(names)


def _explained(error: Exception) -> str:
    if isinstance(error, CrosspairError):
        return reworded(str(error))
    if isinstance(error, MemoryError):
        return "This machine ran out of memory. Try fewer documents at a time."
    traceback.print_exception(error)
    return f"crosspair met a fault of its own ({type(error).__name__}). The window that started it has the details."
