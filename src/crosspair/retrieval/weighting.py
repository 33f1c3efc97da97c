"""Term weights from counts."""

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints

K1, B = 1.2, 0.75  # Okapi's


def rarity(frequencies: Ints | Floats, documents: int) -> Floats:
    """Okapi's idf, in the form that is never negative."""
    return np.log((documents + 1) / (np.minimum(frequencies, documents) + 0.5)).astype(np.float32)


def half_saturation(lengths: Ints, mean_length: float | Ints) -> Floats:
    """For texts of these lengths, the count at which a term has half its greatest weight."""
    return (K1 * (1 - B + B * lengths / np.maximum(mean_length, 1e-9))).astype(np.float32)


def saturated(counts: csr_array, lengths: Ints, mean_length: float | Ints) -> csr_array:
    """Okapi's term frequency factor, between 0 and 1."""
    weights = counts.data / (counts.data + np.repeat(half_saturation(lengths, mean_length), np.diff(counts.indptr)))
    return csr_array((weights, counts.indices, counts.indptr), counts.shape)


def scaled_rows(matrix: csr_array, factors: Floats) -> csr_array:
    weights = (matrix.data * np.repeat(factors, np.diff(matrix.indptr))).astype(np.float32)
    return csr_array((weights, matrix.indices, matrix.indptr), matrix.shape)


def unit_length(matrix: csr_array) -> csr_array:
    return scaled_rows(matrix, inverse_roots(squared_lengths(matrix)))


def squared_lengths(matrix: csr_array) -> Floats:
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return np.bincount(rows, np.square(matrix.data), matrix.shape[0]).astype(np.float64)


def inverse_roots(squares: Floats) -> Floats:
    """The factors that give vectors of these squared lengths a length of 1. Zero vectors stay zero."""
    return ((squares > 0) / np.sqrt(np.maximum(squares, 1e-30))).astype(np.float32)
