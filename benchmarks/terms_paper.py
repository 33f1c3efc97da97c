"""Redoes the experiments of Repar, Martinc and Pollak (2020), with each of their configurations and with the default.

python benchmarks/terms_paper.py ../shared/data [--encoder sentence-transformers/LaBSE]

For Slovenian, French and Dutch: 600 right pairs among 1.3 million wrong ones, each judged alone. No term comes from the
training file. Then the karst test: all pairs of 52 terms a side.
"""

import argparse
import random
import sys
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "scripts"))

from term_sets import concepts, lexicon_into_english

from crosspair.evaluation.pairs import evaluate_pairs
from crosspair.formats.pairs import read_pairs
from crosspair.terms.aker.presets import PRESETS
from crosspair.terms.align import align_terms
from crosspair.terms.lists import key_of

POSITIVES_PER_KIND = 200
NEGATIVES = 1_300_000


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", help="also run the default with this model")
    parser.add_argument("--presets", nargs="*", default=list(PRESETS))
    parser.add_argument("--tests", nargs="+", default=["sl", "fr", "nl", "karst"])
    arguments = parser.parse_args()
    print("| Test | Configuration | Precision | Recall | F1 |\n|---|---|--:|--:|--:|")
    for name, language, pairs, positives, candidates in tests(arguments.data):
        if name not in arguments.tests:
            continue
        lexicon = lexicon_into_english(arguments.data, language)
        settings = {preset: {"method": "aker", "preset": preset, "lexicon": lexicon} for preset in arguments.presets}
        settings |= {"default": {}, "default, lexicon": {"lexicon": lexicon}}
        if arguments.encoder:
            settings["default, encoder"] = {"encoder": arguments.encoder}
            settings["default, encoder, lexicon"] = {"encoder": arguments.encoder, "lexicon": lexicon}
        # Sorted, so that a term's place says nothing of its partner.
        lists = [sorted(terms) for terms in zip(*pairs, strict=True)]
        for label, options in settings.items():
            found = align_terms(*lists, candidates=candidates, src_lang="en", tgt_lang=language, **options)
            scores = evaluate_pairs(found, positives)
            print(f"| {name} | {label} | {scores.precision:.3f} | {scores.recall:.3f} | {scores.f1:.3f} |", flush=True)


if __name__ == "__main__":
    main()
