"""The best few documents for each query, through an inverted index and within a budget of postings."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints, Sparse, bounds_of
from crosspair.retrieval.postings import PRIORITY_LEVELS, Common, Sizes, complete, locate, plan, scan


class Hits(NamedTuple):
    """Parallel arrays, ordered by query and then best first."""

    queries: Ints
    documents: Ints
    scores: Floats

    @staticmethod
    def join(parts: Iterable["Hits"]) -> "Hits":
        return Hits(*map(np.concatenate, zip(*parts, strict=True)))

    @staticmethod
    def of_pool(documents: Ints, scores: Floats) -> "Hits":
        documents, scores = best_first(documents, scores)
        found = scores > 0
        return Hits(np.nonzero(found)[0], documents[found], scores[found])

    def take(self, places: Ints | Flags) -> "Hits":
        return Hits(self.queries[places], self.documents[places], self.scores[places])

    def ranks(self) -> Ints:
        """Each hit's place among its query's, from 0."""
        return np.arange(len(self.queries)) - bounds_of(np.bincount(self.queries))[self.queries]

    def best(self, k: int) -> "Hits":
        """Each query's `k` best, from hits in any order. Ties go to the earlier document."""
        ordered = self.take(np.lexsort((self.documents, -self.scores, self.queries)))
        return ordered.take(ordered.ranks() < k)


class InvertedIndex:
    """A documents × terms matrix of positive weights, readable by document and by term."""

    def __init__(self, weights: csr_array) -> None:
        self.document_count, self.term_count = weights.shape
        self.rows = Sparse.of(weights)
        self.postings = Sparse.of(weights.T.tocsr())

    @classmethod
    def of(cls, rows: Sparse, postings: Sparse) -> "InvertedIndex":
        """An index over the arrays of another, such as saved ones, which are not copied."""
        index = cls.__new__(cls)
        index.document_count, index.term_count = len(rows.bounds) - 1, len(postings.bounds) - 1
        index.rows, index.postings = rows, postings
        return index

    def top_k(self, queries: csr_array, k: int, budget: int, ranges: Ints | None = None) -> Hits:
        """The `k` documents with the highest dot product with each query, of those that share a term with it.

        Only a query's most telling terms, about `budget` postings' worth, pick the documents; the scores are exact.
        `ranges` limits each query to the documents `start:stop`.
        """
        return Hits.of_pool(*self.pool(Sparse.of(queries), k, budget, ranges))

    def pool(
        self, queries: Sparse, k: int, budget: int, ranges: Ints | None = None, common: Common | None = None
    ) -> tuple[Ints, Floats]:
        """The documents and scores of `top_k` as a row for each query, in no order. Empty places score 0."""
        return pool_across({0: self}, queries, k, budget, ranges, common)

    def common(self, count: int) -> Common:
        """A table of the `count` commonest terms, for weights up to 1."""
        terms = np.argsort(-np.diff(self.postings.bounds), kind="stable")[:count]
        common = Common(np.full(self.term_count, -1, np.int32), np.zeros((len(terms), self.document_count), np.uint8))
        for row, term in enumerate(terms):
            entries = slice(*self.postings.bounds[term : term + 2])
            common.rows[term] = row
            common.weights[row, self.postings.columns[entries]] = np.round(255 * self.postings.weights[entries])
        return common

    def rescore(self, queries: Sparse, documents: Ints, scores: Floats, first: int = 0) -> None:
        """Replace the positive scores of its own documents, which start at `first`, with whole dot products."""
        complete(queries, self.rows, first, np.zeros(self.term_count, np.float32), documents, scores)


def pool_across(
    shards: Mapping[int, InvertedIndex],
    queries: Sparse,
    k: int,
    budget: int,
    ranges: Ints | None = None,
    common: Common | None = None,
    sizes: Sizes | None = None,
) -> tuple[Ints, Floats]:
    """As `InvertedIndex.pool`, over shards given by their first documents. How they are cut changes no score."""
    count, total = len(queries.bounds) - 1, sum(shard.document_count for shard in shards.values())
    ranges = np.tile([0, total], (count, 1)) if ranges is None else ranges.astype(np.int64)
    common = common or Common(np.empty(0, np.int32), np.empty((0, 0), np.uint8))
    sizes = sizes or Sizes(np.empty(0, np.float32), np.empty(0, np.float32), 0.0)
    reached, lengths = [], np.zeros(len(queries.columns), np.int64)
    for first, shard in shards.items():
        limits = (ranges - first).clip(0, shard.document_count)
        if np.diff(limits).any():
            starts, stops = np.empty((2, len(lengths)), np.int64)
            locate(queries, shard.postings, limits, shard.document_count, starts, stops)
            lengths += stops - starts
            reached.append((first, shard, starts, stops))
    k, visited = min(k, total), np.empty(len(lengths), np.bool_)
    plan(queries, lengths, budget, k, np.empty(PRIORITY_LEVELS, np.int64), visited)

    documents, scores = np.zeros((count, k), np.int32), np.zeros((count, k), np.float32)
    for first, shard, starts, stops in reached:
        sums, met = np.zeros(shard.document_count, np.float32), np.empty(shard.document_count + 1, np.int32)
        scan(queries, shard.postings, starts, stops, visited, common, sizes, first, sums, met, documents, scores)
    for first, shard, *_ in reached:
        shard.rescore(queries, documents, scores, first)
    return documents, scores


def dot_products(queries: csr_array, documents: csr_array, chosen: Ints) -> Floats:
    """Each query's product with the documents in its row of `chosen`."""
    products, dense = np.ones(chosen.shape, np.float32), np.zeros(queries.shape[1], np.float32)
    complete(Sparse.of(queries), Sparse.of(documents), 0, dense, chosen, products)
    return products


def best_first(documents: Ints, scores: Floats) -> tuple[Ints, Floats]:
    """Both matrices, with each row in order of score."""
    order = np.argsort(-scores, axis=1, kind="stable")
    order += np.arange(len(order))[:, None] * order.shape[1]
    return documents.take(order), scores.take(order)
