"""Words as bags of letter sequences, which lets cognates and parts of compounds meet."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Sparse, bounds_of, spans

GRAM_SLOTS = 1 << 19
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def letter_grams(words: Sequence[str], size: int) -> csr_array:
    """Words × `GRAM_SLOTS`: the runs of `size` bytes in each word with a space at either end. A short word has one."""
    encoded = [f" {word} ".encode("utf-8", "replace").ljust(size) for word in words]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    letters, counts = np.frombuffer(b"".join(encoded), np.uint8), lengths - size + 1
    starts = spans(bounds_of(lengths)[:-1], counts)
    codes = np.zeros(len(starts), np.uint64)
    for place in range(size):
        codes = codes << np.uint64(8) | letters[starts + place]
    slots = (codes * _MULTIPLIER >> np.uint64(65 - GRAM_SLOTS.bit_length())).astype(np.int32)
    return Sparse(bounds_of(counts), slots, np.ones(len(slots), np.float32)).matrix(GRAM_SLOTS)
