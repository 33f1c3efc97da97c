"""Narrows a piece of the lattice to its plausible beads, so that dearer evidence is spent on those in doubt alone."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.jit import kernel
from crosspair.sentences.band import Band
from crosspair.sentences.beads import Beads
from crosspair.sentences.lattice import BEADS, IMPOSSIBLE, MOVES, best_path, chances_of_skips, weigh_moves

_LAST_RESORT = 30.0  # nats; such a skip stays possible, so that some path always gets through


class Weighed(NamedTuple):
    """The score and the probability of each move into each node of a band."""

    band: Band
    scores: Floats
    probabilities: Floats

    @staticmethod
    def of(band: Band, scores: Floats) -> "Weighed":
        probabilities = scores.copy()
        weigh_moves(band, probabilities)
        return Weighed(band, scores, probabilities)

    def best_beads(self) -> Beads:
        return self._beads(*best_path(self.band, self.probabilities))

    def doubts(self, least: float) -> "Doubts":
        """Drops the beads and skips whose probability is below `least`. Beads that then have a rival are in doubt."""
        band, scores = self.band, self.scores.copy()
        doubtful = np.empty(scores.size, np.int64)
        count = _narrow(band, self.probabilities, *chances_of_skips(band, self.probabilities), least, scores, doubtful)
        nodes, moves = np.divmod(doubtful[:count], len(MOVES))
        rows = np.searchsorted(band.origins + band.lows, nodes, "right") - 1
        return Doubts(self.band, scores, nodes, self._beads(rows, nodes - band.origins[rows], moves))

    def _beads(self, rows: Ints, columns: Ints, moves: Ints) -> Beads:
        chances = self.probabilities[self.band.origins[rows] + columns, moves]
        return Beads(rows, columns, moves, np.minimum(chances, 1))


class Doubts(NamedTuple):
    band: Band
    scores: Floats
    nodes: Ints
    beads: Beads

    def settled(self, evidence: Floats) -> Weighed:
        """With a further score for each doubtful bead."""
        scores = self.scores.copy()
        scores[self.nodes, self.beads.moves] += evidence
        return Weighed.of(self.band, scores)


@kernel
def _narrow(
    band: Band,
    probabilities: Floats,
    rows_skipped: Floats,
    columns_skipped: Floats,
    least: float,
    scores: Floats,
    doubtful: Ints,
) -> int:
    lows, highs, origins = band
    count = 0
    for row in range(len(lows)):
        for column in range(lows[row], highs[row] + 1):
            node = origins[row] + column
            for move in range(BEADS):
                if probabilities[node, move] < least:
                    scores[node, move] = IMPOSSIBLE
                elif probabilities[node, move] < 1 - least:
                    doubtful[count] = node * len(MOVES) + move
                    count += 1
            for move in range(BEADS, len(MOVES)):
                if (MOVES[move, 0] and rows_skipped[row] < least) or (
                    MOVES[move, 1] and columns_skipped[column] < least
                ):
                    scores[node, move] -= _LAST_RESORT
    return count
