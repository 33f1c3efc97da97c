"""Gathers likely cells into runs, each of which may be one passage, and describes the runs."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from crosspair.arrays import Floats, Ints, ranks_within
from crosspair.matching.calibration import Features
from crosspair.reuse.cells import Cells, neighbours
from crosspair.reuse.chains import JUMP
from crosspair.reuse.groups import highest
from crosspair.reuse.side import Side

_LEAST_CHANCE = 0.1
_OF_THE_SUREST = 0.4  # the chance that a cell needs, as a share of its run's highest
_GAP = 5  # suspicious sentences from one match to the next
_EVEN_EVIDENCE, _ODDS_PER_EVIDENCE = 8.0, 0.5
_USUAL_CONFLICTS = 0.25  # in a translated sentence, from converted units and times
_AVERAGED = (
    "explained_here",
    "explained_there",
    "missed_here",
    "missed_there",
    "length_mismatch",
    "usually_known",
    "background",
    "foreign",
    "lopsided_here",
    "lopsided_there",
    "gap_here",
    "gap_there",
    "kept_here",
    "kept_there",
)
_SUMMED = ("gain", "fresh", "near", "names", "numbers", "terms", "plain", "in_order", "strong")


class Runs(NamedTuple):
    """Parallel arrays with an entry for each cell in a run. Runs are numbered from 0."""

    places: Ints  # among the cells that the runs were gathered from
    cells: Cells
    numbers: Ints
    leading: Ints  # the entries that are the likeliest of their row

    def total(self, values: Floats) -> Floats:
        """Each run's sum of a value for each leading entry."""
        return np.asarray(np.bincount(self.numbers[self.leading], values), np.float64)

    def extent(self, sentences: Ints) -> tuple[Ints, Ints]:
        """Each run's first and last of its rows, or of its columns."""
        return -highest(self.numbers, -sentences), highest(self.numbers, sentences)


def gather_runs(cells: Cells, chances: Floats, suspicious: Side, source: Side) -> Runs:
    def numbered(places: Ints) -> Runs:
        own = cells.take(places)
        edges = neighbours(own, suspicious, source, _GAP, JUMP)
        graph = csr_array((np.ones(len(edges[0]), np.int8), edges), (len(places),) * 2)
        leading = np.flatnonzero(ranks_within(own.rows, chances[places]) == 0)
        return Runs(places, own, connected_components(graph, directed=False)[1], leading)

    # A sentence has one origin, which may be a few source sentences in a row.
    best = np.zeros(len(suspicious), np.int32)
    firsts = cells.take(ranks_within(cells.rows, chances) == 0)
    best[firsts.rows] = firsts.columns
    origin = best[cells.rows]
    near = (np.abs(cells.columns - origin) <= 2) & (source.documents[cells.columns] == source.documents[origin])
    loose = numbered(np.flatnonzero(near & (chances > _LEAST_CHANCE)))
    surest = highest(loose.numbers, chances[loose.places])[loose.numbers]
    return numbered(loose.places[chances[loose.places] >= _OF_THE_SUREST * surest])


def run_features(runs: Runs, of_cells: Features, suspicious: Side, source: Side) -> Features:
    """`of_cells` describes the cells that the runs were gathered from: their `evidence`, `rival` and `member` too."""
    own = {name: values[runs.places[runs.leading]] for name, values in of_cells.items()}
    rows, columns = runs.cells.take(runs.leading)
    numbers, evidence = runs.numbers[runs.leading], own["evidence"]
    count, letters = np.bincount(numbers), runs.total(suspicious.lengths[rows])
    heights, widths = (last - first + 1 for first, last in map(runs.extent, runs.cells))
    in_order = np.append(False, (np.diff(rows) == 1) & (np.diff(columns) == 1))
    ranks = ranks_within(numbers, evidence)
    features = {
        "count": np.log(count),
        "letters": np.log(letters + 15),
        "evidence": np.arcsinh(runs.total(evidence) / 5),
        "mean_evidence": np.arcsinh(runs.total(evidence) / count),
        "margin": np.arcsinh(runs.total(evidence - own["rival"]) / 5),
        "rival": runs.total(own["rival"]) / count,
        "surest": highest(numbers, own["member"]),
        "mean_member": runs.total(own["member"]) / count,
        "length_agreement": np.arcsinh(runs.total(-1.2 - own["length_mismatch"])),
        "filled_here": count / heights,
        "filled_there": np.minimum(count / widths, 2),
        "well_matched": np.log1p(runs.total(suspicious.lengths[rows] * (evidence > 4)) / 100),
        "in_order": runs.total(in_order) / count,
        "collection": np.full(len(count), np.log(min(len(source), 20_000) + 200)),
    }
    features |= {f"evidence_{rank + 1}": np.arcsinh(runs.total(evidence * (ranks == rank))) for rank in range(3)}
    features |= {f"mean_{name}": runs.total(own[name]) / count for name in _AVERAGED}
    return features | {
        f"{name}_density": np.log1p(runs.total(np.expm1(own[name])) * 300 / (letters + 30)) for name in _SUMMED
    }


def restrained(log_odds: Floats, runs: Runs, of_cells: Features) -> Floats:
    """Guards against text unlike any that the network was fitted on.

    A run is never surer than its sentences allow, and reports that follow one pattern with other figures are no reuse.
    """
    places = runs.places[runs.leading]
    ceiling = _ODDS_PER_EVIDENCE * (runs.total(of_cells["evidence"][places]) - _EVEN_EVIDENCE)
    conflicts = np.expm1(np.minimum(of_cells["numbers_missed_here"], of_cells["numbers_missed_there"]))[places]
    return np.minimum(log_odds, ceiling) - np.maximum(runs.total(conflicts - _USUAL_CONFLICTS), 0)
