"""Words as bags of letter sequences, which lets cognates and parts of compounds meet."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import csr_array

from crosspair.arrays import Ints, Sparse, bounds_of, spans

GRAM_SLOTS = 1 << 19
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def letter_runs(words: Sequence[str], size: int) -> tuple[Ints, NDArray[np.uint8]]:
    """Where each word's runs start, and a row for each run of `size` bytes.

    A word has a space at either end, and a short word has one run.
    """
    encoded = [f" {word} ".encode("utf-8", "replace").ljust(size) for word in words]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    letters, counts = np.frombuffer(b"".join(encoded).ljust(size), np.uint8), lengths - size + 1
    return bounds_of(counts), sliding_window_view(letters, size)[spans(bounds_of(lengths)[:-1], counts)]


def letter_grams(words: Sequence[str], size: int) -> csr_array:
    """Words × `GRAM_SLOTS`, with a 1 for each of a word's `letter_runs`."""
    bounds, runs = letter_runs(words, size)
    codes = np.zeros(len(runs), np.uint64)
    for letters in runs.T:
        codes = codes << np.uint64(8) | letters
    slots = (codes * _MULTIPLIER >> np.uint64(65 - GRAM_SLOTS.bit_length())).astype(np.int32)
    return Sparse(bounds, slots, np.ones(len(slots), np.float32)).matrix(GRAM_SLOTS)
