"""Merges the spellings of many blocks into one numbering of words."""

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Ints
from crosspair.jit import kernel
from crosspair.text.tokenise import Forms, number_words

_NEW = -1


class Vocabulary:
    """Numbers words in order of first use. A hash table holds the word of every spelling that it has met."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._hashes, self._words, self._used = np.zeros(0, np.uint64), np.empty(0, np.int32), 0

    def add(self, forms: Forms) -> Ints:
        """The number of each form's word."""
        if 2 * (self._used + len(forms.hashes)) > len(self._hashes):
            self._grow(4 * (self._used + len(forms.hashes)))
        slots = self._slots(forms.hashes)
        new = np.flatnonzero(self._words[slots] == _NEW)
        self._words[slots[new]] = number_words(forms.words(new), self.numbers)
        self._used += len(new)
        return self._words[slots]

    def _grow(self, least: int) -> None:
        hashes, words = self._hashes[self._hashes > 0], self._words[self._hashes > 0]
        size = 1 << least.bit_length()
        self._hashes, self._words = np.zeros(size, np.uint64), np.full(size, _NEW, np.int32)
        self._words[self._slots(hashes)] = words

    def _slots(self, hashes: NDArray[np.uint64]) -> Ints:
        slots = np.empty(len(hashes), np.int64)
        _claim(hashes, self._hashes, slots)
        return slots


@kernel
def _claim(hashes: NDArray[np.uint64], table: NDArray[np.uint64], slots: Ints) -> None:
    mask = len(table) - 1
    for at in range(len(hashes)):
        digest = hashes[at] | np.uint64(1)  # 0 marks a free slot
        slot = np.int64(digest >> np.uint64(1)) & mask
        while table[slot] and table[slot] != digest:
            slot = (slot + 1) & mask
        table[slot], slots[at] = digest, slot
