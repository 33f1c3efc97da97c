"""The best few documents for each query, through an inverted index and within a budget of postings."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints, Sparse, bounds_of
from crosspair.jit import kernel

_PRIORITY_LEVELS = 256
_LEVELS_PER_E = 8
_SLIGHT = 0.05  # a term with less than this share of its query's highest weight is left to the rescoring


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


class Common(NamedTuple):
    """The commonest terms' weights in every document, in 255ths, for the terms that a budget leaves unvisited."""

    rows: Ints  # each term's row of `weights`, or -1
    weights: NDArray[np.uint8]


class Sizes(NamedTuple):
    """Picks documents by score over `1 + strictness × gap²`, where the gap is from the size that a query expects."""

    documents: Floats
    expected: Floats
    strictness: float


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
        _complete(queries, self.rows, first, np.zeros(self.term_count, np.float32), documents, scores)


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
            _locate(queries, shard.postings, limits, shard.document_count, starts, stops)
            lengths += stops - starts
            reached.append((first, shard, starts, stops))
    k, visited = min(k, total), np.empty(len(lengths), np.bool_)
    _plan(queries, lengths, budget, k, np.empty(_PRIORITY_LEVELS, np.int64), visited)

    documents, scores = np.zeros((count, k), np.int32), np.zeros((count, k), np.float32)
    for first, shard, starts, stops in reached:
        sums, met = np.zeros(shard.document_count, np.float32), np.empty(shard.document_count + 1, np.int32)
        _scan(queries, shard.postings, starts, stops, visited, common, sizes, first, sums, met, documents, scores)
    for first, shard, *_ in reached:
        shard.rescore(queries, documents, scores, first)
    return documents, scores


def dot_products(queries: csr_array, documents: csr_array, chosen: Ints) -> Floats:
    """Each query's product with the documents in its row of `chosen`."""
    products, dense = np.ones(chosen.shape, np.float32), np.zeros(queries.shape[1], np.float32)
    _complete(Sparse.of(queries), Sparse.of(documents), 0, dense, chosen, products)
    return products


def best_first(documents: Ints, scores: Floats) -> tuple[Ints, Floats]:
    """Both matrices, with each row in order of score."""
    order = np.argsort(-scores, axis=1, kind="stable")
    order += np.arange(len(order))[:, None] * order.shape[1]
    return documents.take(order), scores.take(order)


@kernel
def _first_from(documents: Ints, low: int, high: int, document: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if documents[middle] < document:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def _locate(queries: Sparse, postings: Sparse, ranges: Ints, document_count: int, starts: Ints, stops: Ints) -> None:
    """Where each term of each query has the postings of the query's range."""
    for query in range(len(ranges)):
        low, high = ranges[query, 0], ranges[query, 1]
        for at in range(np.uint64(queries.bounds[query]), np.uint64(queries.bounds[query + 1])):
            term = np.uint64(queries.columns[at])
            start, stop = postings.bounds[term], postings.bounds[term + np.uint64(1)]
            if high - low < document_count:
                start = _first_from(postings.columns, start, stop, low) if high > low else stop
                stop = _first_from(postings.columns, start, stop, high)
            starts[at], stops[at] = start, stop


@kernel
def _plan(queries: Sparse, lengths: Ints, budget: int, k: int, loads: Ints, visited: Flags) -> None:
    """Terms go by weight over the root of their posting length. Coarse levels of that spare a sort."""
    for query in range(len(queries.bounds) - 1):
        first, stop = np.uint64(queries.bounds[query]), np.uint64(queries.bounds[query + 1])
        for level in range(_PRIORITY_LEVELS):
            loads[level] = 0
        for at in range(first, stop):
            weight = queries.weights[at]
            priority = np.log(max(weight * weight / (lengths[at] + 1), 1e-30)) * _LEVELS_PER_E / 2
            level = min(max(int(_PRIORITY_LEVELS // 4 - priority), 0), _PRIORITY_LEVELS - 1)
            loads[level] += lengths[at]
            lengths[at] = level
        last_level = spent = 0
        while last_level < _PRIORITY_LEVELS and (spent + loads[last_level] <= budget or spent < k):
            spent += loads[last_level]
            last_level += 1
        for at in range(first, stop):
            visited[at] = lengths[at] < last_level


@kernel
def _scan(
    queries: Sparse,
    postings: Sparse,
    starts: Ints,
    stops: Ints,
    visited: Flags,
    common: Common,
    sizes: Sizes,
    first_document: int,
    sums: Floats,
    met: Ints,
    documents: Ints,
    scores: Floats,
) -> None:
    k = documents.shape[1]
    for query in range(len(documents)):
        first, stop = queries.bounds[query], queries.bounds[query + 1]
        met_count = 0
        for at in range(first, stop):
            weight = queries.weights[at]
            if visited[at] and weight > 0:
                for posting in range(np.uint64(starts[at]), np.uint64(stops[at])):
                    document = np.uint32(postings.columns[posting])
                    met[np.uint64(met_count)] = document
                    met_count += sums[document] == 0
                    sums[document] += weight * postings.weights[posting] + np.float32(1e-30)

        if len(common.rows):
            heaviest = np.float32(0)
            for at in range(first, stop):
                heaviest = max(heaviest, queries.weights[at])
            for at in range(first, stop):
                row = common.rows[queries.columns[at]]
                if not visited[at] and row >= 0 and queries.weights[at] > _SLIGHT * heaviest:
                    weight, weights = queries.weights[at] * np.float32(1 / 255), common.weights[row]
                    for place in range(np.uint64(met_count)):
                        document = np.uint32(met[place])
                        sums[document] += weight * np.float32(weights[document])

        # The query's row is a min-heap, which starts full of zeros.
        for at in range(met_count):
            document = np.uint32(met[at])
            score, sums[document] = sums[document], 0
            if score <= scores[query, 0]:
                continue
            if sizes.strictness:
                gap = sizes.documents[np.uint64(first_document + document)] - sizes.expected[query]
                score /= np.float32(1) + np.float32(sizes.strictness) * gap * gap
            if score > scores[query, 0]:
                hole, child = 0, 1
                while child < k:
                    child += child + 1 < k and scores[query, child + 1] < scores[query, child]
                    if scores[query, child] >= score:
                        break
                    scores[query, hole], documents[query, hole] = scores[query, child], documents[query, child]
                    hole, child = child, 2 * child + 1
                scores[query, hole], documents[query, hole] = score, first_document + document


@kernel
def _complete(queries: Sparse, rows: Sparse, first: int, dense: Floats, documents: Ints, scores: Floats) -> None:
    """Replace each partial score with the whole dot product."""
    for query in range(len(documents)):
        for at in range(queries.bounds[query], queries.bounds[query + 1]):
            dense[queries.columns[at]] = queries.weights[at]
        for place in range(documents.shape[1]):
            document, total = documents[query, place] - first, np.float32(0)
            if scores[query, place] > 0 and 0 <= document < len(rows.bounds) - 1:
                for entry in range(np.uint64(rows.bounds[document]), np.uint64(rows.bounds[document + 1])):
                    total += dense[np.uint32(rows.columns[entry])] * rows.weights[entry]
                scores[query, place] = total
        for at in range(queries.bounds[query], queries.bounds[query + 1]):
            dense[queries.columns[at]] = 0
