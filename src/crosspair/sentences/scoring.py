"""The score of every move in a band: its prior, and the log-likelihood ratios of words, lengths and punctuation."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.jit import kernel
from crosspair.sentences.band import Band
from crosspair.sentences.habits import LENGTH_PADDING, Habits, spread_factor
from crosspair.sentences.lattice import ALIGNING, BEADS, IMPOSSIBLE, LONGEST, MOVES
from crosspair.sentences.side import Side
from crosspair.sentences.words import Partners, explain

_TAIL = 4.0  # degrees of freedom of the Student's t that relative length follows
# The kinds of evidence overlap, so none counts in full.
_WORD_WEIGHT, _LENGTH_WEIGHT, _CUE_WEIGHT = 0.2, 0.9, 0.6


class Model(NamedTuple):
    of_source: Partners  # explains source words
    of_target: Partners
    habits: Habits
    hope: float = 0.0  # a bonus for each sentence that is aligned


class _Spans(NamedTuple):
    """At `[i, n - 1]`, what depends on the n sentences before node row i alone."""

    log_lengths: Floats
    precisions: Floats
    scores: Floats
    skips: Floats  # per sentence


def score_moves(band: Band, source: Side, target: Side, model: Model) -> Floats:
    """At `[node, move]`, the score of arriving at that node by that move."""
    habits = model.habits
    across = band.transposed()
    words = explain(across, target, source, model.of_source), explain(band, source, target, model.of_target)
    spans = _spans(source, 0, habits), _spans(target, 1, habits)
    facing = _CUE_WEIGHT * habits.endings.facing, _CUE_WEIGHT * habits.openings.facing
    hoped = habits.moves + model.hope * MOVES[:, :2].sum(1)
    scores = np.full((band.size, len(MOVES)), IMPOSSIBLE, np.float32)
    _score_beads(band, across, source, target, *words, *spans, *facing, hoped, scores)
    _score_skips(band, _corners(source, target), spans[0].skips, spans[1].skips, habits.moves, scores)
    return scores


def _corners(source: Side, target: Side) -> Ints:
    """For each row, the column at which a document pair or the piece ends there, or -1."""
    corners = np.full(source.size + 1, -1)
    rows = np.flatnonzero(np.diff(source.pairs)) + 1
    corners[rows], corners[-1] = np.searchsorted(target.pairs, source.pairs[rows]), target.size
    return corners


def _spans(side: Side, which: int, habits: Habits) -> _Spans:
    stops = np.arange(side.size + 1)[:, None]
    starts = np.maximum(stops - np.arange(1, LONGEST + 1), 0)
    running = np.append(0, np.cumsum(side.lengths, dtype=np.float64))
    lengths = (running[stops] - running[starts]).astype(np.float32)
    log_lengths = np.log(lengths + np.float32(LENGTH_PADDING))
    precisions = 1 / (spread_factor(lengths) * np.float32(habits.spread**0.5))

    # Chance is a normal distribution of the log-length of so many sentences, and each side brings half of it.
    centre = (log_lengths[1:].sum(0) + 3 * np.log(90 * np.arange(1, LONGEST + 1))) / (side.size + 3)
    squares = (log_lengths - centre.astype(np.float32)) ** 2
    variance = (squares[1:].sum(0) + 3 * 0.4) / (side.size + 3)
    unusual = np.minimum(squares / variance.astype(np.float32), 6) + np.log(variance).astype(np.float32)
    length_scores = np.log(precisions) + unusual / 4

    joins = habits.endings.joined[which, side.endings[:-1]] + habits.openings.joined[which, side.openings[1:]]
    joined = np.append([0, 0], np.cumsum(joins))
    scores = _LENGTH_WEIGHT * length_scores + _CUE_WEIGHT * (joined[stops] - joined[starts + 1])
    pairs = np.append(-1, side.pairs)
    scores[(pairs[starts + 1] != pairs[stops]) | (stops - starts <= np.arange(LONGEST))] = IMPOSSIBLE
    skips = habits.endings.skipped[which, side.endings] + habits.openings.skipped[which, side.openings]
    shift = np.float32(habits.stretch * (1 - which))
    return _Spans(log_lengths + shift, precisions, scores.astype(np.float32), _CUE_WEIGHT * skips)


@kernel
def _score_beads(
    band: Band,
    across: Band,
    source: Side,
    target: Side,
    source_words: Floats,
    target_words: Floats,
    source_spans: _Spans,
    target_spans: _Spans,
    endings: Floats,
    openings: Floats,
    moves: Floats,
    scores: Floats,
) -> None:
    lows, highs, origins = band
    for row in range(1, len(lows)):
        for column in range(max(lows[row], 1), highs[row] + 1):
            if source.pairs[row - 1] != target.pairs[column - 1]:
                continue
            node, turned = origins[row] + column, across.origins[column] + row
            ending = endings[source.endings[row - 1], target.endings[column - 1]]
            for move in range(BEADS):
                a, b = MOVES[move, 0], MOVES[move, 1]
                own = source_spans.scores[row, a - 1] + target_spans.scores[column, b - 1]
                if own < IMPOSSIBLE / 2 or not lows[row - a] <= column - b <= highs[row - a]:
                    continue
                if column - b + 1 < lows[row] or row - a + 1 < across.lows[column]:
                    continue
                words = np.float32(0)
                for back in range(a):
                    words += source_words[turned - back, b - 1]
                for back in range(b):
                    words += target_words[node - back, a - 1]
                off = source_spans.log_lengths[row, a - 1] - target_spans.log_lengths[column, b - 1]
                off *= source_spans.precisions[row, a - 1] * target_spans.precisions[column, b - 1]
                length = -(_TAIL + 1) / 2 * np.log(np.float32(1 + off * off / _TAIL))
                cues = ending + openings[source.openings[row - a], target.openings[column - b]]
                scores[node, move] = moves[move] + own + _WORD_WEIGHT * words + _LENGTH_WEIGHT * length + cues


@kernel
def _score_skips(
    band: Band,
    corners: Ints,
    source_skips: Floats,
    target_skips: Floats,
    moves: Floats,
    scores: Floats,
) -> None:
    """A gap closes freely where a document pair ends, and never runs on into the next."""
    lows, highs, origins = band
    for row in range(len(lows)):
        for column in range(lows[row], highs[row] + 1):
            for move in range(BEADS, len(MOVES)):
                top, left = row - MOVES[move, 0], column - MOVES[move, 1]
                if top < 0 or not lows[top] <= left <= highs[top]:
                    continue
                score = moves[move]
                if MOVES[move, 2] != ALIGNING and corners[top] == left:
                    if MOVES[move, 3] != ALIGNING:
                        continue
                    score = 0.0
                score += source_skips[top] if top < row else target_skips[left] if left < column else 0.0
                scores[origins[row] + column, move] = score
