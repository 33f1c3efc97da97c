"""The kernels of `top_k`, in the order that they run: locate postings, plan, scan, and complete the scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Flags, Floats, Ints, Sparse
from crosspair.jit import kernel

PRIORITY_LEVELS = 256
_LEVELS_PER_E = 8
_SLIGHT = 0.05  # a term with less than this share of its query's highest weight is left to the rescoring


class Common(NamedTuple):
    """The commonest terms' weights in every document, in 255ths, for the terms that a budget leaves unvisited."""

    rows: Ints  # each term's row of `weights`, or -1
    weights: NDArray[np.uint8]


class Sizes(NamedTuple):
    """Picks documents by score over `1 + strictness × gap²`, where the gap is from the size that a query expects."""

    documents: Floats
    expected: Floats
    strictness: float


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
def locate(queries: Sparse, postings: Sparse, ranges: Ints, document_count: int, starts: Ints, stops: Ints) -> None:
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
def plan(queries: Sparse, lengths: Ints, budget: int, k: int, loads: Ints, visited: Flags) -> None:
    """Terms go by weight over the root of their posting length. Coarse levels of that spare a sort.

    The levels overwrite `lengths`.
    """
    for query in range(len(queries.bounds) - 1):
        first, stop = np.uint64(queries.bounds[query]), np.uint64(queries.bounds[query + 1])
        for level in range(PRIORITY_LEVELS):
            loads[level] = 0
        for at in range(first, stop):
            weight = queries.weights[at]
            priority = np.log(max(weight * weight / (lengths[at] + 1), 1e-30)) * _LEVELS_PER_E / 2
            level = min(max(int(PRIORITY_LEVELS // 4 - priority), 0), PRIORITY_LEVELS - 1)
            loads[level] += lengths[at]
            lengths[at] = level
        last_level = spent = 0
        while last_level < PRIORITY_LEVELS and (spent + loads[last_level] <= budget or spent < k):
            spent += loads[last_level]
            last_level += 1
        for at in range(first, stop):
            visited[at] = lengths[at] < last_level


@kernel
def scan(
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
def complete(queries: Sparse, rows: Sparse, first: int, dense: Floats, documents: Ints, scores: Floats) -> None:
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
