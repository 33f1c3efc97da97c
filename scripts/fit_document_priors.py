"""Fit one of the document aligner's priors. The others build on `translation`, so it goes first."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from prior_fitting import Example, fit_prior, save_prior
from training_sets import Pool, Task, comparable_task, draw_task, handful_task, whole_task

from crosspair.arrays import Ints
from crosspair.documents import engine, second_opinion
from crosspair.documents.comparable import scoring
from crosspair.documents.comparable.leftovers import FEWEST_PAIRS, Leftovers
from crosspair.documents.features import with_overlap
from crosspair.documents.side import Side, seed_lexicon
from crosspair.lexicon.learning import learn_lexicon
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Features, Prior
from crosspair.resources import Resources
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

WORKERS = Workers(1)
RULE_OF_THUMB = Prior(
    ["coverage", "coverage_lead_min"], [(np.array([[10], [25]], np.float32), np.array([-3.5], np.float32))], 0.0
)


class Run:
    """One task, taken through the search for translations."""

    def __init__(self, task: Task, prior: Prior, resources: Resources) -> None:
        self.task, self.resources = task, resources
        corpora = [Corpus.from_texts(texts, workers=WORKERS) for texts in (task.sources, task.targets)]
        self.sides = source, target = [
            Side.of(corpus, np.flatnonzero(corpus.tokens.lengths), WORKERS) for corpus in corpora
        ]
        self.given = resources.lexicon_for(*corpora)
        if task.known:
            known = learn_lexicon(task.known, threads=1).over(*(corpus.vocabulary for corpus in corpora))
            self.given = Lexicon.merge([self.given, known])
        self.ranges = np.tile([0, len(target)], (len(source), 1))
        seed = seed_lexicon(source, target, self.given)
        self.engine = engine.Engine(source, target, seed, self.ranges, prior, WORKERS)

    def example(self, features: Features, sources: Ints, targets: Ints, counts: tuple, weight: float = 1) -> Example:
        sources, targets = self.sides[0].documents[sources], self.sides[1].documents[targets]
        return Example(
            features, sources, targets, (sources == targets) & (sources < self.task.pair_count), counts, weight
        )


def runs(tasks: list[Task], prior: Prior, resources: list[Resources]) -> Iterator[Run]:
    usable = (task for task in tasks if task.sources and task.targets)
    return (Run(task, prior, helped) for task, helped in zip(usable, cycle(resources)))


def fit_translation(pools: list[Pool], count: int, model: str, rng: random.Random) -> Prior:
    """The aligner learns from its own scores, so the shipped prior aligns the tasks. Delete it to start afresh."""

    def examples(tasks: list[Task], prior: Prior, resources: list[Resources]) -> list[Example]:
        return [
            run.example(seen.features, seen.candidates.sources, seen.candidates.targets, seen.counts, weight)
            for run in runs(tasks, prior, resources)
            for rounds in [list(run.engine.rounds())]
            for seen, weight in ((rounds[0], 0.5), (rounds[-1], 1.0))
        ]

    prior = Prior.load(engine.PRIOR) if engine.PRIOR.exists() else None
    if prior is None:
        first = examples([draw_task(pools, rng) for _ in range(count // 6)], RULE_OF_THUMB, [Resources()])
        prior = fit_prior(first, steps=1200)
    tasks = [draw_task(pools, rng) for _ in range(count)]
    tasks += [
        whole_task(pool, share, rng) for pool in pools if len(pool.pairs) > 400 for share in (0.02, 0.05, 0.15, 0.7)
    ]
    seen = examples(tasks, prior, [Resources(vectors=model), *[Resources()] * 6])
    prior = fit_prior(seen, steps=4500)
    save_prior(fit_final(seen, prior), engine.FINAL_PRIOR)
    return prior


def fit_final(examples: list[Example], prior: Prior) -> Prior:
    def judged(example: Example) -> Example:
        log_odds = prior.log_odds(example.features)
        scores = prior.probabilities(example.sources, example.targets, log_odds, example.counts)
        return replace(example, features=with_overlap(example.features, log_odds, scores, example.counts))

    last_rounds = [example for example in examples if example.weight == 1 and len(example.right)]
    return fit_prior(list(map(judged, last_rounds)), steps=3500, overlap_weight=0)


def fit_handful(pools: list[Pool], count: int, model: str, rng: random.Random) -> Prior:
    prior, tasks = Prior.load(engine.PRIOR), [handful_task(pools, engine.HANDFUL, rng) for _ in range(count)]
    last = (
        (run, [*run.engine.rounds()][-1]) for run in runs(tasks, prior, [Resources(vectors=model), *[Resources()] * 9])
    )
    return fit_final([run.example(seen.features, *seen.candidates[:2], seen.counts) for run, seen in last], prior)


def fit_comparable(pools: list[Pool], count: int, model: str, rng: random.Random, wary: bool = False) -> Prior:
    """For the wary prior, what translation tasks leave over shows the look-alikes that must not pair."""
    tasks = [draw_task(pools, rng) if wary and n % 2 == 0 else comparable_task(pools, rng) for n in range(count)]
    examples = []
    for run in runs(tasks, Prior.load(engine.PRIOR), [Resources(vectors=model), Resources(), Resources()]):
        last = run.engine.run()
        left = Leftovers.of(*run.sides, last, run.ranges)
        if min(left.counts) >= FEWEST_PAIRS:
            found = scoring.describe_comparable(*run.sides, last, left, run.given, run.resources.vectors, WORKERS)
            examples.append(run.example(found.features, found.sources, found.targets, left.counts))
    return fit_prior(examples, hidden=(8,), steps=1500)


def fit_encoder(pools: list[Pool], count: int, model: str, rng: random.Random) -> Prior:
    tasks = [draw_task(pools, rng) for _ in range(count)]
    tasks += [whole_task(pool, 0.7, rng) for pool in pools if len(pool.pairs) > 2000]
    resources, examples = Resources(encoder=model), []
    for run in runs(tasks, Prior.load(engine.PRIOR), [resources]):
        last = run.engine.run()
        chosen = second_opinion.doubtful(last, 20 + len(run.task.sources) // 12)
        if len(chosen):
            features = second_opinion.encoder_features(*run.sides, last, chosen, resources.encoder, WORKERS)
            found = last.candidates.keep(chosen)
            examples.append(run.example(features, found.sources, found.targets, last.counts))
    return fit_prior(examples, hidden=(), steps=500, overlap_weight=0)


FITS = {
    "translation": (fit_translation, 600, engine.PRIOR),
    "handful": (fit_handful, 9000, engine.HANDFUL_PRIOR),
    "comparable": (fit_comparable, 150, scoring.PRIOR),
    "wary": (partial(fit_comparable, wary=True), 240, scoring.WARY_PRIOR),
    "encoder": (fit_encoder, 12, second_opinion.PRIOR),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prior", choices=FITS)
    parser.add_argument("sets", nargs="+", type=Path, help="document sets, or NTREX files")
    parser.add_argument("--tasks", type=int)
    parser.add_argument("--model", default="sentence-transformers/LaBSE", help="for word vectors and as the encoder")
    arguments = parser.parse_args()
    fit, tasks, shipped = FITS[arguments.prior]
    pools = [Pool.load(path) for path in arguments.sets]
    save_prior(fit(pools, arguments.tasks or tasks, arguments.model, random.Random(0)), shipped)


if __name__ == "__main__":
    main()
