"""Describes a cell by its company, to tell a passage's first and last sentences from their neighbours."""

from typing import Any

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.matching.calibration import Features
from crosspair.reuse.cells import Cells, neighbours
from crosspair.reuse.chains import JUMP, Chains
from crosspair.reuse.side import Side

_LEAST_CHANCE = 0.002
_FAR = 8  # suspicious sentences
# Boxes around a cell: the first and last row, then column, counted from its own.
_BOXES = {
    "same_row": (0, 0, -JUMP, JUMP),
    "beside": (0, 0, -1, 1),
    "same_column": (-_FAR, _FAR, 0, 0),
    "above_or_below": (-1, 1, 0, 0),
    "last_in_order": (-1, -1, -1, -1),
    "next_in_order": (1, 1, 1, 1),
    "last_row": (-1, -1, -JUMP, JUMP),
    "next_row": (1, 1, -JUMP, JUMP),
    "earlier_rows": (-_FAR, -1, -JUMP, JUMP),
    "later_rows": (1, _FAR, -JUMP, JUMP),
    "last_column": (-_FAR, _FAR, -1, -1),
    "next_column": (-_FAR, _FAR, 1, 1),
    "earlier_columns": (-_FAR, _FAR, -JUMP, -1),
    "later_columns": (-_FAR, _FAR, 1, JUMP),
    "earlier_in_both": (-_FAR, -1, -JUMP, -1),
    "later_in_both": (1, _FAR, 1, JUMP),
}
_OWN = (
    "size_here",
    "size_there",
    "longer",
    "joined_mismatch",
    "fresh",
    "plain",
    "foreign",
    "explained_here",
    "explained_there",
)


def contenders(cells: Cells, evidence: Floats, chains: Chains) -> Ints:
    """The cells that may belong to a passage: the likely ones, and those that may be joined to a likely one."""
    likely = chains.chances > _LEAST_CHANCE
    beside = np.zeros(len(likely), np.bool_)
    adjacent = np.diff(cells.keys) == 1
    beside[1:] |= adjacent & (chains.chances[:-1] > 0.2)
    beside[:-1] |= adjacent & (chains.chances[1:] > 0.2)
    return np.flatnonzero(likely | (beside & (evidence > -2)))


def context_features(cells: Cells, own: Features, chains: Chains, suspicious: Side, source: Side) -> Features:
    """All the arrays are those of the contenders."""
    evidence = own["evidence"]
    features: dict[str, Any] = {name: own[name] for name in (*_OWN, "usually_known", "rival", "background")} | {
        "evidence": np.arcsinh(evidence),
        "chance": chains.chances,
        "log_chance": np.log(chains.chances + 1e-4),
        "before": chains.before,
        "after": chains.after,
        "whole_row": np.bincount(cells.rows, chains.chances)[cells.rows],
        "collection": np.full(len(evidence), np.log(min(len(source), 20_000) + 200)),
    }
    ours, theirs = neighbours(cells, suspicious, source, _FAR, JUMP)
    down, across = cells.rows[theirs] - cells.rows[ours], cells.columns[theirs] - cells.columns[ours]
    for name, (top, bottom, left, right) in _BOXES.items():
        inside = (down >= top) & (down <= bottom) & (across >= left) & (across <= right)
        features[name] = np.log1p(np.bincount(ours[inside], chains.chances[theirs[inside]], len(evidence)))
    support = chains.chances[theirs] * evidence[theirs]
    features["nearby_evidence"] = np.arcsinh(np.bincount(ours, support, len(evidence)) / 4)
    return features
