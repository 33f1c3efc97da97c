"""Redoes the experiments of Repar, Martinc and Pollak (2020), with each of their configurations and with the default.

python benchmarks/terms_paper.py ../shared/data [--encoder sentence-transformers/LaBSE]

For Slovenian, French and Dutch: 600 right pairs among 1.3 million wrong ones, each judged alone. No term comes from the
training file. Then the karst test: all pairs of 52 terms a side.
"""

import argparse
import random
import sys
from collections import defaultdict
from itertools import compress, product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))

from term_sets import concepts, lexicon_into_english

from crosspair.evaluation.pairs import evaluate_pairs
from crosspair.formats.pairs import read_pairs
from crosspair.terms.aker.classifier import chosen_classifier
from crosspair.terms.aker.features import FeatureMaker
from crosspair.terms.aker.method import BLOCK
from crosspair.terms.aker.presets import PRESETS, Preset
from crosspair.terms.align import align_terms
from crosspair.terms.glossary import LIKELY
from crosspair.terms.lists import key_of, numbers_in
from crosspair.text.corpus import Corpus
from crosspair.workers import slices

POSITIVES_PER_KIND = 200
NEGATIVES = 1_300_000
LOWER_CUT = 0.35


def held_out(data, language):
    """English and foreign terms of the concepts outside the training file, each term once."""
    trained = {row["id"] for row in concepts(data / "terms" / "eurovoc-train.tsv")}
    pairs = [(row["en"], row[language]) for row in concepts(data / "terms" / "eurovoc.tsv") if row["id"] not in trained]
    for side in 0, 1:
        pairs = list({key_of(pair[side]): pair for pair in pairs}.values())
    return pairs


def protocol(pairs, rng):
    """The right pairs (single to single, single to multi, multi to multi), and all the candidates."""
    kinds = [[pair for pair in pairs if sum(" " in term for term in pair) == multi] for multi in range(3)]
    positives = [pair for kind in kinds[:2] for pair in rng.sample(kind, min(len(kind), POSITIVES_PER_KIND))]
    positives += rng.sample(kinds[2], 3 * POSITIVES_PER_KIND - len(positives))
    others = range(1, len(pairs))
    negatives = [
        (source, pairs[(at + step) % len(pairs)][1])
        for at, (source, _) in enumerate(pairs)
        for step in rng.sample(others, NEGATIVES // len(pairs))
    ]
    return positives, positives + negatives


def tests(data):
    for language in "sl", "fr", "nl":
        pairs = held_out(data, language)
        yield language, language, pairs, *protocol(pairs, random.Random(0))
    karst = [pair[::-1] for pair in read_pairs(data / "terms" / "karst-sl" / "gold.tsv")]
    yield "karst", "sl", karst, karst, list(product(*zip(*karst, strict=True)))


def accepted_by_presets(names, pairs, language, lexicon, candidates):
    """Presets that read the dictionary alike share one pass over the features."""
    lists = [
        Corpus.from_texts(terms, code) for terms, code in zip(zip(*pairs, strict=True), ("en", language), strict=True)
    ]
    sources, targets = (numbers_in(*given) for given in zip(lists, zip(*candidates, strict=True), strict=True))
    accepted = {name: [] for name in names}
    classifiers = {name: chosen_classifier(name, None, None) for name in names}
    readings = defaultdict(list)
    for name in names:
        readings[Preset(cleaned=PRESETS[name].cleaned, lemmas=PRESETS[name].lemmas)].append(name)
    for reading, sharing in readings.items():
        maker = FeatureMaker(*lists, lexicon.reversed(), reading)
        for part in slices(len(candidates), BLOCK):
            features = maker.features(sources[part], targets[part])
            for name in sharing:
                accepted[name] += compress(candidates[part], classifiers[name].margins(features) >= 0)
    return accepted


def accepted_by_default(pairs, language, lexicon, candidates, encoder):
    settings = {"default": {}, "default, lexicon": {"lexicon": lexicon}}
    if encoder:
        settings["default, encoder"] = {"encoder": encoder}
        settings["default, encoder, lexicon"] = {"encoder": encoder, "lexicon": lexicon}
    # Sorted, so that a term's place says nothing of its partner.
    lists = [sorted(terms) for terms in zip(*pairs, strict=True)]
    accepted = {}
    for label, options in settings.items():
        found = align_terms(
            *lists, candidates=candidates, min_score=LOWER_CUT, src_lang="en", tgt_lang=language, **options
        )
        accepted[label] = [row for row in found if row.score >= LIKELY]
        accepted[f"{label}, --min-score {LOWER_CUT}"] = found
    return accepted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", help="also run the default with this model")
    parser.add_argument("--methods", nargs="+", default=["aker", "auto"])
    parser.add_argument("--tests", nargs="+", default=["sl", "fr", "nl", "karst"])
    arguments = parser.parse_args()
    print("| Test | Configuration | Precision | Recall | F1 |\n|---|---|--:|--:|--:|")
    for name, language, pairs, positives, candidates in tests(arguments.data):
        if name not in arguments.tests:
            continue
        lexicon = lexicon_into_english(arguments.data, language)
        accepted = {}
        if "aker" in arguments.methods:
            accepted |= accepted_by_presets(list(PRESETS), pairs, language, lexicon, candidates)
        if "auto" in arguments.methods:
            accepted |= accepted_by_default(pairs, language, lexicon, candidates, arguments.encoder)
        for label, found in accepted.items():
            scores = evaluate_pairs(found, positives)
            print(f"| {name} | {label} | {scores.precision:.3f} | {scores.recall:.3f} | {scores.f1:.3f} |", flush=True)


if __name__ == "__main__":
    main()
