"""What a job is given to work with."""

from pathlib import Path
from typing import Any, NamedTuple

from crosspair.errors import CrosspairError, InputError
from crosspair.web.workspace import Project


class CancelledError(CrosspairError):
    """Raised from the progress callback, to end a job."""


class Means(NamedTuple):
    """Set when the server starts. A request cannot name a model, since that name may be a path or a download."""

    vectors: str | None = None
    encoder: str | None = None
    threads: int | None = None


class Work(NamedTuple):
    project: Project
    means: Means

    def file(self, slot: str) -> Path:
        if not (path := self.project.given(slot)):
            raise InputError(f"No {slot} file was given.")
        return path

    def option(self, name: str) -> str | None:
        return self.project.record.options.get(name) or None

    @property
    def languages(self) -> dict[str, Any]:
        return {name: self.option(name) for name in ("src_lang", "tgt_lang")}

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that every job of the library takes."""
        return {**self.means._asdict(), "lexicon": self.project.given("lexicon"), "progress": self.report}

    def report(self, stage: str, done: int = 0, total: int | None = None) -> None:
        if self.project.stopping:
            raise CancelledError
        self.project.progress = stage, done, total
