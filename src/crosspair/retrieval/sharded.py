"""An inverted index in shards, each built alone and searched alone."""

from collections.abc import Callable

from scipy.sparse import csr_array

from crosspair.arrays import Ints, Sparse
from crosspair.retrieval.postings import Sizes
from crosspair.retrieval.top_k import Hits, InvertedIndex, pool_across
from crosspair.workers import Workers, slices

SHARD_DOCUMENTS = 1 << 17  # a shard's running sums fit the processor's second cache


class ShardedIndex:
    """`weights` gives some documents × terms."""

    def __init__(self, weights: Callable[[slice], csr_array], document_count: int, workers: Workers) -> None:
        shards = -(-document_count // SHARD_DOCUMENTS)
        parts = slices(document_count, -(-document_count // shards))
        built = list(workers.spread(lambda part: InvertedIndex(weights(part)), parts, "Indexing"))
        self._shards = {part.start: shard for part, shard in zip(parts, built, strict=True)}

    def top_k(self, queries: csr_array, k: int, budget: int, ranges: Ints, sizes: Sizes) -> Hits:
        """As `InvertedIndex.top_k`. Only the shards that the ranges reach are read."""
        return Hits.of_pool(*pool_across(self._shards, Sparse.of(queries), k, budget, ranges, sizes=sizes))
