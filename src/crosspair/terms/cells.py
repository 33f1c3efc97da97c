"""Candidate pairs of terms, laid out word against word."""

import numpy as np

from crosspair.arrays import Floats, Ints, Ragged, bounds_of, spans
from crosspair.lexicon.lexicon import best_of
from crosspair.terms.side import Side
from crosspair.terms.similarity import crossed


class Slots:
    """The units of one side's term in each candidate, end to end."""

    def __init__(self, side: Side, terms: Ints) -> None:
        self.side = side
        self.terms = terms
        lengths = side.units.lengths[terms]
        self.bounds = bounds_of(lengths)
        self.units = spans(side.units.bounds[terms], lengths)
        self.owners = np.repeat(np.arange(len(terms)), lengths)
        self.words = side.units.values[self.units]
        self.weights = side.unit_weights[self.units]

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.bounds[:-1])

    def mean(self, values: Floats) -> Floats:
        return self.total(values * self.weights) / self.side.weights[self.terms]

    def most(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.bounds[:-1])


class Cells:
    """A cell for each source unit and target unit of a candidate. Every pair of arrays is source, then target."""

    def __init__(self, source: Side, target: Side, sources: Ints, targets: Ints) -> None:
        self.slots = left, right = Slots(source, sources), Slots(target, targets)
        self.places = crossed(Ragged(left.bounds, left.words), Ragged(right.bounds, right.words))
        self.owners = left.owners[self.places[0]]
        self.units = left.units[self.places[0]], right.units[self.places[1]]
        self.words = left.words[self.places[0]], right.words[self.places[1]]
        lengths = source.lengths[self.words[0]], target.lengths[self.words[1]]
        # A word that resembles one part of a compound must not explain the other parts with it.
        self._reach = [
            np.where(side.unit_is_compound[units], np.minimum(1.3 * other / own, 1) ** 2, np.float32(1))
            for side, units, own, other in zip((source, target), self.units, lengths, lengths[::-1], strict=True)
        ]

    def explained(self, values: Floats, side: int) -> Floats:
        """For each slot of a side, its best cell, or that of the compound which it is part of."""
        slots = self.slots[side]
        best = best_of(self.places[side], values * self._reach[side], len(slots.units))
        return np.maximum(best, best[np.arange(len(best)) - slots.side.unit_offsets[slots.units]])

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.owners, values, len(self.slots[0].terms)).astype(np.float32)
