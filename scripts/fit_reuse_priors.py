"""Fits the three small networks of `crosspair reuse detect` on planted cases.

    python scripts/fit_reuse_priors.py ../shared/data DEBIAN_SETS

DEBIAN_SETS holds `handbook-ar` and `handbook-vi`, from `../shared/tools/debian_corpora.py`. Each pass runs the
detector with the networks so far, and refits them on what it met.
"""

import argparse
import random
import warnings
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from prior_fitting import save_prior
from reuse_sets import Article, Planted, plant, read_pools
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from crosspair.arrays import Flags, Floats, Ints
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Features, Prior, joined
from crosspair.resources import Resources
from crosspair.reuse.cells import Cells, surroundings
from crosspair.reuse.engine import PRIORS, ROUNDS, Engine, Findings
from crosspair.reuse.job import prepare
from crosspair.reuse.side import Side
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

VECTORS = "sentence-transformers/LaBSE"
HIDDEN = {"cells": (40, 16), "members": (32, 12), "runs": (24,)}
EPOCHS = {"cells": 12, "members": 20, "runs": 60}
# The numbers of suspicious documents and sources, and whether vectors are given.
SIZES = [
    (50, 60, False),
    (30, 45, True),
    (1, 60, False),
    (2, 40, True),
    (3, 8, False),
    (1, 2, False),
    (1, 2, True),
    (100, 12, False),
]
INNOCENT_SIZES = [(1, 3), (1, 20), (6, 6), (12, 10)]
FALSE_ALARM_WEIGHT = 2.0  # reuse is rarer in life than in the planted sets
REPEATS = 3
ON_TOPIC = (0.3, 0.7, 1.0)

Sample = tuple[Features, Flags, Floats]
"""Features, answers and weights."""


@dataclass(frozen=True)
class Task:
    engine: Engine
    seeds: Lexicon
    aligned: Cells  # the sentences that translate each other
    inside: Cells  # all pairs of sentences within a case


def make_task(planted: Planted, languages: tuple[str, str], resources: Resources) -> Task:
    workers = Workers(1)
    corpora = list(map(Corpus.from_texts, (planted.suspicious, planted.sources), languages))
    sides = [Side.build(corpus, workers) for corpus in corpora]
    engine, seeds = prepare(*sides, resources.lexicon_for(*corpora), workers, {})

    def cells(boxes: list[tuple[int, int, tuple[int, int], tuple[int, int]]]) -> Cells:
        keys = [np.empty(0, np.int64)]
        for ours, theirs, here, there in boxes:
            rows, columns = _within(sides[0], ours, *here), _within(sides[1], theirs, *there)
            keys.append((rows[:, None] << 32 | columns).ravel())
        return Cells.of(np.concatenate(keys))

    beads = [(*pair, *bead) for pair, own in planted.beads.items() for bead in own]
    cases = [(int(c[0]), int(c[3]), (c[1], c[1] + c[2]), (c[4], c[4] + c[5])) for c in planted.cases]
    return Task(engine, seeds, cells(beads), cells(cases))


def _within(side: Side, document: int, start: int, end: int) -> Ints:
    own = np.arange(*np.searchsorted(side.documents, [document, document + 1]))
    shared = np.minimum(side.ends[own], end) - np.maximum(side.starts[own], start)
    return own[shared > 0.4 * np.minimum(side.ends[own] - side.starts[own], end - start)]


def make_tasks(pools: dict[str, list[Article]]) -> list[Task]:
    rng, resources = random.Random(0), {False: Resources(), True: Resources(vectors=VECTORS)}
    tasks = []
    for name, articles in pools.items():
        languages = (*name.split("-")[1:], "en")[:2]
        for suspicious, sources, vectors in SIZES * REPEATS + [(150, 250, False)] * (len(articles) > 390):
            scale = min(1, len(articles) / (suspicious + sources))
            planted = plant(articles, max(int(suspicious * scale), 1), int(sources * scale), rng, rng.choice(ON_TOPIC))
            tasks.append(make_task(planted, languages, resources[vectors]))
    for name, articles in pools.items():
        for suspicious, sources in INNOCENT_SIZES * REPEATS * 2:
            planted = plant(articles, suspicious, sources, rng, on_topic=1.0, guilty=False)
            tasks.append(make_task(planted, (*name.split("-")[1:], "en")[:2], resources[False]))
    return tasks


