"""The default ranking: BM25, or a likelihood for translated queries, refined by sentences and by the best hit."""

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Arrays, Flags, Floats, Ints, Ragged, Sparse, bounds_of, spans
from crosspair.jit import kernel
from crosspair.retrieval.postings import Common
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits, best_first
from crosspair.retrieval.weighting import inverse_roots, squared_lengths
from crosspair.search.likelihood import Senses, rescore
from crosspair.search.translation import Query
from crosspair.text.split import Sentences
from crosspair.workers import Workers, slices

SPARE_HITS = 4
TRANSLATED_POOL = 50  # the documents whose likelihood is worked out
COMMON_TERMS = 256
# The postings that pick a query's documents in one shard. A translated query has about ten times the terms.
LEAST_BUDGET, BUDGET_PER_DOCUMENT, BUDGET_PER_HIT, TRANSLATED_BUDGET = 1000, 0.015, 100, 12
SENTENCE_HITS, SENTENCE_WEIGHT = 5, 0.25
MOST_PULL = 0.9

_BLOCK_HITS = 16_384


def ranking_arrays(index: SavedIndex, shard: int) -> Arrays:
    """The distinct terms of each sentence, and the factor that gives each document's weights a length of 1."""
    text = index.shards[shard]
    sentences = Sentences(text["sentences_bounds"], text["sentence_starts"], text["sentence_ends"])
    tokens = Ragged(sentences.token_bounds(Ragged(text["tokens_bounds"], text["starts"])), text["tokens"])
    terms = Sparse.of(term_counts(tokens, index.term_of_word, len(index.terms)))
    rows = index.inverted[shard].rows
    weights = rows.weights * index.rarity(index.document_frequencies)[rows.columns]
    scales = inverse_roots(squared_lengths(rows._replace(weights=weights).matrix(len(index.terms))))
    common = index.inverted[shard].common(COMMON_TERMS)
    return {"terms_bounds": terms.bounds, "terms": terms.columns, "scales": scales, **common._asdict()}


def term_weights(query: Query, index: SavedIndex) -> csr_array:
    """A queries × terms matrix, whose product with a document's saturated frequencies is its score."""
    # The evidence in an unlikely translation shrinks more slowly than its probability.
    weights = _like(query.senses, np.sqrt(query.senses.data) * _rarities(query.senses, index))
    return csr_array(query.weights @ weights).sorted_indices()


def _rarities(senses: csr_array, index: SavedIndex) -> Floats:
    frequencies = index.document_frequencies[senses.indices]
    owners = np.repeat(np.arange(senses.shape[0]), np.diff(senses.indptr))
    # A word is about as common as its translations, so a common word's rare translation says less than it seems to.
    expected = np.bincount(owners, senses.data * frequencies)[owners] / np.bincount(owners, senses.data)[owners]
    return (index.rarity(frequencies) + index.rarity(np.maximum(frequencies, expected))) / 2


def _like(matrix: csr_array, values: Floats) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


