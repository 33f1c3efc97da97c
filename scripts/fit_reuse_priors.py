"""Fits the small networks of `crosspair reuse detect` on planted cases, and on independent accounts of one subject.

    python scripts/fit_reuse_priors.py ../shared/data DEBIAN_SETS

DEBIAN_SETS holds `handbook-ar` and `handbook-vi`, from `../shared/tools/debian_corpora.py`. Each pass runs the
detector with the networks so far, and refits them on what it met. It needs LaBSE, scikit-learn and PyTorch.
"""

import argparse
import random
import warnings
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from prior_fitting import save_prior
from reuse_sets import Article, Pair, Planted, plant, read_accounts, read_pools
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from crosspair.arrays import Flags, Floats, Ints
from crosspair.encoder import Encoder
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Features, Prior, joined
from crosspair.resources import Resources
from crosspair.reuse.cells import Cells, surroundings
from crosspair.reuse.engine import PRIORS, ROUNDS, Engine, Findings
from crosspair.reuse.job import prepare
from crosspair.reuse.retelling import compare_wording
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
# The number of independent accounts in a task, whether planted cases join them, and whether vectors are given.
ACCOUNT_SIZES = [
    (400, False, False),
    (400, False, True),
    (100, True, False),
    (100, True, True),
    (40, False, True),
    (20, False, False),
    (4, False, False),
    (1, False, False),
]
REAL_SHARE = 0.7  # of the wrong runs; the rest are made-up retellings, and reports of one event, in all the languages
WORDING_PENALTY = 0.1  # few accounts come near to a translation, so the model must stay simple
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


def make_accounts(accounts: list[Pair], articles: list[Article]) -> list[Task]:
    """Each account is checked against the other language's, in either direction. `articles` are German."""
    rng, resources = random.Random(0), {False: Resources(), True: Resources(vectors=VECTORS)}
    tasks = []
    for size, guilty, vectors in ACCOUNT_SIZES:
        for way in (1,) if guilty else (1, -1):
            shuffled = rng.sample(accounts, len(accounts))
            for start in range(0, len(shuffled), size):
                planted = plant(articles, 100, 120, rng, on_topic=0.0) if guilty else Planted()
                for ours, theirs in (pair[::way] for pair in shuffled[start : start + size]):
                    planted.suspicious.append(ours)
                    planted.sources.append(theirs)
                tasks.append(make_task(planted, ("de", "en")[::way], resources[vectors]))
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
        right = _right_runs(task, found)
        samples["runs"] = met["runs"], right, np.where(right, 1, FALSE_ALARM_WEIGHT)
    return samples


def _right_runs(task: Task, found: Findings) -> Flags:
    runs = found.runs
    return 2 * np.bincount(runs.numbers, task.inside.find(runs.cells.keys) >= 0) >= np.bincount(runs.numbers)


def _wording_sample(task: Task, priors: dict[str, Prior]) -> Sample | None:
    """A run counts as far as the search believes in it."""
    met: dict[str, Features] = {}

    def judge(kind: str, features: Features) -> Floats:
        met[kind] = features
        return features["count"] if kind == "wording" else priors[kind].log_odds(features)

    engine = replace(task.engine, judge=judge)
    found = engine.find(task.seeds)
    compare_wording(engine, found.runs, found)
    return (met["wording"], _right_runs(task, found), found.scores) if met.get("wording") else None


def fit_wording(tasks: list[Task], accounts: list[Task], priors: dict[str, Prior]) -> Prior:
    """Planted cases against the runs in independent accounts. Both weigh the same, which gives a likelihood ratio."""
    planted, retold = (
        _joined([s for task in own if (s := _wording_sample(task, priors))]) for own in (tasks, accounts)
    )
    groups = (planted, planted[1], 1), (retold, ~retold[1], REAL_SHARE), (planted, ~planted[1], 1 - REAL_SHARE)
    features, answers, weights = _joined(
        [(*rest, own * counted * share / (own @ counted)) for (*rest, own), counted, share in groups]
    )
    values, mean, spread = _standardised(features)
    model = LogisticRegression(C=1 / WORDING_PENALTY, max_iter=1000).fit(values, answers, sample_weight=weights)
    print(f"wording: {planted[1].sum():,} planted runs, {(~retold[1]).sum():,} in independent accounts", flush=True)
    return _as_prior(features, [(model.coef_.T, model.intercept_)], mean, spread)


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
    values, mean, spread = _standardised(features)
    network = MLPClassifier(
        HIDDEN[kind], alpha=0.3 if kind == "runs" else 0.01, batch_size=256, max_iter=EPOCHS[kind], random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(values, answers, sample_weight=weights / weights.mean())
        # Small last steps take out the noise of the large ones.
        network.set_params(warm_start=True, learning_rate_init=1e-4, max_iter=EPOCHS[kind] // 3)
        network.fit(values, answers, sample_weight=weights / weights.mean())
    print(f"{kind}: {len(answers):,} examples, {answers.sum():,} right, loss {network.loss_:.4f}", flush=True)
    return _as_prior(features, list(zip(network.coefs_, network.intercepts_, strict=True)), mean, spread)


def _standardised(features: Features) -> tuple[Floats, Floats, Floats]:
    values = np.stack(list(features.values()), 1, dtype=np.float32)
    mean, spread = values.mean(0), values.std(0) + 1e-3
    return (values - mean) / spread, mean, spread


def _as_prior(features: Features, layers: list[tuple[Floats, Floats]], mean: Floats, spread: Floats) -> Prior:
    first = layers[0][0] / spread[:, None]
    return Prior(list(features), [(first, layers[0][1] - mean @ first), *layers[1:]], 0.0)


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
    pools = read_pools(arguments.data, arguments.debian_sets)
    tasks, priors = make_tasks(pools), {}
    for kinds in PASSES:
        refit(tasks, priors, kinds)
    accounts = make_accounts(read_accounts(arguments.data, Encoder(VECTORS)), pools["wmt-de"])
    priors["wording"] = fit_wording(tasks, accounts, priors)
    for kind, prior in priors.items():
        save_prior(prior, PRIORS / f"{kind}.json")


if __name__ == "__main__":
    main()
