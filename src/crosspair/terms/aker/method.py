"""Classifies given candidates, or every pair of two lists."""

import numpy as np
from scipy.special import expit

from crosspair.arrays import Floats, Ints
from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.terms.aker.classifier import Classifier
from crosspair.terms.aker.features import FeatureMaker
from crosspair.terms.aker.presets import PRESETS
from crosspair.terms.aker.transliteration import Rules
from crosspair.terms.similarity import Pairs
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers, slices

MOST_PAIRS = 100_000_000
BLOCK = 20_000
_LEAST_KEPT = 0.1  # of all pairs, whatever the cut-off, so that memory follows the plausible ones


def align_by_classifier(
    source: Corpus,
    target: Corpus,
    lexicon: Lexicon,
    classifier: Classifier,
    rules: Rules,
    asked: Pairs | None,
    min_score: float,
    workers: Workers,
) -> tuple[Ints, Ints, Floats]:
    """Every pair `asked` about, or else those that reach `min_score`. A score is the logistic of the margin."""
    count = len(asked[0]) if asked else len(source) * len(target)
    if count > MOST_PAIRS:
        raise InputError(
            f"--method aker scores every pair: {count:,} here, and at most {MOST_PAIRS:,}. "
            "Give --candidates, or use the default method."
        )
    maker = FeatureMaker(source, target, lexicon, PRESETS[classifier.preset], [classifier.rules, rules])

    def classify(part: slice) -> tuple[Ints, Ints, Floats]:
        sources, targets = (
            (asked[0][part], asked[1][part]) if asked else np.divmod(np.arange(part.start, part.stop), len(target))
        )
        scores = expit(classifier.margins(maker.features(sources, targets)))
        kept = scores >= (0 if asked else max(min_score, _LEAST_KEPT))
        return sources[kept], targets[kept], scores[kept]

    sources, targets, scores = map(
        np.concatenate, zip(*workers.map(classify, slices(count, BLOCK), "Classifying pairs"), strict=True)
    )
    return sources, targets, scores
