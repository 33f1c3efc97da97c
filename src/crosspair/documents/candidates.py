"""Finds the few targets worth comparing with each source."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints, bounds_of
from crosspair.documents.evidence import Evidence
from crosspair.documents.side import Side
from crosspair.retrieval.postings import Sizes
from crosspair.retrieval.sharded import ShardedIndex
from crosspair.retrieval.weighting import scaled_rows
from crosspair.workers import Workers

_CONTENDER = 0.8  # the share of the best overlap that earns a comparison
_ALSO_RANS = range(2, 10)


class Effort(NamedTuple):
    postings: int
    retrieved: int
    fewest: int  # compared
    most: int
    strictness: float  # how far retrieval prefers targets of the expected length
    least_overlap: float = 0.0  # for a comparison beyond the fewest


class Candidates(NamedTuple):
    """Parallel arrays of rows of the two sides."""

    sources: Ints
    targets: Ints
    overlap: Floats  # the share of two bags of stems that translate each other
    background: Floats  # the overlap of the source's also-rans

    def keep(self, wanted: Flags | Ints) -> "Candidates":
        return Candidates(self.sources[wanted], self.targets[wanted], self.overlap[wanted], self.background[wanted])


def _unit_presence(side: Side, rows: slice) -> csr_array:
    presence = side.presence(rows)
    return scaled_rows(presence, (presence @ side.rarity) ** -0.5)


class Finder:
    """Searches one index of the targets with sources translated through any evidence."""

    def __init__(self, source: Side, target: Side, ranges: Ints, workers: Workers) -> None:
        self._source, self._target, self._ranges = source, target, ranges
        self._index = ShardedIndex(partial(_unit_presence, target), len(target), workers)
        self._sizes = np.log(target.lengths).astype(np.float32)

    def translations(self, evidence: Evidence) -> csr_array:
        """Source stems × target stems: what each translation adds to a query."""
        preference = evidence.table.weights / evidence.source.best_strength[evidence.lexicon.sources]
        weights = evidence.gains * np.minimum(1, 2 * preference)
        return evidence.table._replace(weights=weights).matrix(len(self._target.stems))

    def find(self, translations: csr_array, length_ratio: float | None, sources: Ints, effort: Effort) -> Candidates:
        presence = self._source.presence(sources)
        queries, norms = presence @ translations, np.sqrt(presence @ self._source.rarity)
        np.minimum(queries.data, self._target.rarity[queries.indices], out=queries.data)
        expected = (np.log(self._source.lengths[sources]) + (length_ratio or 0.0)).astype(np.float32)
        sizes = Sizes(self._sizes, expected, effort.strictness * (length_ratio is not None))
        hits = self._index.top_k(queries, effort.retrieved, effort.postings, self._ranges[sources], sizes)

        rows, targets, scores = hits
        found, mismatch = sources[rows], self._sizes[targets] - expected[rows]
        overlap = scores / norms[rows] / (1 + mismatch**2 * (0.3 if length_ratio is None else 1.0))
        order = np.argsort(rows - overlap / (1 + overlap), kind="stable")
        targets, overlap = targets[order], overlap[order].astype(np.float32)
        firsts = bounds_of(np.bincount(rows))[rows]
        ranks = np.arange(len(rows)) - firsts
        also_ran = (ranks >= _ALSO_RANS.start) & (ranks < _ALSO_RANS.stop)
        background = np.bincount(rows, overlap * also_ran) / np.maximum(np.bincount(rows, also_ran), 1)
        needed = np.maximum(_CONTENDER * overlap[firsts], effort.least_overlap)
        kept = (ranks < effort.fewest) | ((ranks < effort.most) & (overlap >= needed))
        return Candidates(found, targets, overlap, background.astype(np.float32)[rows]).keep(kept)
