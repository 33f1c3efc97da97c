"""The documents that found no translation."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Ints
from crosspair.documents.engine import Round
from crosspair.documents.matches import LIKELY
from crosspair.documents.side import Side
from crosspair.matching.one_to_one import best_rival

FEWEST_PAIRS = 3
_LEAST_PROMISE = 0.04
_ALWAYS_AFFORDABLE = 5000  # documents


class Leftovers(NamedTuple):
    """The rows of each side that have no likely translation, and each such source's range among those targets."""

    sources: Ints
    targets: Ints
    ranges: Ints
    translations: int  # the pairs that were taken away

    @staticmethod
    def of(source: Side, target: Side, translated: Round, ranges: Ints) -> "Leftovers":
        taken = translated.candidates.keep(translated.probabilities >= LIKELY)
        sources, targets = (
            np.setdiff1d(np.arange(len(source)), taken.sources),
            np.setdiff1d(np.arange(len(target)), taken.targets),
        )
        return Leftovers(sources, targets, np.searchsorted(targets, ranges[sources]), len(taken.sources))

    @property
    def counts(self) -> tuple[int, int]:
        return len(self.sources), len(self.targets)

    def promise(self, translated: Round) -> bool:
        """Whether enough of them clearly share words, in another order, to be worth the search."""
        sources, targets, overlap, _ = translated.candidates
        clear = overlap > 1.2 * np.maximum(best_rival(sources, overlap), best_rival(targets, overlap))
        clear &= (
            np.isin(sources, self.sources) & np.isin(targets, self.targets) & (translated.features["in_place"] < 0.7)
        )
        small = sum(self.counts) < _ALWAYS_AFFORDABLE
        return min(self.counts) >= FEWEST_PAIRS and (small or clear.sum() >= _LEAST_PROMISE * min(self.counts))
