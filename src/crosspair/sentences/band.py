"""The part of the alignment lattice that is worth searching.

Node (i, j) stands between sentences: i source and j target ones lie before it. All document pairs form one lattice,
whose path passes through the corner where each pair ends and the next begins.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Ints, bounds_of, spans

_MARGIN = 2
_LARGEST_BOX = 250_000  # nodes between two anchors; a larger box is searched near its diagonal only
_DIAGONAL_STEP = 40
_PIECE_NODES = 25_000
_LARGEST_PIECE = 16  # in multiples of that


class Band(NamedTuple):
    """Row `i` has the nodes `lows[i]` to `highs[i]`, both included. Node (i, j) is number `origins[i] + j`."""

    lows: Ints
    highs: Ints
    origins: Ints

    @staticmethod
    def between(lows: Ints, highs: Ints) -> "Band":
        return Band(lows, highs, bounds_of(highs - lows + 1)[:-1] - lows)

    @property
    def size(self) -> int:
        return int(self.origins[-1] + self.highs[-1] + 1)

    def transposed(self) -> "Band":
        columns = np.arange(self.highs[-1] + 1)
        return Band.between(np.searchsorted(self.highs, columns), np.searchsorted(self.lows, columns, "right") - 1)


class Piece(NamedTuple):
    """A stretch that is aligned on its own, with its band counted from its first node."""

    row: int
    column: int
    band: Band

    @property
    def bottom(self) -> int:
        return self.row + len(self.band.lows) - 1

    @property
    def right(self) -> int:
        return self.column + int(self.band.highs[-1])


def pieces_around(anchors: Ints, corners: Ints) -> list[Piece]:
    """A band that holds the boxes between anchors, cut into pieces. Both arguments are rising (row, column) pairs.

    The path may miss any one anchor, so a false one does no harm.
    """
    points = np.concatenate([corners, anchors])
    order = np.argsort(points.sum(1), kind="stable")
    steps = np.diff(points[order], axis=0, prepend=[[0, 0]], append=points[order[-1:]])
    on_diagonal = (steps == 1).all(1)
    firm = (order < len(corners)) | (on_diagonal[:-1] & on_diagonal[1:])
    points, firm = _with_diagonals(points[order], firm)

    rows = np.arange(corners[-1, 0] + 1)
    before = np.searchsorted(points[:, 0], rows - _MARGIN, "right") - 2
    after = np.searchsorted(points[:, 0], rows + _MARGIN) + 1
    lows = np.maximum(
        points[:, 1].take(before, mode="clip") - _MARGIN,
        corners[:, 1].take(np.searchsorted(corners[:, 0], rows) - 1, mode="clip"),
    )
    highs = np.minimum(
        points[:, 1].take(after, mode="clip") + _MARGIN,
        corners[:, 1].take(np.searchsorted(corners[:, 0], rows, "right"), mode="clip"),
    )
    cuts = points[_cuts(bounds_of(highs - lows + 1)[points[:, 0]] // _PIECE_NODES, firm)].tolist()
    return [
        Piece(top, left, Band.between(*(edge[top : bottom + 1].clip(left, right) - left for edge in (lows, highs))))
        for (top, left), (bottom, right) in pairwise(cuts)
        if bottom > top and right > left
    ]


def _with_diagonals(points: Ints, firm: Flags) -> tuple[Ints, Flags]:
    """Add points along the diagonal of each large box, which keeps the band's size linear."""
    steps = np.diff(points, axis=0, append=points[-1:])
    counts = np.where(steps.prod(1) > _LARGEST_BOX, steps.min(1) // _DIAGONAL_STEP + 1, 1)
    boxes, places = np.repeat(np.arange(len(points)), counts), spans(np.zeros_like(counts), counts)
    return points[boxes] + steps[boxes] * places[:, None] // counts[boxes, None], firm[boxes] & (places == 0)


def _cuts(shares: Ints, firm: Flags) -> Ints:
    """Cut at the first firm point of each share of the nodes, and elsewhere only to keep memory bounded."""
    wanted = firm | ~np.isin(shares // _LARGEST_PIECE, shares[firm] // _LARGEST_PIECE)
    chosen = np.flatnonzero(wanted)
    groups = np.where(firm, shares, -1 - shares // _LARGEST_PIECE)[chosen]
    return np.union1d(chosen[np.unique(groups, return_index=True)[1]], [0, len(shares) - 1])
