"""Times the term jobs at scale.

python benchmarks/terms_speed.py ../shared/data
"""

import argparse
import random
import tempfile
import time
from pathlib import Path

import numpy as np
from terms_paper import NEGATIVES, held_out, lexicon_into_english
from timing import CROSSPAIR, measure

from crosspair.evaluation.terms import evaluate_terms
from crosspair.formats.bitext import read_bitext
from crosspair.terms.aker.features import FeatureMaker
from crosspair.terms.aker.method import BLOCK
from crosspair.terms.aker.presets import PRESETS
from crosspair.terms.lists import key_of
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers, slices

SIZE = 50_000


def features(data, folder):
    english, slovenian = zip(*held_out(data, "sl"), strict=True)
    lexicon = lexicon_into_english(data, "sl").reversed()
    sources, targets = np.random.default_rng(0).integers(len(english), size=(2, NEGATIVES))
    start = time.perf_counter()
    maker = FeatureMaker(
        Corpus.from_texts(english, "en"), Corpus.from_texts(slovenian, "sl"), lexicon, PRESETS["cognates"]
    )
    counts = Workers().map(lambda part: len(maker.features(sources[part], targets[part])), slices(NEGATIVES, BLOCK))
    print(f"{counts[0]} features of {NEGATIVES:,} pairs: {time.perf_counter() - start:.2f} s")


def align(data, folder):
    """No term list is this long, so the shortest interface messages and headings stand in."""
    pairs = [pair for name in ("ui", "lohelp") for pair in read_bitext(data / "bitext" / f"{name}-fr-en.tsv.gz")]
    pairs = [pair for pair in pairs if all(any(map(str.isalpha, text)) for text in pair)]
    for side in 0, 1:
        pairs = list({key_of(pair[side]): pair for pair in pairs}.values())
    pairs = sorted(pairs, key=lambda pair: len(pair[0] + pair[1]))[:SIZE]
    for name, terms in zip(("src.txt", "tgt.txt"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text("\n".join(random.Random(name).sample(terms, len(terms))), "utf-8")
    cost = measure([CROSSPAIR, "terms", "align", folder / "src.txt", folder / "tgt.txt", "-q"], folder / "pairs.tsv")
    print(f"Aligning {len(pairs):,} terms a side: {cost}; F1 {evaluate_terms(folder / 'pairs.tsv', pairs).f1:.3f}")


def extract(data, folder):
    pairs = [pair for name in ("europarl", "lohelp") for pair in read_bitext(data / "bitext" / f"{name}-fr-en.tsv.gz")]
    (folder / "bitext.tsv").write_text("".join(f"{left}\t{right}\n" for left, right in pairs[:SIZE]), "utf-8")
    cost = measure([CROSSPAIR, "terms", "extract", folder / "bitext.tsv", "-q"])
    print(f"Extracting from {SIZE:,} sentence pairs: {cost}")


def main():
    jobs = {job.__name__: job for job in (features, align, extract)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--jobs", nargs="+", choices=jobs, default=list(jobs))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.jobs:
            jobs[name](arguments.data, Path(folder))


if __name__ == "__main__":
    main()
