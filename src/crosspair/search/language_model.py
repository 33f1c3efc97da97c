"""Query likelihood with Jelinek-Mercer smoothing, where a word's count is that of its translations."""

import numpy as np
from scipy.sparse import csr_array

from crosspair.retrieval.latent import best_in_rows
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.weighting import half_saturation, scaled_rows
from crosspair.search.translation import Query
from crosspair.workers import Workers, slices

DOCUMENT_SHARE = 0.5  # λ
_BLOCK_QUERIES = 32


def rank_by_likelihood(query: Query, index: SavedIndex, top: int, workers: Workers) -> Hits:
    """Scores are Σ log(1 + λ P(word | document) / ((1 − λ) P(word | collection))), over every document."""
    shares = np.bincount(index.term_of_word, index.word_counts) / index.word_counts.sum()
    odds = DOCUMENT_SHARE / (1 - DOCUMENT_SHARE)
    senses = scaled_rows(query.senses, odds / np.maximum(query.senses @ shares, 1e-30))
    # A word counts as far as it is likely to have been translated at all.
    weights = csr_array(query.weights * np.minimum(query.senses.sum(1), 1))
    terms = np.unique(senses.indices)
    senses = senses[:, terms]

    def in_shard(shard: int) -> Hits:
        lengths = index.lengths[index.firsts[shard] : index.firsts[shard + 1]]
        rates = index.inverted[shard].postings.matrix(len(lengths))[terms]
        counts = rates.data / (1 - rates.data) * half_saturation(lengths, float(index.lengths.mean()))[rates.indices]
        rates.data = (counts.round() / lengths[rates.indices]).astype(np.float32)

        def block(part: slice) -> Hits:
            used = np.unique(weights[part].indices)
            hits = best_in_rows((weights[part][:, used] @ (senses[used] @ rates).log1p()).toarray(), top, 1e-30)
            return hits._replace(queries=hits.queries + part.start)

        return Hits.join(workers.map(block, slices(weights.shape[0], _BLOCK_QUERIES), "Searching"))

    return index.merged(list(map(in_shard, range(len(index.shards)))), top)
