"""Fit the prior that says whether a bead is a translation at all. Run `fit_sentence_boundaries.py` first.

Most tasks are drawn from bitext, so their answers are known. The beads of comparable Wikipedia articles are
model-labelled, by LaBSE; the second half of that set is left for measuring.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from prior_fitting import save_prior
from sentence_sets import (
    CIPHER,
    FREE,
    LOSSY,
    ORDINARY,
    Damage,
    TuningSet,
    derive,
    read_bitext,
    read_news,
    read_talks,
    textberg_dev,
)
from sklearn.neural_network import MLPClassifier

from crosspair.arrays import Flags
from crosspair.formats.pairs import read_pairs
from crosspair.inputs import load_corpus
from crosspair.matching.calibration import Features, Prior
from crosspair.resources import Resources
from crosspair.sentences.job import Job, Seeds
from crosspair.sentences.verification import PRIOR_FILE
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

MODEL = "sentence-transformers/LaBSE"
TASKS = 1400
TRANSLATION_COSINE = 0.85  # two definitions of one thing often reach 0.8
EMPHASIS = {"wikipedia": 3, "unrelated": 2}  # an invented pair does more harm than a missed one
CLEAN = Damage((0.01, 0.01), (0.01, 0.01), 0, 0, 0)

Bitext = list[tuple[str, ...]]


class Example(NamedTuple):
    kind: str
    features: Features
    right: Flags


def draw_document(kind: str, bitext: Bitext, size: int, chance: random.Random) -> TuningSet:
    start = chance.randrange(len(bitext) - 3 * size)
    pairs, name = bitext[start : start + size], str(chance.random())
    if kind == "translated":
        return derive(name, pairs, bitext[-400:], chance.choice([CLEAN, CLEAN, ORDINARY, FREE, LOSSY]))
    if kind == "comparable":  # one subject, and few sentences in common
        damage = CLEAN._replace(drop=chance.choice([0.7, 0.85, 1]))
        return derive(name, bitext[start : start + 2 * size], [], damage)
    other = start + len(bitext) // 2
    others = [bitext[(other + n) % len(bitext)] for n in range(max(1, round(size * chance.uniform(0.7, 1.4))))]
    return TuningSet(name, [pair[0] for pair in pairs], [pair[1] for pair in others], [])


def draw_task(bitext: Bitext, chance: random.Random) -> tuple[str, list[TuningSet]]:
    kinds = ["translated", "comparable", "unrelated"]
    if chance.random() < 0.75:
        size = chance.choice([1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 15, 25, 40, 80, 150, 300])
        # Two texts that someone names are more often a translation than not.
        kind = chance.choices(kinds, [5, 1, 3])[0]
        return kind, [draw_document(kind, bitext, size, chance)]
    mix = chance.choice([(1, 0, 0), (8, 0, 1), (4, 1, 2), (1, 6, 1), (0, 0, 1)])
    longest = chance.choice([2, 5, 20])
    drawn = chance.choices(kinds, mix, k=chance.choice([5, 20, 1000 // longest // 2]))
    return f"collection {mix}", [draw_document(kind, bitext, chance.randint(1, longest), chance) for kind in drawn]


def labelled(kind: str, documents: list[TuningSet], resources: Resources) -> Iterator[Example]:
    source, target = (Corpus.from_texts("\n".join(one[side]) for one in documents) for side in (1, 2))
    job = Job(source, target, np.arange(len(documents)), np.arange(len(documents)), True, Workers(1))
    if not job.has_sentences:
        return
    beads, features = job.find_beads(job.search(Seeds(source, target, resources)), None)
    tops, lefts = (side.sentences.bounds for side in job.texts)
    gold = {
        (top + row, left + column)
        for one, top, left in zip(documents, tops.tolist(), lefts.tolist(), strict=False)
        for rows, columns in one.gold
        for row in rows
        for column in columns
    }
    rows, columns = (map(range, *runs) for runs in job.runs(beads))
    right = [any((i, j) in gold for i in some for j in others) for some, others in zip(rows, columns, strict=True)]
    if right:
        yield Example(kind, features, np.array(right))


def drawn_examples(data: Path, vectors: Resources, tasks: int, seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    languages = "de fr", "zh en", "fa en", "sl en", "ru fr", "en zh", "nl en", "en ru"
    bitexts = [read_news(data, *pair.split()) for pair in languages]
    bitexts += [read_talks(data)] * 3 + [read_bitext(data, "europarl-fr")]
    for name in ("tatoeba-nl", "ui-fa", "lohelp-sl"):  # sorted in their files
        bitexts.append(chance.sample(read_bitext(data, name), 5000))
    bitexts += [[(source.translate(CIPHER), target) for source, target in one] for one in bitexts[8:10]]
    for _ in range(tasks):
        resources = vectors if chance.random() < 0.25 else Resources()
        yield from labelled(*draw_task(chance.choice(bitexts), chance), resources)
    for one in textberg_dev(data / "sentences" / "textberg"):
        yield from labelled("dev", [one], Resources())


def wikipedia_examples(folder: Path, encoder: Resources) -> Iterator[Example]:
    pairs = read_pairs(folder / "gold.tsv")
    pairs = pairs[: len(pairs) // 2]
    texts = []
    for name in ("src", "tgt"):
        corpus = load_corpus(folder / f"{name}.jsonl.gz", name)
        texts.append(dict(zip(corpus.ids, corpus.texts, strict=True)))
    groups = [pairs] * 2 + [pairs[start : start + 40] for start in range(0, len(pairs), 40)]
    for number, group in enumerate(groups + [[pair] for pair in pairs[:150]]):
        source = Corpus.from_texts([texts[0][id_] for id_, _ in group], "de")
        target = Corpus.from_texts([texts[1][id_] for _, id_ in group], "en")
        job = Job(source, target, np.arange(len(group)), np.arange(len(group)), False, Workers(1))
        beads, features = job.find_beads(
            job.search(Seeds(source, target, encoder if number % 3 == 1 else Resources())), None
        )
        if beads.size:
            yield Example("wikipedia", features, job.similarity(encoder)(beads) > TRANSLATION_COSINE)


def fit(examples: list[Example], hidden: int = 16, ridge: float = 0.03) -> Prior:
    names = list(examples[0].features)
    table = np.column_stack([np.concatenate([one.features[name] for one in examples]) for name in names])
    # A large task counts for more than a small one, but not in proportion.
    weights = np.concatenate(
        [np.full(len(one.right), len(one.right) ** -0.4 * EMPHASIS.get(one.kind, 1)) for one in examples]
    )
    mean, spread = table.mean(0), table.std(0)
    network = MLPClassifier((hidden,), alpha=ridge, learning_rate_init=0.004, max_iter=60, tol=5e-4, random_state=0)
    network.fit((table - mean) / spread, np.concatenate([one.right for one in examples]), weights / weights.mean())
    first = network.coefs_[0] / spread[:, None]
    layers = [(first, network.intercepts_[0] - mean @ first), (network.coefs_[1], network.intercepts_[1])]
    return Prior(names, layers, 0.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="../shared/data")
    data, resources = parser.parse_args().data, Resources(encoder=MODEL, workers=Workers(1))
    examples = [
        *drawn_examples(data, resources, TASKS, seed=0),
        *wikipedia_examples(data / "docs" / "wiki-de", resources),
    ]
    save_prior(fit(examples), PRIOR_FILE)


if __name__ == "__main__":
    main()
