"""The pairs of leftovers that are compared, and scores that mean the same in every view."""

import numpy as np
from scipy.sparse import csr_array, hstack

from crosspair.arrays import Flags, Floats, Ints, Sparse, ranks_within
from crosspair.documents.comparable.views import View
from crosspair.matching.one_to_one import choose
from crosspair.retrieval.top_k import InvertedIndex
from crosspair.workers import Workers, slices

_RETRIEVED, _NEIGHBOURS = 40, 4
_POSTINGS = 30_000
_SURE_SHARE, _MOST_SURE = 0.55, 700
_ROWS_PER_STEP = 500


class Grid:
    """Each source's retrieved targets, and as many drawn at random. Scores cover both: 2 × sources × k."""

    def __init__(self, searched: list[View], ranges: Ints, workers: Workers) -> None:
        queries, documents = (csr_array(hstack(side, "csr")) for side in zip(*searched, strict=True))
        index = InvertedIndex(documents)
        pools = workers.map(
            lambda part: index.pool(Sparse.of(queries[part]), _RETRIEVED, _POSTINGS, ranges[part]),
            slices(len(ranges), _ROWS_PER_STEP),
            "Looking for comparable documents",
        )
        retrieved, scores = map(np.concatenate, zip(*pools, strict=True))
        drawn = np.random.default_rng(0).integers(documents.shape[0], size=retrieved.shape, dtype=np.int32)
        self._columns, self._count = (retrieved, drawn), min(len(ranges), documents.shape[0])
        self._workers = workers
        self.found: Flags = scores > 0
        self.sources, self.targets = np.nonzero(self.found)[0], retrieved[self.found]

    def standardised(self, view: View) -> Floats:
        return self.restandardised(np.array([view.cosines(columns, self._workers) for columns in self._columns]))

    def restandardised(self, scores: Floats) -> Floats:
        """In standard deviations of the random pairs."""
        return (scores - scores[1].mean()) / (scores[1].std() + 1e-6)

    def above_neighbours(self, scores: Floats) -> Floats:
        """Less the mean of each document's nearest few, because some documents resemble everything."""
        scores = scores[0][self.found]
        nearest = self._workers.map(
            lambda side: np.bincount(side, scores * (ranks_within(side, scores) < _NEIGHBOURS))[side],
            (self.sources, self.targets),
        )
        return scores - sum(nearest) / (2 * _NEIGHBOURS)

    def surest(self, scores: Floats) -> tuple[Ints, Ints]:
        chosen = choose(self.sources, self.targets, self.above_neighbours(scores))
        chosen = chosen[: min(round(_SURE_SHARE * self._count), _MOST_SURE)]
        return self.sources[chosen], self.targets[chosen]
