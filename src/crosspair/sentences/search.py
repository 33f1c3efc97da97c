"""Prepares the search of two sides in rounds: each finds beads with what the one before has learned."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.sentences.anchors import find_anchors
from crosspair.sentences.band import Piece, pieces_around
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.doubts import Weighed
from crosspair.sentences.habits import first_habits, learn_habits
from crosspair.sentences.learning import WordLearner
from crosspair.sentences.scoring import Model, score_moves
from crosspair.sentences.side import Side
from crosspair.sentences.words import Partners
from crosspair.workers import Workers

_SAMPLES = (1_000, 4_000, 12_000)  # about how many source sentences each round learns from
_LEARNED_FROM = 0.5
_ANCHORING = 0.9


class Search(NamedTuple):
    source: Side
    target: Side
    model: Model
    pieces: list[Piece]

    def sides(self, piece: Piece) -> tuple[Side, Side]:
        return self.source.part(piece.row, piece.bottom), self.target.part(piece.column, piece.right)

    def weigh(self, piece: Piece) -> Weighed:
        return Weighed.of(piece.band, score_moves(piece.band, *self.sides(piece), self.model))

    def draft(self, piece: Piece) -> tuple[Beads, Floats]:
        """The piece's beads on the search's evidence alone, and the expected number of each move."""
        weighed = self.weigh(piece)
        return weighed.best_beads().moved(piece.row, piece.column), weighed.probabilities.sum(0)


def prepare_search(source: Side, target: Side, learner: WordLearner, workers: Workers) -> Search:
    """Learn the words and habits of these texts, from growing samples of them."""
    pairs = np.append(np.unique(source.pairs), source.pairs[-1] + 1)
    corners = np.stack([np.searchsorted(side.pairs, pairs) for side in (source, target)], 1)

    def anchors_by(partners: Partners, beads: Beads) -> Ints:
        sure = beads.take(beads.scores > _ANCHORING)
        known = np.stack([sure.source.starts, sure.target.starts], 1)
        return find_anchors(source, target, corners, partners.of_explained, known)

    anchors = anchors_by(learner.seeds[0], Beads.join([]))
    model = Model(*learner.seeds, first_habits(source, target, anchors))
    search = Search(source, target, model, pieces_around(anchors, corners))
    for sample in _SAMPLES:
        pieces = search.pieces[:: max(1, source.size // sample)]
        found, moves_made = zip(*workers.map(search.draft, pieces, "Learning from sentences"), strict=True)
        beads = Beads.join(found)
        habits = learn_habits(source, target, beads, np.sum(moves_made, 0), _covered(pieces))
        partners = learner.learn(source, target, beads.take(beads.scores > _LEARNED_FROM), workers)
        search = Search(
            source, target, Model(*partners, habits), pieces_around(anchors_by(partners[0], beads), corners)
        )
    return search


def _covered(pieces: list[Piece]) -> tuple[Runs, Runs]:
    tops, bottoms, lefts, rights = np.array([(one.row, one.bottom, one.column, one.right) for one in pieces]).T
    return Runs(tops, bottoms), Runs(lefts, rights)
