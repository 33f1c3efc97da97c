"""Candidate pairs of terms, laid out word against word."""

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, bounds_of, spans
from crosspair.jit import kernel
from crosspair.terms.side import Side
from crosspair.terms.similarity import crossed, numbered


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
        self.offsets = side.unit_offsets[self.units]
        self._term_weights = side.weights[terms]

    def total(self, values: Floats) -> Floats:
        return self._reduced(values)[0]

    def mean(self, values: Floats) -> Floats:
        return self.total(values * self.weights) / self._term_weights

    def most(self, values: Floats) -> Floats:
        """The values are not negative."""
        return self._reduced(values)[1]

    def _reduced(self, values: Floats) -> Floats:
        found = np.empty((2, len(self.terms)), np.float32)
        _reduce(values.astype(np.float32, copy=False), self.bounds, found)
        return found


class Cells:
    """A cell for each source unit and target unit of a candidate. Every pair of arrays is source, then target."""

    def __init__(self, source: Side, target: Side, sources: Ints, targets: Ints) -> None:
        self.slots = left, right = Slots(source, sources), Slots(target, targets)
        self.places = crossed(Ragged(left.bounds, left.words), Ragged(right.bounds, right.words))
        self.owners = left.owners[self.places[0]]
        self.units = left.units[self.places[0]], right.units[self.places[1]]
        self.words = left.words[self.places[0]], right.words[self.places[1]]
        # Most cells repeat a pair of words, which need be judged only once.
        firsts, self.word_pair = numbered(*self.words)
        self.word_pairs = self.words[0][firsts], self.words[1][firsts]
        lengths = source.lengths[self.word_pairs[0]], target.lengths[self.word_pairs[1]]
        # A word that resembles one part of a compound must not explain the other parts with it.
        self._reach = [np.minimum(1.3 * other / own, 1) ** 2 for own, other in (lengths, lengths[::-1])]

    def explained(self, values: Floats, side: int) -> Floats:
        """For each slot of a side, its best cell, or that of the compound which it is part of.

        Values come as a row for each kind, and so does the result.
        """
        slots = self.slots[side]
        best, is_compound = (
            np.zeros((len(values), len(slots.units)), np.float32),
            slots.side.unit_is_compound[slots.units],
        )
        _explain(values, self.places[side], self.word_pair, self._reach[side], is_compound, slots.offsets, best)
        return best

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.owners, values, len(self.slots[0].terms)).astype(np.float32)


@kernel
def _reduce(values: Floats, bounds: Ints, found: Floats) -> None:
    for row in range(len(bounds) - 1):
        total = most = np.float32(0)
        for at in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            total, most = total + values[at], max(most, values[at])
        found[0, row], found[1, row] = total, most


@kernel
def _explain(
    values: Floats, places: Ints, word_pair: Ints, reach: Floats, is_compound: Flags, offsets: Ints, best: Floats
) -> None:
    for cell in range(len(places)):
        slot = np.uint64(places[cell])
        factor = reach[word_pair[cell]] if is_compound[slot] else np.float32(1)
        for kind in range(len(values)):
            best[kind, slot] = max(best[kind, slot], values[kind, cell] * factor)
    for part in range(len(offsets)):
        for kind in range(len(values) if offsets[part] else 0):
            best[kind, part] = max(best[kind, part], best[kind, part - offsets[part]])
