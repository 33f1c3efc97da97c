"""The moves through a band, the probability of each, and the path with the most right beads to expect.

A bead joins up to five sentences of one side to some of the other. A lone skip is dear each time. A gap is dear to
open and nearly free to go on with, so a missing chapter costs little more than a missing paragraph.
"""

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.jit import kernel
from crosspair.sentences.band import Band

LONGEST = 5
SOURCE_GAP, TARGET_GAP, ALIGNING = range(3)
SHAPES = [(a, b) for a in range(1, LONGEST + 1) for b in range(1, LONGEST + 1) if a + b <= LONGEST + 1]
BEADS = len(SHAPES)

# Source sentences, target sentences, the state before and the state after. The beads come first.
MOVES = np.array(
    [
        *((a, b, ALIGNING, ALIGNING) for a, b in SHAPES),
        (1, 0, ALIGNING, ALIGNING),
        (0, 1, ALIGNING, ALIGNING),
        (0, 0, SOURCE_GAP, ALIGNING),
        (0, 0, TARGET_GAP, ALIGNING),
        *((1, 0, state, SOURCE_GAP) for state in range(3)),
        *((0, 1, state, TARGET_GAP) for state in range(3)),
    ]
)
_MOVES_INTO = np.array([(BEADS + 4, BEADS + 7), (BEADS + 7, BEADS + 10), (0, BEADS + 4)])

IMPOSSIBLE = np.float32(-1e30)
_NEGLIGIBLE = 12.0  # nats
_LEAST_PROBABILITY = 1e-6


def weigh_moves(band: Band, scores: Floats) -> float:
    """Turn `scores[node, move]`, of the move into that node, into its probability. Gives the log of the paths' sum."""
    totals = np.full((band.size, 3), IMPOSSIBLE, np.float64)
    _forward(band, scores, totals, np.empty(len(MOVES)))
    _backward(band, scores, np.zeros((band.size, 3)))
    return float(totals[-1, ALIGNING])


def chances_of_skips(band: Band, probabilities: Floats) -> tuple[Floats, Floats]:
    """The probability that the sentence before each row, and before each column, has no partner."""
    skipped = np.zeros(len(band.lows)), np.zeros(band.highs[-1] + 1)
    _sum_skips(band, probabilities, *skipped)
    return skipped


def best_path(band: Band, probabilities: Floats) -> tuple[Ints, Ints, Ints]:
    """The row and column where each chosen bead ends, and its move."""
    skipped = chances_of_skips(band, probabilities)
    path = np.empty((3, len(band.lows)), np.int64)
    count = _decode(band, probabilities, *skipped, np.empty(band.size), np.empty(band.size, np.int8), path)
    rows, columns, moves = path[:, :count][:, ::-1].copy()  # contiguous, or kernels compile twice
    return rows, columns, moves


@kernel
def _forward(band: Band, scores: Floats, totals: Floats, arriving: Floats) -> None:
    """Leaves in `scores` each move's share of the paths into its node and state."""
    lows, highs, origins = band
    for row in range(len(lows)):
        for column in range(lows[row], highs[row] + 1):
            node = origins[row] + column
            for state in range(3):
                first, stop = _MOVES_INTO[state, 0], _MOVES_INTO[state, 1]
                best = np.float64(IMPOSSIBLE)
                for move in range(first, stop):
                    total = np.float64(scores[node, move])
                    if total > IMPOSSIBLE:
                        total += totals[origins[row - MOVES[move, 0]] + column - MOVES[move, 1], MOVES[move, 2]]
                    arriving[move] = total
                    best = max(best, total)
                shares = np.float32(0)
                for move in range(first, stop):
                    behind = np.float32(arriving[move] - best)
                    share = np.float32(0 if behind < -_NEGLIGIBLE else 1 if behind == 0 else np.exp(behind))
                    scores[node, move] = share
                    shares += share
                if shares > 1:
                    best += np.log(shares)
                    for move in range(first, stop):
                        scores[node, move] /= shares
                totals[node, state] = 0.0 if node == 0 and state == ALIGNING else best


@kernel
def _backward(band: Band, shares: Floats, visits: Floats) -> None:
    lows, highs, origins = band
    visits[-1, ALIGNING] = 1
    for row in range(len(lows) - 1, -1, -1):
        for column in range(highs[row], lows[row] - 1, -1):
            node = origins[row] + column
            for state in range(2, -1, -1):
                visited = visits[node, state] if node else 0.0
                for move in range(_MOVES_INTO[state, 0], _MOVES_INTO[state, 1]):
                    if visited < _LEAST_PROBABILITY:
                        shares[node, move] = 0
                    elif shares[node, move] > 0:
                        shares[node, move] *= visited
                        before = origins[row - MOVES[move, 0]] + column - MOVES[move, 1]
                        visits[before, MOVES[move, 2]] += shares[node, move]


@kernel
def _sum_skips(band: Band, probabilities: Floats, rows_skipped: Floats, columns_skipped: Floats) -> None:
    lows, highs, origins = band
    for row in range(len(lows)):
        for column in range(lows[row], highs[row] + 1):
            node = origins[row] + column
            rows_skipped[row] += probabilities[node, BEADS]
            columns_skipped[column] += probabilities[node, BEADS + 1]
            for state in range(3):
                rows_skipped[row] += probabilities[node, _MOVES_INTO[SOURCE_GAP, 0] + state]
                columns_skipped[column] += probabilities[node, _MOVES_INTO[TARGET_GAP, 0] + state]


@kernel
def _decode(
    band: Band,
    probabilities: Floats,
    rows_skipped: Floats,
    columns_skipped: Floats,
    gains: Floats,
    came_by: Ints,
    path: Ints,
) -> int:
    """A right bead gains one and a wrong bead loses one; a sentence wrongly left out loses one too."""
    lows, highs, origins = band
    for row in range(len(lows)):
        for column in range(lows[row], highs[row] + 1):
            node = origins[row] + column
            best, chosen = (np.float64(IMPOSSIBLE) if node else 0.0), BEADS
            if row and column <= highs[row - 1]:
                best = gains[origins[row - 1] + column] + rows_skipped[row] - 1
            if column > lows[row] and gains[node - 1] + columns_skipped[column] - 1 > best:
                best, chosen = gains[node - 1] + columns_skipped[column] - 1, BEADS + 1
            for move in range(BEADS):
                if probabilities[node, move] > 0.01:
                    before = origins[row - MOVES[move, 0]] + column - MOVES[move, 1]
                    gain = gains[before] + 2 * probabilities[node, move] - 1
                    if gain > best:
                        best, chosen = gain, move
            gains[node], came_by[node] = best, chosen
    count, row, column = 0, len(lows) - 1, highs[-1]
    while row or column:
        move = came_by[origins[row] + column]
        if move < BEADS:
            path[0, count], path[1, count], path[2, count] = row, column, move
            count += 1
        row, column = row - MOVES[move, 0], column - MOVES[move, 1]
    return count
