"""An inverted index in shards, each built alone and searched alone."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Sparse
from crosspair.retrieval.top_k import Hits, InvertedIndex, Sizes, pool_across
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

    def top_k(self, queries: csr_array, k: int, budget: int, ranges: Ints, sizes: Sizes) -> Hits:
        """As `InvertedIndex.top_k`."""
        shards = {part.start: shard for part, shard in zip(self._parts, self._shards, strict=True)}
        return Hits.of_pool(*pool_across(shards, Sparse.of(queries), k, budget, ranges, sizes=sizes))
