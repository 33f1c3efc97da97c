"""The word pairs behind a set of document pairs."""

from itertools import pairwise

import numpy as np

from crosspair.arrays import Flags, Ints, bounds_of, ranks_within
from crosspair.documents.evidence import NEAR, Learner
from crosspair.documents.matches import Matches
from crosspair.documents.side import Side, seed_lexicon
from crosspair.lexicon.lexicon import Lexicon, distinct_pairs
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

_WORDS_SHOWN = 8
_LEAST_PROBABILITY = 0.01


class Support:
    """Links the words of paired documents, with what those marked `sure` teach about the two languages."""

    def __init__(
        self, source: Corpus, target: Corpus, pairs: Matches, sure: Flags, given: Lexicon, workers: Workers
    ) -> None:
        here, there = (Side.of(corpus, np.arange(len(corpus)), workers) for corpus in (source, target))
        learner = Learner(here, there, seed_lexicon(here, there, given), workers)
        evidence = learner.from_seed()
        for _ in range(2):
            evidence = learner.from_pairs(pairs.sources[sure], pairs.targets[sure], evidence.lexicon)
        links = learner.link(here.tokens(pairs.sources), there.tokens(pairs.targets), evidence.lexicon).source
        self._words = source.tokens.take(pairs.sources), target.tokens.take(pairs.targets)
        self._vocabularies, self._sure = (source.words, target.words), sure

        tokens = np.flatnonzero(links.mutual & (links.closeness >= NEAR))
        self._pairs = self._words[0].owners()[tokens]
        self._sources = self._words[0].values[tokens]
        self._targets = self._words[1].values[self._words[1].bounds[self._pairs] + links.partners[tokens]]
        self._gains = evidence.gains[links.entries[tokens]]

    def lexicon(self) -> Lexicon:
        """How often each word is linked to each other in the sure pairs."""
        taught = self._sure[self._pairs]
        sources, targets = self._sources[taught], self._targets[taught]
        firsts, entries = distinct_pairs(sources, targets)
        counts, sources, targets = np.bincount(entries), sources[firsts], targets[firsts]
        forward, backward = (
            (counts / (np.bincount(words.take(np.flatnonzero(self._sure)).values)[linked] + 1)).astype(np.float32)
            for words, linked in zip(self._words, (sources, targets), strict=True)
        )
        learned = Lexicon(*self._vocabularies, sources, targets, forward, backward)
        return learned.keep(np.minimum(forward, backward) >= _LEAST_PROBABILITY)

    def words(self) -> list[list[tuple[str, str]]]:
        """For each pair, its most telling word pairs."""
        shown: Ints = distinct_pairs(self._pairs, self._sources)[0]
        shown = shown[ranks_within(self._pairs[shown], self._gains[shown]) < _WORDS_SHOWN]
        shown = shown[np.lexsort((-self._gains[shown], self._pairs[shown]))]
        sources, targets = self._vocabularies
        spelled = [(sources[s], targets[t]) for s, t in zip(self._sources[shown], self._targets[shown], strict=True)]
        bounds = bounds_of(np.bincount(self._pairs[shown], minlength=len(self._sure)))
        return [spelled[start:stop] for start, stop in pairwise(bounds)]
