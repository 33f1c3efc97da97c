"""The pairs of sentences that are worth comparing: a few cells of the table of suspicious × source sentences."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Ints, Ragged, spans
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits, InvertedIndex
from crosspair.retrieval.weighting import inverse_roots, scaled_rows
from crosspair.reuse.links import Links
from crosspair.reuse.side import Side
from crosspair.workers import Workers, slices

_HITS = 8  # for each sentence
_BUDGET = 3000  # postings, and more in a large collection
_QUERIES_PER_STEP = 400
_COMMON = 0.02  # the rate at which a word says nothing


class Cells(NamedTuple):
    """Parallel arrays of sentence numbers, in order and without repeats."""

    rows: Ints  # suspicious
    columns: Ints

    @staticmethod
    def of(keys: Ints) -> "Cells":
        ordered = np.sort(keys)
        distinct = ordered[np.diff(ordered, prepend=-1) > 0]
        return Cells((distinct >> 32).astype(np.int32), distinct.astype(np.int32))

    @property
    def keys(self) -> Ints:
        return self.rows.astype(np.int64) << 32 | self.columns

    def take(self, places: Ints | Flags | slice) -> "Cells":
        return Cells(self.rows[places], self.columns[places])

    def find(self, keys: Ints) -> Ints:
        """The place of each key among these cells, or -1."""
        own = np.append(self.keys, np.iinfo(np.int64).max)
        places = np.searchsorted(own, keys)
        return np.where(own[places] == keys, places, -1)


class Retriever:
    """Finds source sentences by the words that a suspicious sentence may translate."""

    def __init__(self, suspicious: Side, source: Side, exempt: tuple[Flags, Flags], copies: Ints, selves: Ints) -> None:
        self._queries = scaled_rows(_presence(suspicious.tokens, len(suspicious.stems)), np.float32(1) * ~exempt[0])
        held, offered = _presence(source.tokens, len(source.stems)), (copies == np.arange(len(source))) & ~exempt[1]
        self._index = InvertedIndex(scaled_rows(held, offered * inverse_roots(np.sqrt(source.lengths + 50))))
        self._budget = _BUDGET + len(source) // 20
        self._documents, self._selves = source.documents, selves[suspicious.documents]
        self._count = _HITS if selves.max() < 0 else 2 * _HITS  # a document's own sentences crowd out others
        later = np.flatnonzero(source.documents != source.documents[copies])[::-1]
        self._elsewhere = np.full(len(source), -1)  # a sentence's next copy in another document
        self._elsewhere[copies[later]] = later

    def search(self, links: Links, workers: Workers) -> Cells:
        weights = links.surprises.matrix(links.chances.shape[1])
        weights = csr_array((np.log1p(weights.data * _COMMON), weights.indices, weights.indptr), weights.shape)
        weights.data *= np.sqrt(np.sqrt(links.chances.data))

        def search(part: slice) -> Hits:
            hits = self._index.top_k(self._queries[part] @ weights, self._count, self._budget)
            return hits._replace(queries=hits.queries + part.start)

        hits = Hits.join(workers.spread(search, slices(self._queries.shape[0], _QUERIES_PER_STEP), "Searching"))
        is_own = self._documents[hits.documents] == self._selves[hits.queries]
        columns = np.where(is_own, self._elsewhere[hits.documents], hits.documents)
        return Cells.of((hits.queries.astype(np.int64) << 32 | columns)[columns >= 0])


def surroundings(cells: Cells, suspicious: Side, source: Side, reach: int, source_reach: int) -> Ints:
    """The keys of all cells so near to the given ones, in the same two documents. Some repeat."""
    starts, stops = suspicious.around(cells.rows, reach)
    tall = Cells.of(spans(starts, stops - starts) << 32 | np.repeat(cells.columns, stops - starts))
    starts, stops = source.around(tall.columns, source_reach)
    starts, stops = (bound + (tall.rows.astype(np.int64) << 32) for bound in (starts, stops))
    starts[1:] = np.maximum(starts[1:], stops[:-1])
    return spans(starts, stops - starts)


def along_diagonals(cells: Cells, suspicious: Side, source: Side) -> Ints:
    """The keys of the given cells, and of those just before and after them in both documents."""
    keys = [cells.keys]
    for step in (-1, 1):
        rows, columns = (cells.rows + step) % len(suspicious), (cells.columns + step) % len(source)
        stays = suspicious.documents[rows] == suspicious.documents[cells.rows]
        stays &= source.documents[columns] == source.documents[cells.columns]
        keys.append(Cells(rows, columns).keys[stays])
    return np.concatenate(keys)


def neighbours(cells: Cells, suspicious: Side, source: Side, reach: int, source_reach: int) -> tuple[Ints, Ints]:
    """The places of every two different cells that lie so near each other, in the same two documents."""
    keys = cells.keys
    starts, stops = suspicious.around(cells.rows, reach)
    owners, rows = np.repeat(np.arange(len(keys)), stops - starts), spans(starts, stops - starts) << 32
    low, high = (np.searchsorted(keys, rows + bound[owners]) for bound in source.around(cells.columns, source_reach))
    ours, theirs = np.repeat(owners, high - low), spans(low, high - low)
    return ours[ours != theirs], theirs[ours != theirs]


def _presence(tokens: Ragged, stems: int) -> csr_array:
    counts = term_counts(tokens, np.arange(stems), stems)
    counts.data = np.sqrt(np.sqrt(counts.data))
    return counts
