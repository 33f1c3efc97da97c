"""Finds what a collection repeats: whole documents, and lines such as menus and footers."""

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Ints, Ragged
from crosspair.jit import kernel
from crosspair.text.corpus import Corpus

_MOST_REPEATS = 1000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(rows: Ragged, salts: Ints | None = None) -> NDArray[np.uint64]:
    """A number per row, equal for rows with equal values and salts."""
    digests = np.zeros(rows.rows, np.uint64) if salts is None else salts.astype(np.uint64)
    _digest(rows, digests)
    return digests


def line_repeats(corpus: Corpus, documents: Ints) -> Ragged:
    """For each token of the corpus, how often its whole line occurs in some documents."""
    tokens = corpus.tokens
    lines = Ragged(np.append(np.flatnonzero(corpus.opens_line), len(tokens.values)), tokens.values)
    wanted = np.isin(np.searchsorted(tokens.bounds, lines.bounds[:-1], "right") - 1, documents)
    _, kinds, counts = np.unique(fingerprints(lines)[wanted], return_inverse=True, return_counts=True)
    repeats = np.ones(lines.rows, np.int16)
    repeats[wanted] = np.minimum(counts[kinds], _MOST_REPEATS)
    return Ragged(tokens.bounds, np.repeat(repeats, lines.lengths))


@kernel
def _digest(rows: Ragged, digests: NDArray[np.uint64]) -> None:
    for row in range(len(digests)):
        digest = (digests[row] + _MULTIPLIER) * _MULTIPLIER
        for at in range(rows.bounds[row], rows.bounds[row + 1]):
            digest = (digest ^ np.uint64(rows.values[at] + 2)) * _MULTIPLIER
            digest ^= digest >> np.uint64(32)
        digests[row] = digest
