"""The terms that words are indexed under, and their counts."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array
from Stemmer import Stemmer as Snowball

from crosspair.arrays import Ints, Ragged, Sparse
from crosspair.jit import kernel

Stem = Callable[[str], str]
"""A crude stemmer, for the languages that Snowball lacks."""


def terms_of(words: Sequence[str], language: str, crude: Stem) -> list[str]:
    try:
        stemmer = Snowball(language, 0)
    except (KeyError, UnicodeError):
        return list(map(crude, words))
    return [term or word for term, word in zip(stemmer.stemWords(words), words, strict=True)]


def term_counts(tokens: Ragged, term_of_word: Ints, term_count: int) -> csr_array:
    """A texts × terms matrix of counts. Words whose term is -1 are left out."""
    size = len(tokens.values)
    counts = Sparse(np.zeros(tokens.rows + 1, np.int64), np.empty(size, np.int32), np.zeros(size, np.float32))
    _count(tokens, term_of_word.astype(np.int32, copy=False), np.full(term_count, -1, np.int64), counts)
    used = counts.bounds[-1]
    return Sparse(counts.bounds, counts.columns[:used].copy(), counts.weights[:used].copy()).matrix(term_count)


@kernel
def _count(tokens: Ragged, term_of_word: Ints, places: Ints, counts: Sparse) -> None:
    used = 0
    for row in range(len(tokens.bounds) - 1):
        for at in range(tokens.bounds[row], tokens.bounds[row + 1]):
            term = term_of_word[tokens.values[at]]
            if term >= 0:
                if places[term] < counts.bounds[row]:
                    places[term], counts.columns[used] = used, term
                    used += 1
                counts.weights[places[term]] += 1
        counts.bounds[row + 1] = used
