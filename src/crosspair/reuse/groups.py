"""Reductions over groups of items."""

import numpy as np

from crosspair.arrays import Ints


def highest(groups: Ints, values: np.ndarray) -> np.ndarray:
    """The highest value in each group, or the lowest of all for a number that no item has."""
    best = np.full(groups.max(initial=-1) + 1, values.min(initial=0), values.dtype)
    np.maximum.at(best, groups, values)
    return best
