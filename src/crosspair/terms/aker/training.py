"""Trains a classifier from a glossary."""

import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from crosspair.arrays import Flags, Floats, Ints
from crosspair.errors import InputError
from crosspair.formats.dictionary import WeightedEntries, read_dictionary
from crosspair.formats.term_list import Choice
from crosspair.matching.calibration import Features
from crosspair.resources import Lexicons, Name, Resources, listed
from crosspair.terms.aker.classifier import Classifier
from crosspair.terms.aker.features import ROLES, FeatureMaker, names_for
from crosspair.terms.aker.method import BLOCK
from crosspair.terms.aker.presets import PRESETS, Preset, preset_name
from crosspair.terms.aker.transliteration import Rules, read_rules
from crosspair.terms.lists import Pairs, load_pairs, numbers_in, term_corpus
from crosspair.text.normalise import normalise
from crosspair.workers import Progress, Workers, slices

logger = logging.getLogger(__name__)

FEWEST_POSITIVES = 10
MOST_POSITIVES = 10_000
_COST = 10
_LEAST_COVERAGE = 0.66
_ADDED_PER_STEP = 3000
_WORDS = re.compile(r"\w+")

Examples = tuple[Floats, Flags]
"""A row of features for each pair, and whether the pair is right."""


def train_terms(
    glossary: Pairs,
    lexicon: Lexicons,
    *,
    preset: str | None = None,
    favour: str | None = None,
    rules: Name | None = None,
    src_column: str | None = None,
    tgt_column: str | None = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Classifier:
    """A classifier for `align_terms(method="aker")`, from right pairs. Wrong pairs are made by mixing them."""
    name = preset_name(preset, favour)
    if not listed(lexicon):
        raise InputError("Training needs a dictionary or a bitext. Give one with --lexicon.")
    added = read_rules(Path(rules)) if rules else {}
    choices = Choice("source", src_column, src_lang), Choice("target", tgt_column, tgt_lang)
    pairs = load_pairs(glossary, choices, "The glossary", encoding)
    if PRESETS[name].in_corpus:
        pairs = in_bitexts(pairs, lexicon, encoding)
    _check_enough(len(pairs), "that occur in the bitext" if PRESETS[name].in_corpus else "with both terms")
    workers = Workers(threads, progress)
    terms = list(zip(*pairs, strict=True))
    lists = [term_corpus(terms[side], choices[side].language, "The glossary") for side in (0, 1)]
    words = Resources(lexicon, encoding=encoding, workers=workers).dictionary_for(lists[0], lists[1])
    numbers = np.array([numbers_in(lists[side], terms[side]) for side in (0, 1)])
    sources, targets = np.unique(numbers[:, (numbers >= 0).all(0)], axis=1)
    maker = FeatureMaker(lists[0], lists[1], words, PRESETS[name], [added])
    return fit_classifier(examples_of(maker, sources, targets, PRESETS[name], workers), name, added)


def examples_of(maker: FeatureMaker, sources: Ints, targets: Ints, preset: Preset, workers: Workers) -> Examples:
    """The right pairs that the preset keeps, and for each its source term with other pairs' targets."""
    generator = np.random.default_rng(0)
    kept = generator.permutation(np.flatnonzero(_kept(maker.features(sources, targets), preset)))[:MOST_POSITIVES]
    _check_enough(len(kept), "that the lexicon explains well enough for this preset")
    left = np.repeat(sources[kept], preset.negatives)
    right = targets[(np.repeat(kept, preset.negatives) + generator.integers(1, len(targets), len(left))) % len(targets)]
    wrong = ~np.isin(left.astype(np.int64) << 32 | right, sources.astype(np.int64) << 32 | targets)
    _check_enough(int(wrong.sum()), "that can be mixed into wrong ones")
    left, right = np.append(sources[kept], left[wrong]), np.append(targets[kept], right[wrong])
    rows = np.empty((len(left), len(names_for(preset))), np.float32)

    def fill(part: slice) -> None:
        features = maker.features(left[part], right[part])
        rows[part] = np.array([features[name] for name in names_for(preset)]).T

    workers.map(fill, slices(len(left), BLOCK), "Computing features")
    logger.info("Training on %s right pairs and %s wrong ones.", f"{len(kept):,}", f"{wrong.sum():,}")
    return rows, np.arange(len(left)) < len(kept)


def fit_classifier(examples: Examples, preset: str, rules: Rules) -> Classifier:
    """Pairs outside the margin do not move an SVM, so it trains on a few and adds those inside until none is left."""
    rows, right = examples
    used = right.copy()
    used[np.flatnonzero(~right)[:: max(1, len(rows) // _ADDED_PER_STEP)]] = True
    while True:
        classifier = _fit(rows[used], right[used], preset, rules)
        margins = np.concatenate([classifier.decide(rows[part]) for part in slices(len(rows), BLOCK)])
        inside = np.flatnonzero(~used & (margins > -0.999))
        if not len(inside):
            return classifier
        used[inside[np.argsort(-margins[inside], kind="stable")[: max(_ADDED_PER_STEP, used.sum() // 2)]]] = True


def in_bitexts(
    pairs: Sequence[tuple[str, str]], lexicons: Lexicons, encoding: str | None = None
) -> list[tuple[str, str]]:
    """The pairs whose two terms both occur in the text of the lexicons."""
    import polars as pl

    contents = [
        read_dictionary(Path(item), encoding) for item in listed(lexicons) if isinstance(item, str | os.PathLike)
    ]
    texts = [
        text for content in contents if not isinstance(content, WeightedEntries) for pair in content for text in pair
    ]
    if not texts:
        raise InputError("The preset in-corpus looks for the terms in a bitext. Give one as --lexicon.")
    wanted = list({_spaced(term) for pair in pairs for term in pair})
    met = pl.DataFrame({"text": map(_spaced, texts)}).select(pl.col("text").str.extract_many(wanted, overlapping=True))
    found = {term for terms in met["text"].to_list() for term in terms}
    return [pair for pair in pairs if all(_spaced(term) in found for term in pair)]


def _spaced(text: str) -> str:
    return f" {' '.join(_WORDS.findall(normalise(text)))} "


def _kept(features: Features, preset: Preset) -> Flags:
    first, last = (np.all([features[f"{role}_{end}_translated"] for role in ROLES], 0) for end in ("first", "last"))
    if not preset.filtered:
        return np.ones_like(first)
    kept = first & last & np.all([features[f"{role}_covered"] > _LEAST_COVERAGE for role in ROLES], 0)
    if not preset.cognates:
        return kept
    first_cognate, last_cognate = features["first_cognate"] > 0, features["last_cognate"] > 0
    first, last = features["source_first_translated"] > 0, features["source_last_translated"] > 0
    return kept | (first_cognate & last_cognate) | (first & last_cognate) | (first_cognate & last)


def _fit(rows: Floats, right: Flags, preset: str, rules: Rules) -> Classifier:
    from sklearn.svm import SVC, LinearSVC

    if not PRESETS[preset].cognates:
        linear = LinearSVC(C=_COST, dual=False, intercept_scaling=10).fit(rows, right)
        return Classifier(preset, linear.coef_.round(6), np.ones(1), round(float(linear.intercept_[0]), 6), 0, rules)
    gamma = 1 / rows.shape[1]
    machine = SVC(C=_COST, gamma=gamma).fit(rows, right)
    vectors, weights = machine.support_vectors_.astype(np.float64).round(4), machine.dual_coef_[0].round(6)
    return Classifier(preset, vectors, weights, round(float(machine.intercept_[0]), 6), gamma, rules)


def _check_enough(count: int, which: str) -> None:
    if count < FEWEST_POSITIVES:
        raise InputError(
            f"The glossary has {count} pairs {which}, and training needs {FEWEST_POSITIVES}. "
            "Give more pairs or a larger lexicon, or choose another --preset."
        )
