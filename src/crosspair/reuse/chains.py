"""How likely each cell is, given that reused sentences come in runs which mostly follow their source's order.

A hidden Markov model reads a suspicious document. Each sentence is either the author's own, or stems from one source
sentence. Within a passage the source sentence usually moves on by one, but may stay, skip or jump back.
"""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, bounds_of
from crosspair.jit import kernel
from crosspair.reuse.cells import Cells
from crosspair.reuse.side import Side

JUMP = 12  # source sentences

_MOVES = 0.2 / (np.abs(np.arange(-JUMP, JUMP + 1)) + 2.0) ** 1.6
_MOVES[JUMP : JUMP + 3] = 0.05, 0.5, 0.09
_ASIDE = 0.04  # that the author puts a sentence of their own into a passage
_PASSAGES_PER_SENTENCE = 0.005
_SUREST = 20.0


class Chains(NamedTuple):
    """For each cell."""

    chances: Floats
    before: Floats  # the log of how much the earlier sentences raise its odds
    after: Floats


def follow_chains(cells: Cells, evidence: Floats, suspicious: Side, source: Side) -> Chains:
    """`evidence` is each cell's log-likelihood ratio."""
    ratios = np.exp(np.minimum(evidence, _SUREST), dtype=np.float64)
    door = np.sqrt(_PASSAGES_PER_SENTENCE / (len(source) + 200))  # the way in and the way out share the prior
    # Spacing the documents out keeps a chain from passing between them.
    rows = cells.rows + 2 * suspicious.documents[cells.rows]
    columns = cells.columns + JUMP * source.documents[cells.columns]
    sizes = np.bincount(rows, minlength=1)
    before, totals = _sweep(sizes, columns, ratios, door)
    after, later = (result[::-1] for result in _sweep(sizes[::-1], -columns[::-1], ratios[::-1], door))
    chances = before * ratios * after * np.exp(totals[rows] + later[rows + 1] - totals[-1])
    return Chains(np.minimum(chances, 1), np.log(before / door), np.log(after / door))


def _sweep(sizes: Ints, columns: Ints, ratios: Floats, door: float) -> tuple[Floats, Floats]:
    """The weight of all ways into each cell, relative to that of the rows before it; and the logs of those."""
    ways, growth = np.empty(len(columns)), np.ones(len(sizes) + 1)
    _forward(bounds_of(sizes), columns.astype(np.int64), ratios.copy(), _MOVES, door, ways, growth)
    return ways, np.cumsum(np.log(growth))


@kernel
def _forward(
    bounds: Ints, columns: Ints, ratios: Floats, moves: Floats, door: float, ways: Floats, growth: Floats
) -> None:
    for row in range(len(bounds) - 1):
        for cell in range(bounds[row], bounds[row + 1]):
            ways[cell] = door
        share = 1.0
        for earlier in range(row - 1, max(row - 3, -1), -1):
            share /= growth[earlier + 1]
            low = bounds[row]
            for origin in range(bounds[earlier], bounds[earlier + 1]):
                weight = ways[origin] * ratios[origin] * share
                while low < bounds[row + 1] and columns[low] < columns[origin] - JUMP:
                    low += 1
                cell = low
                while cell < bounds[row + 1] and columns[cell] <= columns[origin] + JUMP:
                    ways[cell] += weight * moves[columns[cell] - columns[origin] + JUMP]
                    cell += 1
            share *= _ASIDE
        for cell in range(bounds[row], bounds[row + 1]):
            growth[row + 1] += door * ways[cell] * ratios[cell]
