"""Word pairs that turn up together in roughly aligned text more often than chance allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged
from crosspair.jit import kernel
from crosspair.lexicon.lexicon import Lexicon
from crosspair.workers import Workers

_PARTNERS = 6  # kept for each source word
_LEAST_SURPRISE = 3.0  # the log-likelihood ratio of a pair's count against chance
_PIECES = 8


class Windows(NamedTuple):
    """For each source token, the target tokens `start:stop` among which its translation should be. Both are int32."""

    starts: Ints
    stops: Ints


def associate(
    source: Ragged,
    target: Ints,
    windows: Windows,
    source_words: Sequence[str],
    target_words: Sequence[str],
    workers: Workers,
) -> Lexicon:
    """Each source word's likeliest translations. A row of `source` is one aligned pair, such as a document.

    A wrong pair must not vouch for itself, so each count leaves out the row that adds most to it.
    """
    tokens = len(source.values)
    by_word = csr_array((source.owners(), (source.values, np.arange(tokens))), shape=(len(source_words), tokens))
    occurrences = Ragged(by_word.indptr.astype(np.int64), by_word.indices.astype(np.int32))
    target_counts = np.bincount(target, minlength=len(target_words)).astype(np.float32)
    partners = np.zeros((len(source_words), _PARTNERS), np.int32)
    excess, merit = np.zeros((2, *partners.shape), np.float32)

    def count(piece: int) -> None:
        scratch = np.zeros((len(target_words), 6), np.int32)
        _best_partners(
            piece, occurrences, by_word.data, windows, target, target_counts, scratch, partners, excess, merit
        )

    workers.map(count, range(_PIECES))
    sources, places = np.nonzero(merit)
    targets, together = partners[sources, places], excess[sources, places]
    forward, backward = together / occurrences.lengths[sources], np.minimum(together / target_counts[targets], 1)
    return Lexicon(source_words, target_words, sources.astype(np.int32), targets, forward.astype(np.float32), backward)


@kernel
def _best_partners(
    piece: int,
    occurrences: Ragged,
    rows: Ints,
    windows: Windows,
    target: Ints,
    target_counts: Floats,
    scratch: Ints,
    partners: Ints,
    excess: Floats,
    merit: Floats,
) -> None:
    total, in_row, most_in_row, last_row, last_window, met = 0, 1, 2, 3, 4, 5
    for word in range(piece, len(occurrences.bounds) - 1, _PIECES):
        first, stop = occurrences.bounds[word], occurrences.bounds[word + 1]
        if stop - first < 2:
            continue
        met_count = exposure = 0
        for at in range(first, stop):
            token = occurrences.values[at]
            exposure += windows.stops[token] - windows.starts[token]
            for position in range(windows.starts[token], windows.stops[token]):
                other = target[position]
                if scratch[other, total] == 0:
                    scratch[met_count, met] = other
                    met_count += 1
                    scratch[other, in_row] = scratch[other, most_in_row] = 0
                elif scratch[other, last_window] == at:
                    continue
                elif scratch[other, last_row] != rows[at]:
                    scratch[other, in_row] = 0
                scratch[other, last_window], scratch[other, last_row] = at, rows[at]
                scratch[other, total] += 1
                scratch[other, in_row] += 1
                scratch[other, most_in_row] = max(scratch[other, most_in_row], scratch[other, in_row])
        count = stop - first
        for index in range(met_count):
            other = scratch[index, met]
            together = min(scratch[other, total] - scratch[other, most_in_row], target_counts[other] - 1)
            scratch[other, total] = 0
            if together < 1:
                continue
            chance = count * (1 - np.exp(-exposure / count * target_counts[other] / len(target)))
            if together <= chance or together * np.log(together / chance) - together + chance < _LEAST_SURPRISE:
                continue
            dice = (together - chance) / (count + target_counts[other])
            weakest = 0
            for place in range(_PARTNERS):
                if merit[word, place] < merit[word, weakest]:
                    weakest = place
            if dice > merit[word, weakest]:
                partners[word, weakest], excess[word, weakest], merit[word, weakest] = other, together - chance, dice
