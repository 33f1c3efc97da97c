"""A measure of likeness between two lists, with each item's nearest items on the other side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import best_of
from crosspair.lexicon.nearest import nearest_both_ways
from crosspair.lexicon.vectors import paired_products, unit_rows
from crosspair.terms.similarity import Pairs, best_rows, sparse_products, united
from crosspair.workers import Workers

_CROWD = 8
_CENTRING_DOUBT = 10  # rows; a short list's mean says more about its few items than about its language


@dataclass(frozen=True, slots=True)
class Neighbours:
    """`best` and `crowd` hold an array per side: the nearest item's cosine, and the mean of the next few."""

    cosines: Callable[[Ints, Ints], Floats]
    pairs: Pairs
    best: list[Floats]
    crowd: list[Floats]

    @staticmethod
    def dense(left: Floats, right: Floats, count: int) -> "Neighbours":
        left, right = _centred(left), _centred(right)
        hits = []
        for nearest in nearest_both_ways(left, right, _CROWD):
            asked, places = np.nonzero(nearest.cosines > 0)
            hits.append((asked, nearest.numbers[asked, places], nearest.cosines[asked, places]))
        return _from_hits(partial(paired_products, left, right), hits, (len(left), len(right)), count)

    @staticmethod
    def sparse(left: csr_array, right: csr_array, count: int, workers: Workers) -> "Neighbours":
        hits = [best_rows(left, right, _CROWD, workers), best_rows(right, left, _CROWD, workers)]
        sizes = left.shape[0], right.shape[0]
        return _from_hits(partial(sparse_products, left, right), hits, sizes, count)

    @staticmethod
    def absent(left_count: int, right_count: int) -> "Neighbours":
        nothing = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.float32)
        return _from_hits(lambda rows, _: np.zeros(len(rows), np.float32), [nothing] * 2, (left_count, right_count), 0)


def _centred(rows: Floats) -> Floats:
    """Unit length again. A row of zeros stands for an unknown word, and stays so."""
    centred = rows - rows.sum(0) / (len(rows) + _CENTRING_DOUBT)
    centred[~rows.any(1)] = 0
    return unit_rows(centred).astype(np.float32)


def _from_hits(
    measure: Callable[[Ints, Ints], Floats], hits: list[tuple[Ints, Ints, Floats]], sizes: tuple[int, int], count: int
) -> Neighbours:
    near, best, crowd = [], [], []
    for (asked, found, scores), size in zip(hits, sizes, strict=True):
        ranks = np.arange(len(asked)) - np.searchsorted(asked, asked)
        near.append((asked[ranks < count], found[ranks < count]))
        best.append(best_of(asked, scores, size))
        crowd.append((np.bincount(asked, scores * (ranks > 0), size) / (_CROWD - 1)).astype(np.float32))
    return Neighbours(measure, united([near[0], near[1][::-1]]), best, crowd)
