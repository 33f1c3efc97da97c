"""What the likely pairs teach about the two lists: word pairs, word order, and which forms go together."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.terms.cells import Cells
from crosspair.terms.similarity import looked_up

_LEAST_COUNT = 0.003
_DOUBT = 0.3  # pairs held back from each word
_TRAIT_DOUBT = 2.0


class Lessons:
    """Counts over candidates, each by its probability, so that many weak hints add up.

    A pair must not vouch for itself or be judged by its rivals: whatever a candidate's own two terms added to a
    count is taken out again when that candidate is scored.
    """

    def __init__(
        self, cells: Cells, strengths: Floats, probabilities: Floats, traits: Sequence[tuple[Ints, Ints]]
    ) -> None:
        self._sides = source, target = [slots.side for slots in cells.slots]
        counts = _links(cells, strengths) * probabilities[cells.owners].astype(np.float32)
        kept = counts >= _LEAST_COUNT
        counts, units = counts[kept], [units[kept] for units in cells.units]
        stems = source.unit_stems[units[0]], target.unit_stems[units[1]]
        unit_counts = len(source.unit_stems), len(target.unit_stems)
        self._together = csr_array((counts, stems), (len(source.stems), len(target.stems)))
        self._by_source = csr_array((counts, (units[0], stems[1])), (unit_counts[0], len(target.stems)))
        self._by_target = csr_array((counts, (units[1], stems[0])), (unit_counts[1], len(source.stems)))
        self._by_both = csr_array((counts, (units[0], units[1])), unit_counts)
        self._totals = self._together.sum(1), self._together.sum(0)
        # For each unit, how often its word was linked in other terms.
        self.seen = [
            np.maximum(total[side.unit_stems] - own.sum(1), 0)
            for side, total, own in zip(self._sides, self._totals, (self._by_source, self._by_target), strict=True)
        ]
        agreement = counts * source.unit_places[units[0]] * target.unit_places[units[1]]
        self.order = float(agreement.sum() / (np.abs(agreement).sum() + 2))
        terms = cells.slots[0].terms, cells.slots[1].terms
        self._traits = [(left, right, _affinities(left, right, *terms, probabilities)) for left, right in traits]

    def strengths(self, cells: Cells) -> Floats:
        """For each cell, from 0 to 1, how surely other terms pair its two words."""
        stems = [side.stems.of_word[words] for side, words in zip(self._sides, cells.word_pairs, strict=True)]
        found = looked_up(self._together, *stems)[cells.word_pair]
        met = np.flatnonzero(found)
        left, right, pairs = cells.units[0][met], cells.units[1][met], cells.word_pair[met]
        own = looked_up(self._by_source, left, stems[1][pairs]) + looked_up(self._by_target, right, stems[0][pairs])
        others = np.maximum(found[met] - own + looked_up(self._by_both, left, right), 0)
        found[met] = _share(others, self.seen[0][left], self.seen[1][right])
        return found

    def table(self) -> csr_array:
        """The same between stems, with nothing taken out. It serves to retrieve candidates."""
        entries = self._together.tocoo()
        sources, targets = entries.coords
        shares = _share(entries.data, self._totals[0][sources], self._totals[1][targets])
        kept = shares > 0.08
        return csr_array((shares[kept], (sources[kept], targets[kept])), entries.shape)

    def affinities(self, sources: Ints, targets: Ints) -> list[Floats]:
        return [table[left[sources], right[targets]] for left, right, table in self._traits]


def _share(together: Floats, left: Floats, right: Floats) -> Floats:
    return np.minimum(together / ((np.minimum(left, right) + np.sqrt(left * right)) / 2 + np.float32(_DOUBT)), 1)


def _links(cells: Cells, strengths: Floats) -> Floats:
    """If a candidate is right, how likely each cell is to link: known pairs first, then what they leave over."""
    best = [cells.explained(strengths[None], side)[0] for side in (0, 1)]
    known = strengths**2 / np.maximum(np.maximum(best[0][cells.places[0]], best[1][cells.places[1]]), 1e-6)
    spare = [
        (1 - found) ** 2 * np.minimum(slots.weights * 2, 1) for found, slots in zip(best, cells.slots, strict=True)
    ]
    most = np.maximum(np.maximum(cells.slots[0].total(spare[0]), cells.slots[1].total(spare[1])), 1)
    links = known + spare[0][cells.places[0]] * spare[1][cells.places[1]] / most[cells.owners]
    return np.minimum(links, 1)


def _affinities(left: Ints, right: Ints, sources: Ints, targets: Ints, probabilities: Floats) -> Floats:
    """The log of how much oftener than chance each two values of a trait are paired, less one pair."""
    counts = np.zeros((left.max() + 1, right.max() + 1))
    np.add.at(counts, (left[sources], right[targets]), probabilities)
    chance = np.outer(counts.sum(1), counts.sum(0)) / (counts.sum() + 1e-9)
    others = np.maximum(counts - 1, np.minimum(counts, chance))
    return np.log((others + _TRAIT_DOUBT) / (chance + _TRAIT_DOUBT)).astype(np.float32)
