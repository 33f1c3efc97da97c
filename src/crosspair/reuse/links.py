"""Which stems may translate which, and how much it says to find the two in a pair of sentences."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, Sparse, ranks_within
from crosspair.lexicon.cooccurrence import Windows, associate
from crosspair.lexicon.lexicon import Lexicon, distinct_pairs
from crosspair.reuse.groups import highest
from crosspair.reuse.side import Side
from crosspair.workers import Workers

_LEAST_PROBABILITY = 0.02
_MOST_PARTNERS = 8
_REACH = 16  # tokens either side of the diagonal
_DOUBT = 0.8  # in occurrences, added to those of a learned word
_NEAR_BEST = 0.55  # of a word's best partner; weaker ones merely stand beside that partner


class Links(NamedTuple):
    """Two matrices of suspicious stems × source stems, with the same entries, and what follows for each stem."""

    chances: csr_array  # that a translation uses the pair
    surprises: Sparse  # that chance, over the rate at which the two meet in unrelated text
    known: tuple[Floats, Floats]  # the chance that a translation uses any partner, for each side's stems

    @staticmethod
    def of(lexicon: Lexicon, suspicious: Side, source: Side) -> "Links":
        """From a lexicon between the stems of the two sides."""
        chances = np.sqrt(lexicon.forward * lexicon.backward)
        wanted = (chances >= _LEAST_PROBABILITY) & (ranks_within(lexicon.sources, chances) < _MOST_PARTNERS)
        lexicon, chances = lexicon.keep(wanted), chances[wanted]
        here, there = suspicious.rates[lexicon.sources], source.rates[lexicon.targets]
        # A word that is common on one side is no surprise on the other, as in an English quotation in a German text.
        rates = np.maximum(here, there * lexicon.backward) * np.maximum(there, here * lexicon.forward)
        known = (
            np.bincount(lexicon.sources, chances, len(suspicious.stems)).clip(max=1).astype(np.float32),
            np.bincount(lexicon.targets, chances, len(source.stems)).clip(max=1).astype(np.float32),
        )
        return Links(lexicon.matrix(chances), Sparse.of(lexicon.matrix(chances / np.sqrt(rates))), known)


def strongest(first: Lexicon, second: Lexicon) -> Lexicon:
    """Each pair at its higher probability in two lexicons that number their words alike."""
    sources, targets = np.append(first.sources, second.sources), np.append(first.targets, second.targets)
    firsts, pairs = distinct_pairs(sources, targets)
    forward = highest(pairs, np.append(first.forward, second.forward))
    backward = highest(pairs, np.append(first.backward, second.backward))
    return Lexicon(first.source_words, first.target_words, sources[firsts], targets[firsts], forward, backward)


def learn_links(suspicious: Side, source: Side, rows: Ints, columns: Ints, passages: Ints, workers: Workers) -> Lexicon:
    """Stem pairs that recur in matched sentences. These come in order of passage, and no passage vouches for itself."""
    ours, theirs = suspicious.tokens.take(rows), source.tokens.take(columns)
    pairs = ours.owners()
    places = (np.arange(len(pairs)) - ours.bounds[pairs]) * theirs.lengths[pairs] // ours.lengths[pairs]
    first, stop = theirs.bounds[pairs], theirs.bounds[pairs + 1]
    starts, stops = np.maximum(first + places - _REACH, first), np.minimum(first + places + _REACH + 1, stop)
    by_passage = Ragged(ours.bounds[np.append(np.unique(passages, return_index=True)[1], len(rows))], ours.values)
    windows = Windows(starts.astype(np.int32), stops.astype(np.int32))
    found = associate(by_passage, theirs.values, windows, suspicious.stems.names, source.stems.names, workers)
    counts = np.bincount(ours.values)[found.sources], np.bincount(theirs.values)[found.targets]
    together = found.forward * counts[0]
    forward, backward = (np.minimum(together / (count + _DOUBT), 1).astype(np.float32) for count in counts)
    merit = np.sqrt(forward * backward)
    near_best = [merit >= _NEAR_BEST * highest(words, merit)[words] for words in (found.sources, found.targets)]
    learned = Lexicon(found.source_words, found.target_words, found.sources, found.targets, forward, backward)
    return learned.keep(near_best[0] & near_best[1])
