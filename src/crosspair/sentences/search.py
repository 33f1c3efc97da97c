"""Aligns two sides in rounds: each finds beads with what the one before has learned."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats
from crosspair.sentences.anchors import find_anchors
from crosspair.sentences.band import Piece, pieces_around
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.habits import USUAL, learn_habits
from crosspair.sentences.lattice import best_path, weigh_moves
from crosspair.sentences.learning import WordLearner
from crosspair.sentences.scoring import Model, Weights, score_moves
from crosspair.sentences.side import Side
from crosspair.workers import Workers

_SAMPLES = (2_000, 6_000, 20_000)  # source sentences that each learning round sees
_LEARNED_FROM = 0.5
_ANCHORING = 0.95
WEIGHTS = Weights()


class Search(NamedTuple):
    """What the last round needs."""

    source: Side
    target: Side
    model: Model
    pieces: list[Piece]

    def score(self, piece: Piece) -> Floats:
        source = self.source.part(piece.row, piece.row + len(piece.band.lows) - 1)
        target = self.target.part(piece.column, piece.column + piece.band.highs[-1])
        return score_moves(piece.band, source, target, self.model)

    def align(self, piece: Piece) -> tuple[Beads, Floats]:
        """The piece's beads, and the expected number of each move."""
        return choose_beads(piece, self.score(piece))


def choose_beads(piece: Piece, scores: Floats) -> tuple[Beads, Floats]:
    weigh_moves(piece.band, scores)
    rows, columns, moves = best_path(piece.band, scores)
    chosen = scores[piece.band.origins[rows] + columns, moves]
    return Beads(rows + piece.row, columns + piece.column, moves, chosen), scores.sum(0)


def prepare_search(source: Side, target: Side, learner: WordLearner, workers: Workers) -> Search:
    """Learn the words and habits of these texts, from growing samples of them."""
    pairs = np.arange(source.pairs[-1] + 2)
    corners = np.unique(np.stack([np.searchsorted(side.pairs, pairs) for side in (source, target)], 1), axis=0)

    def search_with(model: Model, beads: Beads) -> Search:
        sure = beads.take(beads.scores > _ANCHORING)
        known = np.stack([sure.source.starts, sure.target.starts], 1)
        anchors = find_anchors(source, target, corners, model.of_source.of_explained, known)
        return Search(source, target, model, pieces_around(anchors, corners))

    search = search_with(Model(*learner.seeds, USUAL, WEIGHTS), Beads.join([]))
    for sample in _SAMPLES:
        pieces = search.pieces[:: max(1, source.size // sample)]
        found, moves_made = zip(*workers.map(search.align, pieces, "Learning from sentences"), strict=True)
        beads = Beads.join(found)
        habits = learn_habits(source, target, beads, np.sum(moves_made, 0), _covered(pieces))
        partners = learner.learn(source, target, beads.take(beads.scores > _LEARNED_FROM), workers)
        search = search_with(Model(*partners, habits, WEIGHTS), beads)
    return search


def _covered(pieces: list[Piece]) -> tuple[Runs, Runs]:
    tops, lefts, heights, widths = np.array([(*p[:2], len(p.band.lows) - 1, p.band.highs[-1]) for p in pieces]).T
    return Runs(tops, tops + heights), Runs(lefts, lefts + widths)
