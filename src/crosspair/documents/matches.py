"""Scored pairs of documents as arrays, which is what every method gives."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, ranks_within
from crosspair.lexicon.lexicon import distinct_pairs

LIKELY = 0.5
KINDS = ("", "translation", "comparable", "copy")
UNSAID, TRANSLATION, COMPARABLE, COPY = range(len(KINDS))


class Matches(NamedTuple):
    sources: Ints
    targets: Ints
    scores: Floats
    kinds: Ints  # indexes into `KINDS`

    @staticmethod
    def of(sources: Ints, targets: Ints, scores: Floats, kind: int = UNSAID) -> "Matches":
        return Matches(sources, targets, scores, np.full(len(scores), kind))

    @staticmethod
    def none() -> "Matches":
        return Matches.of(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))

    @staticmethod
    def join(*parts: "Matches") -> "Matches":
        return Matches(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def ends(self) -> tuple[Ints, Ints]:
        return self.sources, self.targets

    def keep(self, wanted: Flags | Ints) -> "Matches":
        return Matches(self.sources[wanted], self.targets[wanted], self.scores[wanted], self.kinds[wanted])

    def best_first(self) -> "Matches":
        return self.keep(np.lexsort((self.targets, self.sources, -self.scores)))

    def distinct(self) -> "Matches":
        """Each pair once, with its highest score."""
        ordered = self.best_first()
        return ordered.keep(distinct_pairs(ordered.sources, ordered.targets)[0])

    def top(self, count: int) -> "Matches":
        """Each source's best few."""
        return self.keep(ranks_within(self.sources, self.scores) < count)
