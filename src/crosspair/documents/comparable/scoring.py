"""Scores the documents that found no translation by how alike their subjects are."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, ranks_within
from crosspair.documents.comparable.grid import Grid
from crosspair.documents.comparable.leftovers import FEWEST_PAIRS, Leftovers
from crosspair.documents.comparable.views import through_anchors, views
from crosspair.documents.comparison import Account, compare
from crosspair.documents.engine import Round
from crosspair.documents.features import order_features
from crosspair.documents.matches import COMPARABLE, LIKELY, Matches
from crosspair.documents.side import Side
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.vectors import WordVectors
from crosspair.matching.calibration import Features, Prior, joined
from crosspair.matching.one_to_one import best_rival
from crosspair.workers import Workers, slices

PRIOR = Path(__file__).with_name("prior.json")  # for collections known to be comparable
WARY_PRIOR = Path(__file__).with_name("wary_prior.json")

_JUDGED = 4  # candidates for each source
_OPENING_WEIGHT, _ANCHOR_WEIGHT = 0.3, 0.6
_FEWEST_ANCHORS = 30
# Any two collections on one theme hold a few look-alikes. Comparable collections are those that hold many.
_LEAST_SHARE, _AMPLE_SHARE = 0.2, 0.5
_LEAST_EXPECTED = 2.6  # right pairs; among a handful, three faint look-alikes turn up by chance
_ROWS_PER_STEP = 500


class Described(NamedTuple):
    sources: Ints  # rows of the two sides
    targets: Ints
    features: Features


def score_comparable(described: Described, left: Leftovers) -> Matches:
    """Nothing, unless a fair share of the leftovers pair up even by a prior that expects mere look-alikes."""
    sources, targets, features = described

    def scores(path: Path) -> Floats:
        prior = Prior.load(path)
        return prior.probabilities(sources, targets, prior.log_odds(features), left.counts)

    likely = (wary := scores(WARY_PRIOR))[wary >= LIKELY]
    found, smaller = len(likely), min(left.counts)
    # The few strays among many translations reach a share by chance far more easily.
    allowance = 2 * np.sqrt(smaller) if left.translations > found else 0
    # The larger the other side, the likelier it holds a look-alike for anything.
    share = min(_LEAST_SHARE * np.sqrt(max(left.counts) / smaller), _AMPLE_SHARE)
    if found < max(FEWEST_PAIRS, share * smaller + allowance) or likely.sum() < _LEAST_EXPECTED:
        return Matches.none()
    return Matches.of(sources, targets, scores(PRIOR), COMPARABLE)


def describe_comparable(
    source: Side,
    target: Side,
    translated: Round,
    left: Leftovers,
    given: Lexicon,
    vectors: WordVectors | None,
    workers: Workers,
) -> Described:
    seen = dict(views(source, target, (left.sources, left.targets), given, vectors))
    grid = Grid([view for name, view in seen.items() if "body" in name and "vectors" not in name], left.ranges, workers)
    standard = {name: grid.standardised(view) for name, view in seen.items()}
    spelling = seen["body spelling"]
    del seen
    body, opening = (_blend({name: z for name, z in standard.items() if part in name}) for part in ("body", "opening"))
    direct = grid.restandardised(body + _OPENING_WEIGHT * opening)
    indirect = np.zeros_like(direct)
    for _ in range(2):
        sources, targets = grid.surest(direct + _ANCHOR_WEIGHT * indirect)
        if len(sources) >= _FEWEST_ANCHORS:
            indirect = grid.standardised(through_anchors(spelling, sources, targets, workers))

    total = direct + _ANCHOR_WEIGHT * indirect
    merit = grid.above_neighbours(total)
    kept = np.flatnonzero(ranks_within(grid.sources, merit) < _JUDGED)
    sources, targets = left.sources[grid.sources[kept]], left.targets[grid.targets[kept]]
    leads = [(merit - _best_rival(side, merit))[kept] for side in (grid.sources, grid.targets)]
    features = {
        "merit": merit[kept],
        "lead_min": np.minimum(*leads),
        "lead_max": np.maximum(*leads),
        "similarity": total[0][grid.found][kept],
        "body": grid.above_neighbours(body)[kept],
        "opening": grid.above_neighbours(opening)[kept],
    }
    features = {name: np.arcsinh(values) for name, values in features.items()}
    features["size"] = np.full(len(kept), np.log(min(*left.counts, 500)))
    features["clear_share"] = np.full(len(kept), (np.minimum(*leads) > 1).sum() / (min(left.counts) + 10))

    def as_translations(part: slice) -> Features:
        # Near-duplicates of a translation look alike too, but in the same order.
        compared = compare(source, target, translated.evidence, sources[part], targets[part])
        both = Account(*np.add(compared.source, compared.target))
        return order_features(compared, both, source.lengths[sources[part]] + target.lengths[targets[part]])

    return Described(
        sources, targets, features | joined(workers.map(as_translations, slices(len(kept), _ROWS_PER_STEP)))
    )


def _blend(standard: dict[str, Floats]) -> Floats:
    """The two directions of translation share one vote."""
    return np.sum([z / 2 if name.endswith("ward") else z for name, z in standard.items()], axis=0)


def _best_rival(groups: Ints, merit: Floats) -> Floats:
    floor = -2.0  # about what an unretrieved document would have
    return best_rival(groups, np.maximum(merit - floor, 0)) + floor
