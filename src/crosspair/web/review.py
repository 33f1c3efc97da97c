"""One result under review. Every change is one transaction, and can be undone."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from crosspair.errors import CrosspairError, InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.text.tokenise import number_words
from crosspair.web.rows import NOTHING, Evidence, Kind, Row
from crosspair.web.schema import COLUMNS, as_row, connect, encoded, evidence_batches, insert_rows, write_settings


class ConflictError(CrosspairError):
    """What a request would change is no longer as its page showed it."""

    def __init__(self) -> None:
        super().__init__("This was changed in another tab, so nothing was saved. The page now shows that change.")


class Change(NamedTuple):
    label: str
    removed: Sequence[Row] = ()
    added: Sequence[Row] = ()
    settings: Mapping[str, Any] = NOTHING


class Outcome(NamedTuple):
    message: str
    focus: Row | None = None


class Review:
    def __init__(self, path: Path, database: sqlite3.Connection, seen: int | None) -> None:
        self.path, self.database = path, database
        saved = database.execute("SELECT name, value, revision FROM settings").fetchall()
        self.settings: dict[str, Any] = {name: orjson.loads(value) for name, value, _ in saved}
        self._revisions = {name: revision for name, _, revision in saved}
        self._seen = self.settings["revision"] if seen is None else seen

    @property
    def languages(self) -> tuple[str, str]:
        source, target = self.settings["languages"]
        return source, target

    def threshold(self, kind: Kind) -> int:
        return self.settings.get(f"threshold {kind}", 0)

    def gate(self, kind: Kind) -> int:
        """The standing that a parent needs for its rows to count."""
        return self.threshold("documents") if kind == "sentences" else 0

    def rows(self, condition: str, *values: object) -> list[Row]:
        return list(map(as_row, self.database.execute(f"SELECT {COLUMNS} FROM rows WHERE {condition}", values)))

    def row(self, id_: int) -> Row:
        found = self.rows("id = ?", id_)
        if not found or found[0].revision > self._seen:
            raise ConflictError
        return found[0]

    def children(self, parent: int | None, rest: str = "ORDER BY position", *values: object) -> list[Row]:
        return self.rows(f"parent > 0 AND parent = ? {rest}", parent, *values)

    def kept(self, kind: Kind) -> list[Row]:
        """What was accepted, or is undecided and reaches the threshold, in the job's order."""
        condition = "kind = ? AND standing >= ? AND gate >= ? ORDER BY parent, position, id"
        return self.rows(condition, kind, self.threshold(kind), self.gate(kind))

    def keeps(self, row: Row) -> bool:
        reaches = 100 * row.score + 1e-6 >= self.threshold(row.kind) or not self.threshold(row.kind)
        return row.status == "accepted" or (row.status == "open" and reaches)

    def next_id(self) -> int:
        return self.database.execute("SELECT coalesce(max(id), 0) + 1 FROM rows").fetchone()[0]

    def text(self, side: int, name: str, most: int = 1 << 30) -> str | None:
        query = "SELECT substr(text, 1, ?) FROM texts WHERE side = ? AND name = ?"
        return next((text for (text,) in self.database.execute(query, (most, side, name))), None)

    def lexicon_for(self, source_words: Sequence[str]) -> Lexicon:
        query = "SELECT * FROM words WHERE source IN (SELECT value FROM json_each(?))"
        entries = self.database.execute(query, (encoded(source_words).decode(),)).fetchall()
        if not entries:
            return Lexicon.empty()
        sources, targets, *chances = zip(*entries, strict=True)
        words: tuple[dict[str, int], dict[str, int]] = {}, {}
        numbers = number_words(sources, words[0]), number_words(targets, words[1])
        return Lexicon(list(words[0]), list(words[1]), *numbers, *np.array(chances, np.float32))

    def apply(self, change: Change) -> Outcome:
        revisions = [*(row.revision for row in change.removed), *(self._revisions[name] for name in change.settings)]
        if max(revisions, default=0) > self._seen:
            raise ConflictError
        first = max([self.next_id(), *((row.id or 0) + 1 for row in change.added)])
        added = [row._replace(id=row.id or first + number) for number, row in enumerate(change.added)]
        before = change.removed, {name: self.settings[name] for name in change.settings}
        self.database.execute("DELETE FROM changes WHERE undone")
        record = change.label, encoded(before), encoded((added, change.settings))
        self.database.execute("INSERT INTO changes VALUES (NULL, 0, ?, ?, ?)", record)
        self._replace(change.removed, added, change.settings)
        return Outcome(f"{change.label}.", next(iter(added), None))

    def last_change(self, undone: bool) -> tuple[int, str] | None:
        """The change that undo, or else redo, would take."""
        query = f"SELECT id, label FROM changes WHERE undone = ? ORDER BY id {'ASC' if undone else 'DESC'} LIMIT 1"
        return self.database.execute(query, (undone,)).fetchone()

    def step(self, redo: bool) -> Outcome:
        if self._seen != self.settings["revision"]:
            raise ConflictError
        if not (last := self.last_change(undone=redo)):
            raise InputError(f"There is nothing to {'redo' if redo else 'undo'}.")
        states = self.database.execute("SELECT before, after FROM changes WHERE id = ?", last[:1]).fetchone()
        (removed, _), (added, settings) = map(orjson.loads, states if redo else states[::-1])
        self.database.execute("UPDATE changes SET undone = ? WHERE id = ?", (not redo, last[0]))
        rows = list(map(Row._make, added))
        self._replace(list(map(Row._make, removed)), rows, settings)
        return Outcome(f"{'Redone' if redo else 'Undone'}: {last[1]}.", next(iter(rows), None))

    def _replace(self, removed: Sequence[Row], added: Sequence[Row], settings: Mapping[str, Any]) -> None:
        revision = self.settings["revision"] + 1
        self.database.executemany("DELETE FROM rows WHERE id = ?", [(row.id,) for row in removed])
        insert_rows(self.database, [row._replace(revision=revision) for row in added])
        write_settings(self.database, {**settings, "revision": revision}, revision)


@contextmanager
def open_review(path: Path, seen: int | None = None) -> Iterator[Review]:
    """A snapshot to read. With the revision that a page has `seen`, changes are on disk when the block has ended."""
    with connect(path) as database:
        database.execute("BEGIN" if seen is None else "BEGIN IMMEDIATE")
        yield Review(path, database, seen)
        database.execute("COMMIT")


def add_evidence(path: Path, evidence: Evidence, settings: Mapping[str, Any]) -> None:
    """In short transactions, so that a reviewer's decisions need not wait."""
    with connect(path) as database:
        for statement, values in evidence_batches(evidence):
            database.execute(statement, values)
        write_settings(database, settings, 0)
