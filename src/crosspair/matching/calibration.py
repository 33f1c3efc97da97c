"""Turns features of candidate pairs into the probability that each pair is right."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from crosspair.arrays import Floats, Ints
from crosspair.matching.one_to_one import contested_odds

LOG_ODDS_LIMIT = 25.0  # keeps sums of odds within the precision of a float
_OVERLAP_ROUNDS = 6


@dataclass(frozen=True, slots=True)
class Prior:
    """A small network, fitted beforehand, that gives a pair's log-odds. Its numbers are plain JSON."""

    layers: list[tuple[Floats, Floats]]
    overlap_weight: float

    @staticmethod
    def load(path: Path) -> "Prior":
        stored = json.loads(path.read_text("utf-8"))
        layers = [(np.array(weights, np.float32), np.array(bias, np.float32)) for weights, bias in stored["layers"]]
        return Prior(layers, stored["overlap_weight"])

    def log_odds(self, features: Floats) -> Floats:
        for weights, bias in self.layers[:-1]:
            features = np.maximum(features @ weights + bias, 0)
        weights, bias = self.layers[-1]
        return (features @ weights + bias)[:, 0]


def overlap_log_odds(pairs: float, source_count: int, target_count: int) -> float:
    """The log-odds that an item has a partner, averaged over the two sides."""
    count = min(source_count, target_count)
    return float(np.log((pairs + 1 + count / 100) / (max(count - pairs, 0) + 1 + count / 10)))


def probabilities(
    sources: Ints, targets: Ints, log_odds: Floats, overlap_weight: float, source_count: int, target_count: int
) -> Floats:
    """Weigh each candidate against its rivals, and against how many items seem to have a partner at all."""
    shift, estimate = 0.0, np.zeros(len(log_odds))
    for _ in range(_OVERLAP_ROUNDS):
        odds = contested_odds(sources, targets, np.exp(np.clip(log_odds + shift, -LOG_ODDS_LIMIT, LOG_ODDS_LIMIT)))
        estimate = odds / (1 + odds)
        previous, shift = shift, overlap_weight * overlap_log_odds(estimate.sum(), source_count, target_count)
        if abs(shift - previous) < 0.05:
            break
    return estimate
