"""How likely each word is to pass into a translation letter for letter, as names and numbers do."""

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged
from crosspair.jit import kernel
from crosspair.text.corpus import Corpus

# Before any pair is known: for other scripts' codes and words, then for ASCII codes and words.
_RATE_BY_SHAPE = np.array([0.1, 0.02, 0.8, 0.1])
_PRIOR_WEIGHT = 2.0


def twins(corpus: Corpus, other: Corpus) -> Ints:
    """Each word's number in the other vocabulary, or -1."""
    return np.array([other.vocabulary.get(word, -1) for word in corpus.words], np.int32)


def copied_words(here: Ragged, there: Ragged, twin_of: Ints, other_words: int) -> Flags:
    """Whether each word of `here` also stands in the same row of `there`."""
    found = np.empty(len(here.values), np.bool_)
    _find(here, there, twin_of, np.full(other_words + 1, -1, np.int32), found)
    return found


class Copying:
    def __init__(self, corpus: Corpus, other: Corpus) -> None:
        self.twins = twins(corpus, other)
        self._other_words = len(other.words)
        # A rare word borrows the rate of the words that look like it: "libfoo" that of the words in "lib".
        self._shapes = np.array([2 * word.isascii() + word.isalpha() for word in corpus.words])
        self._openings = np.unique(np.array(corpus.words, "U3"), return_inverse=True)[1] * 4 + self._shapes

    def copied(self, here: Ragged, there: Ragged) -> Flags:
        return copied_words(here, there, self.twins, self._other_words)

    def rates(self, here: Ragged, there: Ragged) -> Floats:
        """Each word's rate, judged from rows that translate each other."""
        uses = np.bincount(here.values, minlength=len(self.twins))
        own = np.bincount(here.values[self.copied(here, there)], minlength=len(uses)) / np.maximum(uses, 1)
        rates = _RATE_BY_SHAPE[self._shapes]
        for kinds in (self._shapes, self._openings):
            copied, seen = np.bincount(kinds, own)[kinds], np.bincount(kinds, uses > 0)[kinds]
            rates = (copied + _PRIOR_WEIGHT * rates) / (seen + _PRIOR_WEIGHT)
        # One use counts for nothing, or a wrong pair would excuse its own missing name.
        trust = np.maximum(uses - 1, 0)
        return (trust * own + rates) / (trust + 1)


@kernel
def _find(here: Ragged, there: Ragged, twin_of: Ints, last_row: Ints, found: Flags) -> None:
    for row in range(len(here.bounds) - 1):
        for at in range(there.bounds[row], there.bounds[row + 1]):
            last_row[there.values[at]] = row
        for at in range(here.bounds[row], here.bounds[row + 1]):
            found[at] = last_row[twin_of[here.values[at]]] == row
