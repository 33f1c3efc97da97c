"""The array shapes that pass between layers and into kernels."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from crosspair.jit import kernel

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Arrays = Mapping[str, NDArray[Any]]


def bounds_of(lengths: ArrayLike) -> Ints:
    """Where rows of these lengths start, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spans(starts: Ints, lengths: Ints) -> Ints:
    """Every index of the ranges `start, ..., start + length - 1`, joined."""
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def runs_of(sizes: Ints, most: int) -> list[slice]:
    """Cut items into consecutive runs of nearly equal size, about `most` at the most. There is always a run."""
    bounds = bounds_of(sizes)
    count = -(-bounds[-1] // most)
    firsts = np.flatnonzero(np.diff(bounds[:-1] * count // (bounds[-1] + 1))) + 1
    return [slice(start, stop) for start, stop in pairwise([0, *firsts.tolist(), len(sizes)])]


class Ragged(NamedTuple):
    """Rows of unequal length: row `i` is `values[bounds[i]:bounds[i + 1]]`. Bounds are int64, values int32."""

    bounds: Ints
    values: Ints

    @staticmethod
    def join(parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([np.empty(0, np.int64), *(part.lengths for part in parts)])
        return Ragged(bounds_of(lengths), np.concatenate([np.empty(0, np.int32), *(part.values for part in parts)]))

    @property
    def rows(self) -> int:
        return len(self.bounds) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def row(self, index: int) -> Ints:
        return self.values[self.bounds[index] : self.bounds[index + 1]]

    def owners(self) -> Ints:
        """The row that each value is in."""
        return np.repeat(np.arange(self.rows, dtype=np.int32), self.lengths)

    def take(self, rows: Ints) -> "Ragged":
        starts = self.bounds[:-1][rows]
        bounds = bounds_of(self.bounds[1:][rows] - starts)
        values = np.empty(bounds[-1], self.values.dtype)
        _gather(self.values, starts, bounds, values)
        return Ragged(bounds, values)

    def part(self, rows: slice) -> "Ragged":
        """Consecutive rows, without copying their values."""
        bounds = self.bounds[rows.start : rows.stop + 1]
        return Ragged(bounds - bounds[0], self.values[bounds[0] : bounds[-1]])

    def keep(self, wanted: Flags) -> "Ragged":
        """The same rows, with only the wanted values."""
        return Ragged(bounds_of(wanted)[self.bounds], self.values[wanted])

    def renumber(self, numbers: Ints) -> "Ragged":
        """The same rows, with each value `v` replaced by `numbers[v]`."""
        return Ragged(self.bounds, numbers.astype(np.int32, copy=False)[self.values])


class Sparse(NamedTuple):
    """A CSR matrix in the fixed types that kernels are compiled for: int64, int32 and float32."""

    bounds: Ints
    columns: Ints
    weights: Floats

    @staticmethod
    def of(matrix: csr_array) -> "Sparse":
        return Sparse(
            matrix.indptr.astype(np.int64, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
        )

    def matrix(self, width: int) -> csr_array:
        # Wide bounds would make SciPy widen the columns too.
        bounds = self.bounds.astype(np.int32) if max(self.bounds[-1], width) < 2**31 else self.bounds
        return csr_array((self.weights, self.columns, bounds), shape=(len(self.bounds) - 1, width))


def ranks_within(groups: Ints, scores: Floats) -> Ints:
    """Each item's place in its group, from 0 for the highest score. Ties go to the earlier item."""
    order = np.lexsort((-scores, groups))
    sizes = np.bincount(groups)
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - np.repeat(bounds_of(sizes)[:-1], sizes)
    return ranks


@kernel
def _gather(values: Ints, starts: Ints, bounds: Ints, gathered: Ints) -> None:
    for row in range(len(starts)):
        start, first = np.uint64(starts[row]), np.uint64(bounds[row])
        for at in range(np.uint64(bounds[row + 1] - bounds[row])):
            gathered[first + at] = values[start + at]
