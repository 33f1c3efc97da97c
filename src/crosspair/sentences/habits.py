"""What a pair of texts is like, words aside: bead shapes, relative length and punctuation. Learned in each round."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, spans
from crosspair.sentences import side as kinds
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.lattice import ALIGNING, MOVES, SHAPES
from crosspair.sentences.side import ENDINGS, MARKS, OPENINGS, Side

LENGTH_PADDING = 6.0  # letters
_USUAL_SPREAD = 0.13
_PRIOR_MOVES = 40.0  # how many observed moves the prior is worth
_PRIOR_CUES = 4.0

_SHAPE_ODDS = {(1, 1): 0.75, (1, 2): 0.07, (2, 2): 0.015, (1, 3): 0.012, (2, 3): 0.004, (1, 4): 0.003}
_USUAL_MOVES = np.array(
    [
        *(_SHAPE_ODDS.get((min(shape), max(shape)), 0.001) for shape in SHAPES),
        *(0.015, 0.015),  # lone skips
        *(0.05, 0.05),  # closing a gap
        *(0.93, 0.02, 0.003),  # into a source gap: from itself, from a target gap, and from aligning
        *(0.02, 0.93, 0.003),
    ]
)
_USUAL_JOINS = np.zeros(ENDINGS), np.zeros(OPENINGS)
_USUAL_JOINS[0][[kinds.COLON, kinds.SEMICOLON]] = 0.7
_USUAL_JOINS[0][MARKS:] = -1.0
_USUAL_JOINS[1][kinds.SMALL_LETTER] = 0.5


class Cues(NamedTuple):
    """Log-odds, against chance, for each kind of sentence ending or of opening."""

    facing: Floats  # source kind × target kind, at the same edge of a bead
    joined: Floats  # side × kind, inside a bead
    skipped: Floats  # side × kind, of a sentence without a partner

    @staticmethod
    def usual(joined: Floats) -> "Cues":
        return Cues(0.3 * np.eye(len(joined)) - 0.2, np.stack([joined, joined]), np.zeros((2, len(joined))))


class Habits(NamedTuple):
    moves: Floats  # the log-probability of each
    stretch: float  # the log of target length over source length
    spread: float  # of that log, for a sentence of ordinary length
    endings: Cues
    openings: Cues


USUAL = Habits(np.log(_USUAL_MOVES), 0.0, 1.5 * _USUAL_SPREAD, *map(Cues.usual, _USUAL_JOINS))


def spread_factor(lengths: Floats) -> Floats:
    """Short sentences vary more in relative length. Each side gives the root of a bead's factor."""
    return (0.4 + 55 / (lengths + LENGTH_PADDING)) ** 0.25


def first_habits(source: Side, target: Side, anchors: Ints) -> Habits:
    """The usual habits, with the relative length that the anchors show."""
    return USUAL._replace(stretch=_typical(_stretches(source.lengths[anchors[:, 0]], target.lengths[anchors[:, 1]])))


def learn_habits(source: Side, target: Side, beads: Beads, moves_made: Floats, searched: tuple[Runs, Runs]) -> Habits:
    """From one round's beads, its expected number of each move, and the sentences that it covered."""
    counts = moves_made + _PRIOR_MOVES * _USUAL_MOVES
    moves = np.log(counts / np.bincount(MOVES[:, 2], counts)[MOVES[:, 2]])
    # However well the texts match elsewhere, any one document may hold a gap or a rare shape.
    moves = np.where(MOVES[:, 2] == ALIGNING, np.maximum(moves, USUAL.moves - 3), USUAL.moves)

    sure = beads.take(beads.scores > 0.5)
    lengths = sure.source.sums(source.lengths), sure.target.sums(target.lengths)
    stretches = _stretches(*lengths)
    stretch = _typical(stretches)
    deviations = np.abs(stretches - stretch) / (spread_factor(lengths[0]) * spread_factor(lengths[1]))
    spread = (1.35 * float(np.median(np.append(deviations, 0))) * sure.size + 20 * USUAL.spread) / (sure.size + 20)

    sides = source, target
    endings = _learn_cues([side.endings for side in sides], beads, searched, USUAL.endings, at_end=True)
    openings = _learn_cues([side.openings for side in sides], beads, searched, USUAL.openings, at_end=False)
    return Habits(moves, stretch, max(spread, 0.06), endings, openings)


def _stretches(source_lengths: Floats, target_lengths: Floats) -> Floats:
    return np.log((target_lengths + LENGTH_PADDING) / (source_lengths + LENGTH_PADDING))


def _typical(stretches: Floats) -> float:
    return float(np.median(stretches)) * len(stretches) / (len(stretches) + 3) if len(stretches) else 0.0


def _learn_cues(cues: list[Ints], beads: Beads, searched: tuple[Runs, Runs], usual: Cues, at_end: bool) -> Cues:
    size = len(usual.facing)
    shares, edges, joined, skipped = [], [], [], []
    for side, (cue, runs) in enumerate(zip(cues, (beads.source, beads.target), strict=True)):
        everywhere = np.bincount(cue[searched[side].sentences()], minlength=size)
        shares.append((everywhere + 0.5) / (everywhere + 0.5).sum())
        edges.append(cue[runs.stops - 1 if at_end else runs.starts])
        inside = np.bincount(cue[spans(runs.starts + (not at_end), runs.stops - runs.starts - 1)], minlength=size)
        left_out = everywhere - inside - np.bincount(edges[side], minlength=size)
        joined.append(_log_odds(inside, shares[side], usual.joined[side]))
        skipped.append(_log_odds(left_out, shares[side], usual.skipped[side]))
    facing = np.bincount(edges[0] * size + edges[1], minlength=size * size).reshape(size, size)
    return Cues(_log_odds(facing, np.outer(*shares), usual.facing), np.stack(joined), np.stack(skipped))


def _log_odds(counts: Ints, shares: Floats, usual: Floats) -> Floats:
    """Observed over expected, drawn towards the usual where both are small."""
    return np.log((counts + _PRIOR_CUES * np.exp(usual)) / (counts.sum() * shares + _PRIOR_CUES)).clip(-4, 4)
