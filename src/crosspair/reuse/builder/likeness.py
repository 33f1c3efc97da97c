"""Which texts of one language are alike, by their words or by whole sentences."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Ints, Ragged
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits, InvertedIndex
from crosspair.retrieval.weighting import rarity, unit_length
from crosspair.workers import Workers, slices

BUDGET = 3000  # postings for each query
POOL = 8  # candidates that get an exact score
_QUERIES_PER_STEP = 4000


class WordIndex:
    """Ranks texts by the cosine of tf-idf weights. Under Okapi's, a few wordy pages are the best match of most."""

    def __init__(self, counts: csr_array) -> None:
        self.counts = counts
        self._rarity = rarity(np.bincount(counts.indices, minlength=counts.shape[1]), counts.shape[0])
        self._index = InvertedIndex(self._weighted(counts))

    def _weighted(self, counts: csr_array) -> csr_array:
        weights = np.log1p(counts.data) * self._rarity[counts.indices]
        matrix = csr_array((weights, counts.indices, counts.indptr), counts.shape)
        return unit_length(matrix)

    def nearest(self, queries: csr_array, k: int, workers: Workers, stage: str = "") -> Hits:
        """Each query's `k` best texts. Queries are counts of the same terms."""

        def search(rows: slice) -> Hits:
            hits = self._index.top_k(self._weighted(queries[rows]), max(k, POOL), BUDGET)
            return hits._replace(queries=hits.queries + rows.start).take(hits.ranks() < k)

        return Hits.join(workers.map(search, slices(queries.shape[0], _QUERIES_PER_STEP), stage))


def counts_of(tokens: Ragged, words: int) -> csr_array:
    return term_counts(tokens, np.arange(words), words)


def fingerprints(tokens: Ragged, words: Sequence[str]) -> Ints:
    """A number for each row that rows of the same words share, in any vocabulary."""
    digests = np.frombuffer(b"".join(blake2b(word.encode(), digest_size=8).digest() for word in words), np.int64)
    sums = np.zeros(len(tokens.values) + 1, np.int64)
    np.cumsum(digests[tokens.values], out=sums[1:])
    return np.diff(sums[tokens.bounds])
