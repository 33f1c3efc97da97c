"""Term weights from counts."""

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints

K1, B = 1.2, 0.75  # Okapi's


def half_saturation(lengths: Ints, mean_length: float) -> Floats:
    """For texts of these lengths, the count at which a term has half its greatest weight."""
    return (K1 * (1 - B + B * lengths / mean_length)).astype(np.float32)


def saturated(counts: csr_array, lengths: Ints, mean_length: float) -> csr_array:
    """Okapi's term frequency factor, between 0 and 1."""
    weights = counts.data / (counts.data + np.repeat(half_saturation(lengths, mean_length), np.diff(counts.indptr)))
    return csr_array((weights, counts.indices, counts.indptr), counts.shape)
