"""Turns features of candidate pairs into the probability that each pair is right."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.blas import one_blas_thread
from crosspair.matching.one_to_one import contested_odds
from crosspair.workers import slices

Features = dict[str, Floats]
"""Named columns, with a value for each candidate."""
Layers = list[tuple[Floats, Floats]]
"""The weights and biases of a small network."""

LOG_ODDS_LIMIT = 25.0  # keeps sums of odds within the precision of a float
_OVERLAP_ROUNDS = 6
_ROWS_PER_STEP = 4096


@dataclass(frozen=True, slots=True)
class Prior:
    """A small network, fitted beforehand by `scripts/prior_fitting.py`, that gives a pair's log-odds."""

    features: list[str]
    layers: Layers
    overlap_weight: float

    @staticmethod
    def load(path: Path) -> "Prior":
        stored = json.loads(path.read_text("utf-8"))
        return Prior(stored["features"], layers_of(stored["layers"]), stored["overlap_weight"])

    @one_blas_thread()
    def log_odds(self, features: Features) -> Floats:
        columns = [features[name] for name in self.features]
        steps = slices(len(columns[0]), _ROWS_PER_STEP)
        blocks = (np.array([column[rows] for column in columns], np.float32).T for rows in steps)
        return np.concatenate([apply_layers(self.layers, block) for block in blocks])

    def probabilities(self, sources: Ints, targets: Ints, log_odds: Floats, counts: tuple[float, float]) -> Floats:
        """Weigh each candidate against its rivals, and against how many of the `counts` items a side have a partner."""
        shift = 0.0
        for _ in range(_OVERLAP_ROUNDS):
            alone = np.exp(np.clip(log_odds + shift, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT))
            odds = contested_odds(sources, targets, alone)
            estimate = odds / (1 + odds)
            previous, shift = shift, self.overlap_weight * float(overlap_log_odds(estimate.sum(), min(counts)))
            if abs(shift - previous) < 0.1:
                break
        return estimate


def layers_of(stored: Sequence[Sequence[Any]]) -> Layers:
    return [(np.array(weights, np.float32), np.array(bias, np.float32)) for weights, bias in stored]


def apply_layers(layers: Layers, rows: Floats) -> Floats:
    """A network's one output for each row of features."""
    for weights, bias in layers[:-1]:
        rows = rows @ weights
        rows += bias
        np.maximum(rows, 0, out=rows)
    weights, bias = layers[-1]
    return (rows @ weights + bias)[:, 0]


def overlap_log_odds(pairs: Floats | float, count: Floats | float) -> Floats:
    """The log-odds that an item of the smaller side has a partner, held back from either extreme."""
    return np.log((pairs + 1 + count / 100) / (np.maximum(count - pairs, 0) + 1 + count / 10))


def joined(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
