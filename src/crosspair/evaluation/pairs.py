"""Precision, recall and F1 of a list of pairs."""

import logging
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.sentences.pairs import Pairs, load_id_pairs

logger = logging.getLogger(__name__)


class PairScores(NamedTuple):
    precision: float
    recall: float
    f1: float
    right: int
    found: int
    expected: int


def evaluate_pairs(result: Pairs, gold: Pairs, *, encoding: str | None = None) -> PairScores:
    """Compare found pairs of documents or terms with the right ones. A repeated pair counts once."""
    found, expected = set(load_id_pairs(result, "result", encoding)), set(load_id_pairs(gold, "gold", encoding))
    if not expected:
        raise InputError("The gold list has no pairs.")
    right = len(found & expected)
    if not right and found & {pair[::-1] for pair in expected}:
        raise InputError("The gold list has its two columns the other way round from the result. Swap them.")
    if found and not right:
        logger.warning(
            "No pair is right. The result has such as %s, and the gold such as %s.", min(found), min(expected)
        )
    f1 = 2 * right / (len(found) + len(expected))
    return PairScores(right / max(len(found), 1), right / len(expected), f1, right, len(found), len(expected))
