"""Whether each bead is a translation at all, and not merely the best that two texts on one subject have to offer.

A bead is judged by its own words and length, and by its company: in a translated text its neighbours line up too,
while in comparable or unrelated texts it stands alone and must prove itself.
"""

from functools import cache
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.matching.calibration import Features, Prior
from crosspair.sentences.beads import Beads
from crosspair.sentences.boundaries import Similarity
from crosspair.sentences.features import length_mismatch, match_words
from crosspair.sentences.scoring import Model
from crosspair.sentences.side import Side

PRIOR_FILE = Path(__file__).with_name("translation_prior.json")

_NEIGHBOURS = 4  # beads either side
_CHANCE_CERTAINTY = 0.7  # what the beads of unrelated texts can average
_LONG_STRETCH = 6.0  # certainty beyond that, summed: twenty sure beads
_FLUKES = 0.1, 2.0  # where a smaller share of the beads passes, they need so much more log-odds
_CLEAR = 2.5  # log-odds; short unrelated texts often have a bead that passes, but seldom a clear one
_BEYOND_DOUBT = 4.0  # log-odds, for which the encoder is not asked
_TRANSLATED_TEXT = 0.75, 12  # the aligned share, of so many sentences, that shows a text to be a translation


def own_features(source: Side, target: Side, beads: Beads, model: Model) -> Features:
    forward, backward = match_words(source, target, beads, model)
    letters = beads.source.sums(source.lengths) + beads.target.sums(target.lengths)
    words = (forward.near + backward.near) / 2
    return {
        "certainty": -np.log(1.001 - beads.scores),
        "words": np.arcsinh(words / 2),
        "words_by_size": np.arcsinh(100 * words / (letters + 30)),
        "word_order": np.arcsinh(words - (forward.anywhere + backward.anywhere) / 2),
        "explained": np.minimum(forward.explained, backward.explained),
        "expected": (forward.expected + backward.expected) / 2,
        "length_mismatch": length_mismatch(source, target, beads, model),
        "size": np.log(letters + 10).clip(max=7),
        "joined": (beads.moves > 0).astype(float),
    }


def with_company(own: Features, source: Side, target: Side, beads: Beads, model: Model) -> Features:
    """Adds what each bead's unbroken run, its document pair and the whole job are like."""
    pairs = source.pairs[beads.rows - 1]
    runs = beads.source, beads.target
    sizes = [np.bincount(side.pairs) for side in (source, target)]
    aligned = [np.bincount(pairs, one.stops - one.starts, len(sizes[0])) for one in runs]
    shares = [(count / np.maximum(size, 1))[pairs] for count, size in zip(aligned, sizes, strict=True)]
    skipped = sum(one.starts - np.append(0, one.stops[:-1]) for one in runs)
    stretches = np.cumsum((skipped > 2) | (np.diff(pairs, prepend=-1) > 0)) - 1
    features = own | {
        "least_aligned": np.maximum(
            np.minimum(*shares), np.maximum(*shares) ** 2 / 2
        ),  # an excerpt fills one side only
        "stretch_support": np.bincount(stretches, beads.scores - _CHANCE_CERTAINTY)[stretches],
        "most_aligned": np.maximum(*shares),
        "document_size": np.log(np.minimum(*sizes)[pairs]).clip(max=5),
        "stretch_size": np.log(np.bincount(stretches)[stretches]).clip(max=4),
        "all_aligned": np.full(beads.size, max(aligned[0].sum() / source.size, aligned[1].sum() / target.size)),
        "all_size": np.full(beads.size, min(np.log(min(source.size, target.size)), 6)),
        "length_spread": np.full(beads.size, np.log(max(model.habits.spread, 0.1))),
    }
    for name in ("certainty", "words", "length_mismatch", "joined"):
        features[f"nearby_{name}"] = _nearby_mean(own[name], pairs)
        features[f"all_{name}"] = np.full(beads.size, own[name].mean())
    return features


def chance_of_translation(features: Features, beads: Beads, similarity: Similarity | None) -> Floats:
    log_odds = _prior().log_odds(features)
    # The prior knows close translations best. Chance never lines up a long stretch, however freely each bead reads.
    unbroken = features["stretch_support"] > _LONG_STRETCH
    log_odds[unbroken] = np.maximum(log_odds[unbroken], _BEYOND_DOUBT)
    if similarity:
        # Inside a translated text a low cosine means a free rendering; elsewhere it means no translation.
        share, size = _TRANSLATED_TEXT
        inside = unbroken | (features["most_aligned"] > share) & (features["document_size"] > np.log(size))
        asked = np.flatnonzero(np.abs(log_odds) < _BEYOND_DOUBT + 2 * ~inside)
        support = 20 * (similarity(beads.take(asked)) - np.where(inside[asked], 0.45, 0.76))
        log_odds[asked] += support
    elif (log_odds > 0).mean() < _FLUKES[0]:
        log_odds -= _FLUKES[1]
    if log_odds.max() < _CLEAR:
        log_odds -= _CLEAR
    return (1 + np.tanh(log_odds / 2)) / 2


def _nearby_mean(values: Floats, pairs: Ints) -> Floats:
    places = np.arange(len(values))
    starts = np.maximum(places - _NEIGHBOURS, np.searchsorted(pairs, pairs))
    stops = np.minimum(places + _NEIGHBOURS + 1, np.searchsorted(pairs, pairs, "right"))
    running = np.append(0, np.cumsum(values))
    return (running[stops] - running[starts]) / (stops - starts)


@cache
def _prior() -> Prior:
    return Prior.load(PRIOR_FILE)
