"""Settles where beads begin and end, with dearer evidence for those that the search leaves in doubt."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats
from crosspair.matching.calibration import Features
from crosspair.sentences.band import Piece
from crosspair.sentences.beads import Beads
from crosspair.sentences.doubts import Doubts, Weighed
from crosspair.sentences.features import boundary_features
from crosspair.sentences.search import Search

WEIGHTS_FILE = Path(__file__).with_name("boundary_weights.json")

Similarity = Callable[[Beads], Floats]
"""Gives the encoder's cosine for the two sides of each bead."""

_PLAUSIBLE = 1e-4
_WORTH_ENCODING = 2e-3
_ENCODING_BUDGET = 2.5  # times the text, in letters
_USUAL_COSINE = 0.8


def settle(search: Search, piece: Piece, similarity: Similarity | None) -> Beads:
    """The piece's beads, counted from its first node."""
    doubts, features = doubts_for_words(search, piece)
    weighed = doubts.settled(weighted(features, _weights()["words"]))
    if similarity:
        doubts, features = doubts_for_encoder(search, piece, weighed, similarity)
        weighed = doubts.settled(weighted(features, _weights()["encoder"]))
    return weighed.best_beads()


def doubts_for_words(search: Search, piece: Piece) -> tuple[Doubts, Features]:
    doubts = search.weigh(piece).doubts(_PLAUSIBLE)
    return doubts, boundary_features(*search.sides(piece), doubts.beads, search.model)


def doubts_for_encoder(
    search: Search, piece: Piece, weighed: Weighed, similarity: Similarity
) -> tuple[Doubts, Features]:
    """Whole beads are embedded, since a sum of sentence vectors blurs the very boundaries that are in question."""
    source, target = search.sides(piece)
    budget = max(_ENCODING_BUDGET * (source.lengths.sum() + target.lengths.sum()), 20_000)
    for least in _WORTH_ENCODING * 2 ** np.arange(6):
        doubts = weighed.doubts(least)
        runs = doubts.beads.source.distinct(), doubts.beads.target.distinct()
        if runs[0].sums(source.lengths).sum() + runs[1].sums(target.lengths).sum() <= budget:
            break
    features = boundary_features(source, target, doubts.beads, search.model)
    cosines = similarity(doubts.beads.moved(piece.row, piece.column))
    # Free translations have lower cosines throughout, so a bead is set against the likely beads of its own text.
    usual = (cosines @ doubts.beads.scores + 2 * _USUAL_COSINE) / (doubts.beads.scores.sum() + 2)
    closeness = np.log((1.05 - max(usual, 0.55)) / (1.05 - cosines))
    return doubts, features | {"closeness": closeness, "closeness_by_size": closeness * features["root_of_letters"]}


def weighted(features: Features, weights: dict[str, float]) -> Floats:
    return np.sum([features[name] * weight for name, weight in weights.items()], 0)


@cache
def _weights() -> dict[str, dict[str, float]]:
    """Fitted by `scripts/fit_sentence_boundaries.py`."""
    return json.loads(WEIGHTS_FILE.read_text("utf-8"))
