"""Finds what a collection repeats: whole documents, and lines such as menus and footers."""

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Flags, Ints, Ragged
from crosspair.jit import kernel
from crosspair.spill import GrowingArray
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

PASS_BYTES = 8_000_000  # of text, in one step of a pass over a whole collection
_MOST_REPEATS = 1000
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Prints = NDArray[np.uint64]


def document_prints(corpus: Corpus, numbers: Ints, workers: Workers) -> Prints:
    """A number per document, equal for those whose words have the same `numbers`."""
    parts = workers.spread(lambda rows: _prints(corpus.tokens.part(rows).renumber(numbers)), corpus.parts(PASS_BYTES))
    return np.concatenate(list(parts))


def salted(prints: Prints, salts: Ints) -> Prints:
    return prints + salts.astype(np.uint64) * _MULTIPLIER


def line_repeats(corpus: Corpus, wanted: Flags, workers: Workers) -> Ragged:
    """For each token of the corpus, how often its whole line occurs in the `wanted` documents."""

    def lines_of(rows: slice) -> Ragged:
        own = corpus.tokens_of(rows)
        return Ragged(np.flatnonzero(np.append(corpus.opens_line[own], True)), corpus.tokens.values[own])

    def counted(rows: slice) -> Prints:
        lines = lines_of(rows)
        return _prints(lines)[
            np.repeat(wanted[rows], np.diff(lines.bounds.searchsorted(corpus.tokens.part(rows).bounds)))
        ]

    parts = corpus.parts(PASS_BYTES)
    known, counts = np.unique(np.concatenate(list(workers.spread(counted, parts))), return_counts=True)
    # The last entry is there for the lines that sort after all the repeated ones.
    known, counts = (
        np.append(known[counts > 1], ~np.uint64(0)),
        np.append(counts[counts > 1].clip(max=_MOST_REPEATS), 1),
    )

    def looked_up(rows: slice) -> Ints:
        lines = lines_of(rows)
        places = known.searchsorted(prints := _prints(lines))
        return np.repeat(np.where(known[places] == prints, counts[places], 1).astype(np.int16), lines.lengths)

    repeats = GrowingArray(np.int16, workers.shared)
    for part in workers.spread(looked_up, parts):
        repeats.append(part)
    return Ragged(corpus.tokens.bounds, repeats.finish())


def _prints(rows: Ragged) -> Prints:
    digests = np.empty(rows.rows, np.uint64)
    _digest(rows, digests)
    return digests


@kernel
def _digest(rows: Ragged, digests: Prints) -> None:
    for row in range(len(digests)):
        digest = _MULTIPLIER
        for at in range(np.uint64(rows.bounds[row]), np.uint64(rows.bounds[row + 1])):
            digest = (digest ^ np.uint64(rows.values[at] + 1)) * _MULTIPLIER
            digest ^= digest >> np.uint64(32)
        digests[row] = digest