def rough_odds(kind: str, features: Features) -> Floats:
    """Stands in for a network before its first fit."""
    if kind == "cells":
        missed = np.expm1(features["missed_here"]) + np.expm1(features["missed_there"])
        return 0.7 * np.expm1(features["fresh"]) - 0.5 * missed - features["length_mismatch"] - 3
    return 8 * features["chance"] - 4 if kind == "members" else np.sinh(features["evidence"]) * 3 - 6


def observe(task: Task, priors: dict[str, Prior], rounds: int, rng: np.random.Generator) -> dict[str, Sample]:
    met: dict[str, Features] = {}

    def judge(kind: str, features: Features) -> Floats:
        met[kind] = features
        return priors[kind].log_odds(features) if kind in priors else rough_odds(kind, features)

    found = replace(task.engine, judge=judge).find(task.seeds, rounds)
    inside = task.inside.find(found.contenders.keys) >= 0
    # A likely cell may be wrong and still lie in the passage. An unlikely one has to be right.
    right = (task.aligned.find(found.contenders.keys) >= 0) | (inside & (met["members"]["chance"] > 0.05))
    samples = {"members": (met["members"], right, np.ones(len(right)))}
    if len(task.aligned.rows):
        samples["cells"] = _cell_sample(task, found, rng)
    if len(found.scores):
        share = np.bincount(found.runs.numbers, inside[found.runs.places]) / np.bincount(found.runs.numbers)
        samples["runs"] = met["runs"], share >= 0.5, np.where(share >= 0.5, 1, FALSE_ALARM_WEIGHT)
    return samples


def _cell_sample(task: Task, found: Findings, rng: np.random.Generator) -> Sample:
    """Right and wrong cells weigh the same in all, so that the log-odds are a likelihood ratio."""
    sides, count = (task.engine.suspicious, task.engine.source), len(task.aligned.rows)
    strongest = found.cells.keys[np.argsort(-found.evidence, kind="stable")[: 4 * count]]
    groups = [
        (0.35, rng.choice(surroundings(task.aligned, *sides, 1, 8), 3 * count)),
        (0.64, rng.integers(0, len(sides[0]), 3 * count) << 32 | rng.integers(0, len(sides[1]), 3 * count)),
        (0.01, strongest),
    ]
    parts = [(found.comparer.features(task.aligned), np.ones(count, np.bool_), np.ones(count))]
    for share, keys in groups:
        cells = Cells.of(keys[task.aligned.find(keys) < 0])
        size = len(cells.rows)
        parts.append(
            (found.comparer.features(cells), np.zeros(size, np.bool_), np.full(size, share * count / (size or 1)))
        )
    return _joined(parts)


def _joined(samples: list[Sample]) -> Sample:
    features, answers, weights = zip(*samples, strict=True)
    return joined(features), np.concatenate(answers), np.concatenate(weights)


def fit(kind: str, samples: list[Sample]) -> Prior:
    # Large tasks count for more than small ones, but not in proportion.
    features, answers, weights = _joined(
        [(*rest, weights * (len(weights) + 10) ** -0.25) for *rest, weights in samples]
    )
    values = np.stack(list(features.values()), 1, dtype=np.float32)
    mean, spread = values.mean(0), values.std(0) + 1e-3
    network = MLPClassifier(
        HIDDEN[kind], alpha=0.3 if kind == "runs" else 0.01, batch_size=256, max_iter=EPOCHS[kind], random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((values - mean) / spread, answers, sample_weight=weights / weights.mean())
    layers = list(zip(network.coefs_, network.intercepts_, strict=True))
    first = layers[0][0] / spread[:, None]
    layers[0] = first, layers[0][1] - mean @ first
    print(f"{kind}: {len(answers):,} examples, {answers.sum():,} right, loss {network.loss_:.4f}", flush=True)
    return Prior(list(features), layers, 0.0)


def refit(tasks: list[Task], priors: dict[str, Prior], kinds: list[str]) -> None:
    rng, samples = np.random.default_rng(0), defaultdict(list)
    for number, task in enumerate(tasks):
        for kind, sample in observe(task, priors, 1 if number % 3 == 0 else ROUNDS, rng).items():
            samples[kind].append(sample)
    for kind in kinds:
        priors[kind] = fit(kind, samples[kind])


PASSES = [["cells"], ["cells", "members"], ["members", "runs"], ["runs"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("debian_sets", type=Path)
    arguments = parser.parse_args()
    tasks, priors = make_tasks(read_pools(arguments.data, arguments.debian_sets)), {}
    for kinds in PASSES:
        refit(tasks, priors, kinds)
    for kind, prior in priors.items():
        save_prior(prior, PRIORS / f"{kind}.json")


if __name__ == "__main__":
    main()