class Ranker:
    def __init__(self, index: SavedIndex) -> None:
        self._index = index
        self._parts = [index.folder.parts[f"ranking {shard}"] for shard in range(len(index.shards))]
        self._scales = np.concatenate([part["scales"] for part in self._parts])
        self._squared_rarity = np.square(index.rarity(index.document_frequencies))
        self._shards = list(zip(index.firsts[:-1].tolist(), index.inverted, strict=True))

    def rank(self, query: Query, weights: csr_array, top: int, workers: Workers) -> Hits:
        """`weights` are the query's `term_weights`."""
        size = max(_BLOCK_HITS // (top + SPARE_HITS), 1)
        groups = np.flatnonzero(~query.foreign), np.flatnonzero(query.foreign)
        blocks = [rows[part] for rows in groups if len(rows) for part in slices(len(rows), size)]
        if query.foreign.any():
            odds = _like(query.senses, query.senses.data * np.exp(_rarities(query.senses, self._index)))

        def block(rows: Ints) -> Hits:
            senses = Senses.of(query.weights[rows], odds) if query.foreign[rows[0]] else None
            documents, scores = self._pulled(*self._pool(Sparse.of(weights[rows]), senses, top + SPARE_HITS))
            scores[:, top:] = 0
            found = scores > 0
            return Hits(np.repeat(rows, found.sum(1)), documents[found], scores[found])

        hits = Hits.join(workers.map(block, blocks, "Searching"))
        return hits.take(np.argsort(hits.queries, kind="stable"))

    def _pool(self, queries: Sparse, senses: Senses | None, k: int) -> tuple[Ints, Floats]:
        """The `k` best documents of each query. Only translated ones have senses."""
        depth, factor = (k, 1) if senses is None else (max(k, TRANSLATED_POOL), TRANSLATED_BUDGET)
        pools = []
        for (first, shard), part in zip(self._shards, self._parts, strict=True):
            budget = max(LEAST_BUDGET, int(BUDGET_PER_DOCUMENT * shard.document_count)) + BUDGET_PER_HIT * k
            common = Common(part["rows"], part["weights"])
            documents, scores = shard.pool(queries, depth, factor * budget, common=common)
            pools.append((documents + first, scores))
        documents, scores = _best(*(np.hstack(arrays) for arrays in zip(*pools, strict=True)), k=depth)
        term_count = len(self._squared_rarity)
        for (first, shard), text, part in zip(self._shards, self._index.shards, self._parts, strict=True):
            sentences = text["sentences_bounds"], Ragged(part["terms_bounds"], part["terms"])
            if senses is None:
                _add_best_sentences(queries, *sentences, first, np.zeros(term_count, np.float32), documents, scores)
            else:
                rescore(senses, shard.rows, *sentences, term_count, first, documents, scores)
        return (documents, scores) if senses is None else _best(documents, scores, k=k)

    def _pulled(self, documents: Ints, scores: Floats) -> tuple[Ints, Floats]:
        """Documents that are like the best hit move part of the way towards its score, and so never pass it."""
        places = np.arange(len(scores)), scores.argmax(1)
        likeness = self._likeness(documents[places], documents, scores > 0)
        return best_first(documents, scores + np.minimum(likeness, MOST_PULL) * (scores[places][:, None] - scores))

    def _likeness(self, leaders: Ints, documents: Ints, wanted: Flags) -> Floats:
        """The tf-idf cosine of each row's leader with the row's documents."""
        asked = self._rows(leaders)
        asked.weights[:] *= self._squared_rarity[asked.columns]
        products = wanted.astype(np.float32)
        for first, shard in self._shards:
            shard.rescore(asked, documents, products, first)
        return products * self._scales[documents] * self._scales[leaders][:, None]

    def _rows(self, documents: Ints) -> Sparse:
        lengths = np.zeros(len(documents), np.int64)
        found = []
        for first, shard in self._shards:
            here = np.flatnonzero((documents >= first) & (documents < first + shard.document_count))
            starts = shard.rows.bounds[documents[here] - first]
            lengths[here] = shard.rows.bounds[documents[here] - first + 1] - starts
            found.append((here, spans(starts, lengths[here]), shard.rows))
        rows = Sparse(bounds_of(lengths), np.empty(lengths.sum(), np.int32), np.empty(lengths.sum(), np.float32))
        for here, entries, saved in found:
            places = spans(rows.bounds[here], lengths[here]) if len(found) > 1 else slice(None)
            rows.columns[places], rows.weights[places] = saved.columns[entries], saved.weights[entries]
        return rows


def _best(documents: Ints, scores: Floats, *, k: int) -> tuple[Ints, Floats]:
    documents, scores = best_first(documents, scores)
    return np.ascontiguousarray(documents[:, :k]), np.ascontiguousarray(scores[:, :k])


@kernel
def _add_best_sentences(
    queries: Sparse,
    sentences: Ints,
    terms: Ragged,
    first: int,
    weights: Floats,
    documents: Ints,
    scores: Floats,
) -> None:
    """Give each query's first hits a bonus for the weight that stands together in one sentence."""
    for query in range(len(documents)):
        for at in range(queries.bounds[query], queries.bounds[query + 1]):
            weights[queries.columns[at]] = queries.weights[at]
        for place in range(min(SENTENCE_HITS, documents.shape[1])):
            document, best = documents[query, place] - first, np.float32(0)
            if scores[query, place] > 0 and 0 <= document < len(sentences) - 1:
                for sentence in range(sentences[document], sentences[document + 1]):
                    total = np.float32(0)
                    for entry in range(np.uint64(terms.bounds[sentence]), np.uint64(terms.bounds[sentence + 1])):
                        total += weights[np.uint32(terms.values[entry])]
                    best = max(best, total)
                scores[query, place] += SENTENCE_WEIGHT * best
        for at in range(queries.bounds[query], queries.bounds[query + 1]):
            weights[queries.columns[at]] = 0
