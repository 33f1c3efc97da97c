"""Choosing pairs among scored candidates, where each item has at most one partner or none."""

from collections.abc import Callable
from typing import Any

import numpy as np

from crosspair.arrays import Flags, Floats, Ints
from crosspair.jit import kernel

_ROUNDS = 8


def choose(sources: Ints, targets: Ints, scores: Floats) -> Ints:
    """The candidates taken by going from the best score down and passing over items already paired, in that order."""
    order = np.argsort(-scores, kind="stable")
    taken = [np.zeros(side.max(initial=0) + 1, np.bool_) for side in (sources, targets)]
    chosen = np.zeros(len(order), np.bool_)
    _take_in_order(sources[order].astype(np.int64), targets[order].astype(np.int64), taken[0], taken[1], chosen)
    return order[chosen]


def contested_odds(sources: Ints, targets: Ints, odds: Floats) -> Floats:
    """Each candidate's odds once its rivals are heard, from the odds that it would have alone.

    Two equally good candidates for one item end near even odds; a rival with a better partner costs nothing.
    """
    sources, targets = sources.astype(np.intp), targets.astype(np.intp)
    return propagate(
        odds.astype(np.float64),
        lambda values: np.bincount(sources, values)[sources],
        lambda values: np.bincount(targets, values)[targets],
    )


def propagate(odds: Any, source_total: Callable[[Any], Any], target_total: Callable[[Any], Any]) -> Any:
    """Belief propagation over matchings, in operators only so that fitting can differentiate through it."""
    target_free = 1.0
    for _ in range(_ROUNDS):
        wanted = odds * target_free
        claim = odds / (1 + (source_total(wanted) - wanted))
        target_free = 1 / (1 + (target_total(claim) - claim))
    return claim * target_free


def best_rival(groups: Ints, scores: Floats) -> Floats:
    """For each candidate, the best score among the others of its group; 0 if it has none. Scores are not negative."""
    best, second = np.zeros((2, groups.max(initial=0) + 1), scores.dtype)
    np.maximum.at(best, groups, scores)
    leads = scores == best[groups]
    leads &= np.bincount(groups, leads)[groups] == 1
    np.maximum.at(second, groups[~leads], scores[~leads])
    return np.where(leads, second[groups], best[groups])


@kernel
def _take_in_order(sources: Ints, targets: Ints, source_taken: Flags, target_taken: Flags, chosen: Flags) -> None:
    for at in range(len(sources)):
        if not source_taken[sources[at]] and not target_taken[targets[at]]:
            chosen[at] = source_taken[sources[at]] = target_taken[targets[at]] = True
