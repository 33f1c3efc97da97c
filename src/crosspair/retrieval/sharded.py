"""An inverted index in shards, each built alone and searched alone."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Sparse
from crosspair.retrieval.top_k import Hits, InvertedIndex, best_first
from crosspair.workers import Workers, slices

SHARD_DOCUMENTS = 1 << 17  # a shard's running sums fit the processor's second cache


def _kept(matrix: Sparse, workers: Workers) -> Sparse:
    return Sparse(workers.keep(matrix.bounds), workers.keep(matrix.columns), workers.keep(matrix.weights))


class ShardedIndex:
    """`weights` gives some documents × terms."""

    def __init__(self, weights: Callable[[slice], csr_array], document_count: int, workers: Workers) -> None:
        shards = -(-document_count // SHARD_DOCUMENTS)
        self._parts = slices(document_count, -(-document_count // shards))
        built = workers.spread(lambda part: InvertedIndex(weights(part)), self._parts, "Indexing")
        self._shards = [InvertedIndex.of(_kept(shard.rows, workers), _kept(shard.postings, workers)) for shard in built]

    def top_k(self, queries: csr_array, k: int, budget: int, ranges: Ints) -> Hits:
        """As `InvertedIndex.top_k`. The shards that a query's range reaches share its budget, and twice its `k`."""
        asked = Sparse.of(queries)
        pools: list[tuple[Ints, Floats]] = []
        for part, shard in zip(self._parts, self._shards, strict=True):
            limits = ranges.clip(part.start, part.stop) - part.start
            share = (np.diff(limits) / np.maximum(np.diff(ranges), 1)).max(initial=0)
            if share or not pools:
                documents, scores = shard.pool(asked, min(k, round(2 * k * share) + 1), round(budget * share), limits)
                pools.append((documents + part.start, scores))
        documents, scores = best_first(*map(np.hstack, zip(*pools, strict=True)))
        found = scores > 0
        found[:, k:] = False
        return Hits(np.nonzero(found)[0], documents[found], scores[found])
