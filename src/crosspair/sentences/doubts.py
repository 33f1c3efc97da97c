"""Narrows a piece of the lattice to its plausible beads, so that dearer evidence is spent on those in doubt alone."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.sentences.band import Band
from crosspair.sentences.beads import Beads
from crosspair.sentences.lattice import BEADS, IMPOSSIBLE, best_path, weigh_moves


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
        """Drops the beads whose probability is below `least`. Those that then have a rival are in doubt."""
        band = self.band
        nodes, moves = np.divmod(np.flatnonzero(self.probabilities > least), self.scores.shape[1])
        nodes, moves = nodes[moves < BEADS], moves[moves < BEADS]
        scores = self.scores.copy()
        scores[:, :BEADS] = IMPOSSIBLE
        scores[nodes, moves] = self.scores[nodes, moves]
        doubtful = self.probabilities[nodes, moves] < 1 - least
        nodes, moves = nodes[doubtful], moves[doubtful]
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
