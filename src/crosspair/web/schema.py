"""The SQLite file that holds one result with its decisions."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import Any

import orjson

from crosspair.errors import InputError, OutputError
from crosspair.web.rows import NOTHING, Evidence, Findings, Row

FORMAT_VERSION = 1

# A row's standing is its score in hundredths until someone decides, so one comparison with the threshold says whether
# it is kept. Its gate is its parent's standing.
ALONE, REJECTED, SUREST, ACCEPTED = -2, -1, 100, 101

COLUMNS = ", ".join(Row._fields)

_BATCH = 500
_WIDTH = len(Row._fields)

# A draft needs no journal, and reaches the disk with the last statement of `_UPKEEP`.
# Indexes that hold few rows are made first, since making one later reads the whole table.
_TABLES = f"""
PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -100000;
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE rows (
    id INTEGER PRIMARY KEY, kind TEXT, score REAL, status TEXT, parent INTEGER, position TEXT, revision INTEGER,
    gate INTEGER, standing INTEGER GENERATED ALWAYS AS (
        CASE status WHEN 'alone' THEN {ALONE} WHEN 'rejected' THEN {REJECTED} WHEN 'accepted' THEN {ACCEPTED}
        ELSE max(0, min({SUREST}, CAST(100 * score + 1e-6 AS INTEGER))) END
    ) STORED, source TEXT, target TEXT, extra BLOB
);
CREATE INDEX changed ON rows (revision) WHERE revision > 0;
CREATE INDEX by_source ON rows (source) WHERE parent = 0;
CREATE INDEX by_target ON rows (target) WHERE parent = 0;
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB, revision INTEGER);
CREATE TABLE changes (id INTEGER PRIMARY KEY, undone INTEGER, label TEXT, before BLOB, after BLOB);
CREATE TABLE texts (side INTEGER, name TEXT, text TEXT, PRIMARY KEY (side, name));
CREATE TABLE candidates (source TEXT, target TEXT, score REAL, PRIMARY KEY (source, target)) WITHOUT ROWID;
CREATE INDEX candidates_by_target ON candidates (target);
CREATE TABLE words (source TEXT, target TEXT, forward REAL, backward REAL, PRIMARY KEY (source, target)) WITHOUT ROWID;
CREATE TABLE tallies (kind TEXT, standing INTEGER, gate INTEGER, count INTEGER, PRIMARY KEY (kind, standing, gate))
    WITHOUT ROWID;
"""

_COUNT_IN = (
    "INSERT INTO tallies VALUES (new.kind, new.standing, new.gate, 1) ON CONFLICT DO UPDATE SET count = count + 1"
)
_COUNT_OUT = "UPDATE tallies SET count = count - 1 WHERE (kind, standing, gate) = (old.kind, old.standing, old.gate)"

# Tallies follow every change, so that no page has to count a large result.
_UPKEEP = f"""
CREATE INDEX by_standing ON rows (kind, standing, score, id, gate);
CREATE INDEX in_order ON rows (parent, position) WHERE parent > 0;
INSERT INTO tallies SELECT kind, standing, gate, count(*) FROM rows INDEXED BY by_standing GROUP BY 1, 2, 3;
CREATE TRIGGER added AFTER INSERT ON rows BEGIN
    {_COUNT_IN};
    UPDATE rows SET gate = new.standing WHERE parent > 0 AND parent = new.id AND gate != new.standing;
END;
CREATE TRIGGER removed AFTER DELETE ON rows BEGIN {_COUNT_OUT}; END;
CREATE TRIGGER gated AFTER UPDATE OF gate ON rows BEGIN {_COUNT_OUT}; {_COUNT_IN}; END;
PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL;
"""


def create_review(path: Path, findings: Findings) -> None:
    """The file appears whole or not at all. Parents must come before their rows."""
    draft = path.with_suffix(".partial")
    draft.unlink(missing_ok=True)
    with _explained(), closing(sqlite3.connect(draft)) as database:
        database.executescript(_TABLES)
        insert_rows(database, findings.rows)
        write_settings(database, {"revision": 0, "languages": [], "kinds": [], **findings.settings}, 0)
        for statement, values in evidence_batches(findings.evidence):
            database.execute(statement, values)
        database.executescript(_UPKEEP)
    draft.replace(path)


@contextmanager
def connect(path: Path) -> Iterator[sqlite3.Connection]:
    with _explained(), closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise InputError("This review was saved by a newer crosspair. Upgrade to open it.")
        database.execute("PRAGMA synchronous = FULL")
        yield database


def insert_rows(database: sqlite3.Connection, rows: Iterable[Row]) -> None:
    """Many rows to a statement, since each statement gives up the interpreter and must then wait for it."""
    gate = f"coalesce((SELECT standing FROM rows WHERE id = column6), {ACCEPTED})"
    for _, run in groupby(rows, attrgetter("kind")):  # a statement does not see the parents that it adds
        while batch := list(islice(run, _BATCH)):
            values: list[object] = list(chain.from_iterable(batch))
            values[7::_WIDTH] = [encoded(extra) if extra else "" for extra in values[7::_WIDTH]]
            given = _placeholders(_WIDTH, len(batch))
            database.execute(f"INSERT INTO rows ({COLUMNS}, gate) SELECT *, {gate} FROM (VALUES {given})", values)


def as_row(values: Any) -> Row:
    return Row._make((*values[:7], orjson.loads(values[7]) if values[7] else NOTHING, *values[8:]))


def write_settings(database: sqlite3.Connection, settings: Mapping[str, Any], revision: int) -> None:
    values = ((name, encoded(value), revision) for name, value in settings.items())
    database.executemany("REPLACE INTO settings VALUES (?, ?, ?)", values)


def evidence_batches(evidence: Evidence) -> Iterator[tuple[str, list[Any]]]:
    for table, rows in evidence._asdict().items():
        remaining = iter(rows)
        while batch := list(islice(remaining, _BATCH)):
            given = _placeholders(len(batch[0]), len(batch))
            yield f"REPLACE INTO {table} VALUES {given}", list(chain.from_iterable(batch))


def encoded(value: object) -> bytes:
    return orjson.dumps(value, default=lambda other: dict(other) if isinstance(other, Mapping) else list(other))


def _placeholders(width: int, rows: int) -> str:
    return ", ".join([f"({', '.join('?' * width)})"] * rows)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise OutputError(f"The review could not be read or saved: {error}.") from error
