"""Trains the classifier of each preset of `--method aker`, on the Eurovoc training terms.

The features name no language, so one classifier serves all. It sees Slovenian, French and Dutch with English, in both
directions, each on its own sixth of the terms.

python scripts/train_term_classifiers.py ../shared/data src/crosspair/terms/data/classifiers
"""

import argparse
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from term_sets import bitexts, concepts, lexicon_into_english

from crosspair.terms.aker.features import FeatureMaker
from crosspair.terms.aker.presets import PRESETS
from crosspair.terms.aker.training import examples_of, fit_classifier, in_bitexts
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

PARTS = list(product(["sl", "fr", "nl"], [False, True]))


@cache
def training_pairs(data, language, in_corpus):
    pairs = [(row[language], row["en"]) for row in concepts(data / "terms" / "eurovoc-train.tsv")]
    return in_bitexts(pairs, bitexts(data, language)) if in_corpus else pairs


def examples(data, preset, part):
    language, from_english = PARTS[part]
    foreign, english = zip(*training_pairs(data, language, preset.in_corpus)[part :: len(PARTS)], strict=True)
    lists = Corpus.from_texts(foreign, language), Corpus.from_texts(english, "en")
    lexicon = lexicon_into_english(data, language)
    maker = (
        FeatureMaker(*lists[::-1], lexicon.reversed(), preset)
        if from_english
        else FeatureMaker(*lists, lexicon, preset)
    )
    return examples_of(maker, np.arange(len(foreign)), np.arange(len(foreign)), preset, Workers())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    for name, preset in PRESETS.items():
        parts = [examples(arguments.data, preset, part) for part in range(len(PARTS))]
        rows, right = map(np.concatenate, zip(*parts, strict=True))
        fit_classifier((rows, right), name, {}).write(arguments.output / f"{name}.json")
        print(f"{name}: {right.sum():,} positives of {len(right):,}", flush=True)


if __name__ == "__main__":
    main()
