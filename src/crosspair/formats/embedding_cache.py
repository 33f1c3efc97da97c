"""Embeddings on disk, which tell nothing to someone who lacks the text.

Text can be rebuilt in part from its embedding, so each is stored under a hash of the text and masked with another.
"""

import hashlib
import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from crosspair.arrays import Floats
from crosspair.formats.cache import cache_folder

logger = logging.getLogger(__name__)

MAX_ROWS = 1_000_000  # for each model; the oldest go first

_FOLDER = "embeddings-1"  # the number is the version of the format
_KEY_BYTES = 16
_SCHEMA = "CREATE TABLE IF NOT EXISTS embeddings (key BLOB UNIQUE, masked BLOB)"


class EmbeddingCache:
    """One model's float16 rows. Several runs may share it. Where the disk fails, it lasts as long as the object."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._unsaved: dict[tuple[str, str], Floats] = {}

    def get(self, texts: Sequence[str], setting: str) -> dict[str, Floats]:
        rows = {text: self._unsaved[text, setting] for text in texts if (text, setting) in self._unsaved}
        with suppress(OSError, sqlite3.Error), self._connection() as database:
            for text in texts:
                key = _digest(text, setting, _KEY_BYTES)
                found = database.execute("SELECT masked FROM embeddings WHERE key = ?", [key])
                for (masked,) in found:
                    rows[text] = np.frombuffer(_masked(masked, text, setting), "<f2")
        return rows

    def put(self, rows: Mapping[str, Floats], setting: str) -> None:
        entries = [
            (_digest(text, setting, _KEY_BYTES), _masked(row.astype("<f2").tobytes(), text, setting))
            for text, row in rows.items()
        ]
        try:
            with self._connection() as database:
                database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", entries)
                database.execute(
                    "DELETE FROM embeddings WHERE rowid <= (SELECT max(rowid) FROM embeddings) - ?", [MAX_ROWS]
                )
        except (OSError, sqlite3.Error) as error:
            if not self._unsaved:
                logger.warning(
                    "Cannot keep embeddings for later runs (%s). Set CROSSPAIR_CACHE to another folder.", error
                )
            self._unsaved.update(((text, setting), row) for text, row in rows.items())

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        path = cache_folder(_FOLDER) / f"{self._model}.sqlite"
        with suppress(OSError):  # a read-only cache can still be read
            path.touch(0o600, exist_ok=False)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute(_SCHEMA)
            yield database


def _digest(text: str, setting: str, size: int) -> bytes:
    return hashlib.shake_128(f"{setting}\n{text}".encode("utf-8", "surrogatepass")).digest(size)


def _masked(data: bytes, text: str, setting: str) -> bytes:
    """Masking twice gives the data back. The mask is the part of the digest that follows the key."""
    mask = _digest(text, setting, _KEY_BYTES + len(data))[_KEY_BYTES:]
    return (np.frombuffer(data, np.uint8) ^ np.frombuffer(mask, np.uint8)).tobytes()
