"""Each row's nearest rows of another matrix, both ways, without comparing everything when the two are large."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged
from crosspair.jit import kernel
from crosspair.lexicon.vectors import unit_rows
from crosspair.workers import slices

EXACT_PAIRS = 200_000_000
CELL_ROWS = 100
SOURCE_CELLS, TARGET_CELLS = 6, 4
_BLOCK_CELLS = 2_000_000
# Products of unit rows rounded to this grid are exact in float32, so no order of summing, and hence no thread count,
# can change them.
_GRID = 2048


class Nearest(NamedTuple):
    """A row for each word, best first. Places that stay empty have the number -1."""

    numbers: Ints
    cosines: Floats

    @staticmethod
    def blank(rows: int, count: int) -> "Nearest":
        return Nearest(np.full((rows, count), -1, np.int32), np.full((rows, count), -2, np.float32))


def nearest_both_ways(sources: Floats, targets: Floats, count: int) -> tuple[Nearest, Nearest]:
    """The `count` nearest targets of each source, and sources of each target. Rows have unit length."""
    sources, targets = _on_grid(sources), _on_grid(targets)
    forward, backward = Nearest.blank(len(sources), count), Nearest.blank(len(targets), count)
    groups = [(np.arange(len(sources), dtype=np.int32), np.arange(len(targets), dtype=np.int32))]
    if len(sources) * len(targets) > EXACT_PAIRS:
        centres = _centres(np.concatenate([sources, targets]), min(len(sources), len(targets)) // CELL_ROWS + 1)
        source_cells, target_cells = _members(sources, centres, SOURCE_CELLS), _members(targets, centres, TARGET_CELLS)
        groups = [(source_cells.row(cell), target_cells.row(cell)) for cell in range(len(centres))]
    for rows, columns in groups:
        _compare(sources, targets, rows, columns, forward, backward)
    return forward, backward


def pair_cosines(sources: Floats, targets: Floats, rows: Ints, columns: Ints) -> Floats:
    """The cosine of each `sources[rows[i]]` and `targets[columns[i]]`. Rows have unit length."""
    products = np.empty(len(rows), np.int32)
    whole = (np.round(side * np.float32(_GRID)).astype(np.int16) for side in (sources, targets))
    _multiply(next(whole), next(whole), rows.astype(np.int32), columns.astype(np.int32), products)
    return (products / _GRID**2).astype(np.float32)


def _on_grid(rows: Floats) -> Floats:
    return np.round(rows * np.float32(_GRID)) / np.float32(_GRID)


def _compare(sources: Floats, targets: Floats, rows: Ints, columns: Ints, forward: Nearest, backward: Nearest) -> None:
    for wide in slices(len(columns), 4096):
        chosen = targets[columns[wide]].T
        for tall in slices(len(rows), _BLOCK_CELLS // max(chosen.shape[1], 1)):
            floors = backward.cosines[columns[wide], -1]
            _offer(sources[rows[tall]] @ chosen, rows[tall], columns[wide], floors, forward, backward)


def _members(rows: Floats, centres: Floats, count: int) -> Ragged:
    """The rows of each cell, where a row joins its `count` nearest centres."""
    nearest, unused = Nearest.blank(len(rows), min(count, len(centres))), Nearest.blank(len(centres), 1)
    _compare(
        rows, centres, np.arange(len(rows), dtype=np.int32), np.arange(len(centres), dtype=np.int32), nearest, unused
    )
    cells = nearest.numbers.ravel()
    bounds = np.arange(len(rows) + 1) * nearest.numbers.shape[1]
    by_cell = csr_array((np.ones(len(cells), np.bool_), cells, bounds), (len(rows), len(centres))).tocsc()
    return Ragged(by_cell.indptr.astype(np.int64), by_cell.indices.astype(np.int32))


def _centres(rows: Floats, count: int) -> Floats:
    """A few rounds of spherical k-means on a sample."""
    sample = rows[np.random.default_rng(0).permutation(len(rows))[: 40 * count]]
    centres = sample[:count]
    for _ in range(3):
        cells = _members(sample, centres, 1)
        sums = csr_array((np.ones(len(sample), np.float32), cells.values, cells.bounds), (count, len(sample)))
        centres = _on_grid(unit_rows(sums @ sample))
    return centres


@kernel
def _insert(nearest: Nearest, row: int, number: int, cosine: float) -> float:
    """Returns the row's lowest cosine."""
    numbers, cosines = nearest
    at = last = numbers.shape[1] - 1
    for place in range(last + 1):
        if numbers[row, place] == number:  # the two share several cells
            return cosines[row, last]
    while at and cosines[row, at - 1] < cosine:
        numbers[row, at], cosines[row, at] = numbers[row, at - 1], cosines[row, at - 1]
        at -= 1
    numbers[row, at], cosines[row, at] = number, cosine
    return cosines[row, last]


@kernel
def _offer(cosines: Floats, rows: Ints, columns: Ints, floors: Floats, forward: Nearest, backward: Nearest) -> None:
    for i in range(len(rows)):
        floor = forward.cosines[rows[i], -1]
        for j in range(len(columns)):
            cosine = cosines[i, j]
            if cosine > floor:
                floor = _insert(forward, rows[i], columns[j], cosine)
            if cosine > floors[j]:
                floors[j] = _insert(backward, columns[j], rows[i], cosine)


@kernel
def _multiply(sources: Ints, targets: Ints, rows: Ints, columns: Ints, products: Ints) -> None:
    for pair in range(len(rows)):
        source, target, total = sources[rows[pair]], targets[columns[pair]], np.int32(0)
        for at in range(len(source)):
            total = np.int32(total + source[at] * target[at])
        products[pair] = total
