"""Prepares the search of two sides in rounds: each finds beads with what the one before has learned."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats
from crosspair.sentences.anchors import find_anchors
from crosspair.sentences.band import Piece, pieces_around
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.doubts import Weighed
from crosspair.sentences.habits import first_habits, learn_habits
from crosspair.sentences.learning import WordLearner
from crosspair.sentences.scoring import Model, score_moves
from crosspair.sentences.side import Side
from crosspair.workers import Workers

_SAMPLES = (1_000, 4_000, 12_000)  # about how many source sentences each round learns from
# Nats that each aligned sentence gains in each round, and in the last. Texts with no words in common would never get
# started unless the first rounds took them for a translation.
_HOPE = (1.2, 1.0, 0.6, 0.3)
_LEARNED_FROM = 0.5
_ANCHORING = 0.9
_NARROW = 20  # nodes in a row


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

    anchors = find_anchors(
        source, target, corners, learner.seeds[0].of_explained, corners[:0], np.ones(source.size, np.bool_)
    )
    model = Model(*learner.seeds, first_habits(source, target, anchors), _HOPE[0])
    search = Search(source, target, model, pieces_around(anchors, corners))
    for sample, hope in zip(_SAMPLES, _HOPE[1:], strict=True):
        pieces = search.pieces[:: max(1, source.size // sample)]
        found, moves_made = zip(*workers.map(search.draft, pieces, "Learning from sentences"), strict=True)
        beads = Beads.join(found)
        habits = learn_habits(source, target, beads, np.sum(moves_made, 0), _covered(pieces))
        partners = learner.learn(source, target, beads.take(beads.scores > _LEARNED_FROM), workers)
        # Where the band is already narrow, the anchors stand.
        open_rows = np.ones(source.size, np.bool_)
        for row, _, band in search.pieces:
            open_rows[row : row + len(band.lows) - 1] = (band.highs - band.lows)[:-1] > _NARROW
        sure = beads.take(beads.scores > _ANCHORING)
        known = np.concatenate(
            [anchors[~open_rows[anchors[:, 0]]], np.stack([sure.source.starts, sure.target.starts], 1)]
        )
        anchors = find_anchors(source, target, corners, partners[0].of_explained, known, open_rows)
        search = Search(source, target, Model(*partners, habits, hope), pieces_around(anchors, corners))
    return search


def _covered(pieces: list[Piece]) -> tuple[Runs, Runs]:
    tops, bottoms, lefts, rights = np.array([(one.row, one.bottom, one.column, one.right) for one in pieces]).T
    return Runs(tops, bottoms), Runs(lefts, rights)
