"""The leading singular values and left singular vectors of a sparse matrix."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats
from crosspair.blas import one_blas_thread
from crosspair.workers import Workers, slices

EXACT_SIZE = 2000  # rows or columns, whichever are fewer
_ROUNDS = 4
_SPARE_SHARE, _SPARE_VECTORS = 0.1, 30
_NEGLIGIBLE = 1e-11  # an eigenvalue of a Gram matrix, as a share of the largest
_BLOCK_COLUMNS, _BLOCK_ROWS = 64, 4096


class Svd(NamedTuple):
    values: Floats  # from the largest down
    vectors: Floats  # an orthonormal column for each value


def leading_svd(matrix: csr_array, count: int, workers: Workers) -> Svd:
    """`count` singular values, or as many as the rank. They are exact for a small matrix, and otherwise approximate.

    All the work happens along the shorter side. Blocks have fixed sizes and BLAS one thread, so that the thread count
    cannot change a sum.
    """
    turned = matrix.shape[0] > matrix.shape[1]
    wide = csr_array(matrix.T if turned else matrix, dtype=np.float64)
    tall = csr_array(wide.T)
    size, width = wide.shape[0], int(count * (1 + _SPARE_SHARE)) + _SPARE_VECTORS
    with one_blas_thread():
        if size <= max(EXACT_SIZE, 2 * width):
            squares, vectors = _eigenpairs((wide @ tall).toarray(), count)
        else:
            squares, vectors = _iterated(_gram_product(wide, tall, workers), size, width, count, workers)
    values = np.sqrt(squares)
    if turned:
        vectors = _by_columns(lambda block: (tall @ block).astype(np.float32), vectors / values, workers)
    return Svd(values.astype(np.float32), np.ascontiguousarray(vectors, np.float32))


def _gram_product(wide: csr_array, tall: csr_array, workers: Workers) -> Callable[[Floats], Floats]:
    return lambda basis: _by_columns(lambda block: wide @ (tall @ block), basis, workers)


def _iterated(
    gram_times: Callable[[Floats], Floats], size: int, width: int, count: int, workers: Workers
) -> tuple[Floats, Floats]:
    """Randomised subspace iteration. Text has a long, level spectrum, which a shift towards 0 makes steeper."""
    basis: Floats = np.random.default_rng(0).standard_normal((size, width))
    shift = 0.0
    for done in range(_ROUNDS):
        workers.report("Finding dimensions", done, _ROUNDS + 1)
        image = gram_times(basis)
        image -= shift * basis
        squares, axes = _eigenpairs(_inner(image, image, workers), width, _NEGLIGIBLE / 1000)
        basis = _product(image, axes / np.sqrt(squares), workers)
        if done and len(squares) == width:
            shift = max(shift, (shift + np.sqrt(squares[-1])) / 2)
    squares, axes = _eigenpairs(_inner(basis, gram_times(basis), workers), count)
    workers.report("Finding dimensions", _ROUNDS + 1, _ROUNDS + 1)
    return squares, _product(basis, axes, workers)


def _eigenpairs(symmetric: Floats, count: int, negligible: float = _NEGLIGIBLE) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(symmetric)
    kept = np.flatnonzero(values > negligible * values.max(initial=0))[::-1][:count]
    return values[kept], vectors[:, kept]


def _by_columns(function: Callable[[Floats], Floats], dense: Floats, workers: Workers) -> Floats:
    return np.hstack(workers.map(lambda part: function(dense[:, part]), slices(dense.shape[1], _BLOCK_COLUMNS)))


def _inner(left: Floats, right: Floats, workers: Workers) -> Floats:
    parts = workers.stream(lambda part: left[part].T @ right[part], slices(len(left), _BLOCK_ROWS))
    return sum(parts, np.zeros((left.shape[1], right.shape[1])))


def _product(left: Floats, right: Floats, workers: Workers) -> Floats:
    return np.vstack(workers.map(lambda part: left[part] @ right, slices(len(left), _BLOCK_ROWS)))
