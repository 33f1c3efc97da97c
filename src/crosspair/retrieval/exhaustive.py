"""The exactly best documents for each query, for methods that must not skip a posting."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Sparse
from crosspair.jit import kernel
from crosspair.retrieval.top_k import Hits
from crosspair.workers import Workers, slices

_BLOCK_DOCUMENTS = 4096  # their sums stay in the processor's nearest cache
_QUERIES_PER_STEP = 2000


def best_of_all(
    queries: csr_array,
    weights: Callable[[slice], csr_array],
    document_count: int,
    k: int,
    ranges: Ints,
    workers: Workers,
    *,
    jaccard: bool = False,
) -> Hits:
    """The `k` documents with the highest sum of weights over each query's terms. Ties go to the earlier document.

    `weights` gives some documents × terms, so that all of them are never held at once. With `jaccard`, each sum is
    divided by the number of terms in the query or the document.
    """
    asked, k = Sparse.of(queries), min(k, document_count)
    documents, scores = np.zeros((queries.shape[0], k), np.int32), np.zeros((queries.shape[0], k), np.float32)

    def search(postings: Sparse, sizes: Floats, first: int, part: slice) -> None:
        sums, limits = np.zeros(len(sizes), np.float32), (ranges[part] - first).clip(0, len(sizes))
        _improve(asked, part.start, postings, sizes, jaccard, first, limits, sums, documents[part], scores[part])

    blocks = slices(document_count, _BLOCK_DOCUMENTS)
    for done, block in enumerate(blocks, 1):
        rows = weights(block)
        in_block = partial(search, Sparse.of(rows.T.tocsr()), np.diff(rows.indptr).astype(np.float32), block.start)
        workers.map(in_block, slices(queries.shape[0], _QUERIES_PER_STEP))
        workers.report("Searching", done, len(blocks))
    found = scores > 0
    return Hits(np.nonzero(found)[0], documents[found], scores[found])


@kernel
def _improve(
    queries: Sparse,
    first_query: int,
    postings: Sparse,
    sizes: Floats,
    jaccard: bool,
    first_document: int,
    ranges: Ints,
    sums: Floats,
    documents: Ints,
    scores: Floats,
) -> None:
    last = scores.shape[1] - 1
    for query in range(len(ranges)):
        if ranges[query, 0] == ranges[query, 1]:
            continue
        start, stop = queries.bounds[first_query + query], queries.bounds[first_query + query + 1]
        for at in range(start, stop):
            term = queries.columns[at]
            for posting in range(np.uint64(postings.bounds[term]), np.uint64(postings.bounds[term + 1])):
                sums[np.uint32(postings.columns[posting])] += postings.weights[posting]
        if jaccard:
            for document in range(len(sums)):
                sums[document] /= max(np.float32(stop - start) + sizes[document] - sums[document], np.float32(1))
        floor = scores[query, last]
        for document in range(np.uint64(ranges[query, 0]), np.uint64(ranges[query, 1])):
            if sums[document] > floor:
                place = last
                while place and scores[query, place - 1] < sums[document]:
                    scores[query, place], documents[query, place] = (
                        scores[query, place - 1],
                        documents[query, place - 1],
                    )
                    place -= 1
                scores[query, place], documents[query, place] = sums[document], first_document + np.int64(document)
                floor = scores[query, last]
        for document in range(len(sums)):
            sums[document] = 0
