"""Precision, recall and F1 of a list of pairs."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats.pairs import read_pairs

Pairs = str | os.PathLike[str] | Iterable[Sequence[object]]
"""A table of pairs, or rows that start with a source and a target."""


class PairScores(NamedTuple):
    precision: float
    recall: float
    f1: float
    right: int
    found: int
    expected: int


def evaluate_pairs(result: Pairs, gold: Pairs, *, encoding: str | None = None) -> PairScores:
    """Compare found pairs of documents or terms with the right ones. A repeated pair counts once."""
    found, expected = _pairs(result, encoding), _pairs(gold, encoding)
    if not expected:
        raise InputError("The gold list has no pairs.")
    right = len(found & expected)
    if not right and found & {pair[::-1] for pair in expected}:
        raise InputError("The gold list has its two columns the other way round from the result. Swap them.")
    f1 = 2 * right / (len(found) + len(expected))
    return PairScores(right / max(len(found), 1), right / len(expected), f1, right, len(found), len(expected))


def _pairs(given: Pairs, encoding: str | None) -> set[tuple[str, str]]:
    if isinstance(given, str | os.PathLike):
        return set(read_pairs(Path(given), encoding))
    return {(str(row[0]), str(row[1])) for row in given}
