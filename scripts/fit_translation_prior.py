"""Fit the prior that scores translated document pairs.

The aligner learns from its own scores, so each pass aligns fresh tasks with the prior of the pass before.
The first pass uses a rule of thumb.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from prior_fitting import Example, fit_prior, save_prior
from training_sets import Pool, Task, draw_task, whole_task

from crosspair.documents.engine import PRIOR, Engine
from crosspair.documents.side import Side, seed_lexicon
from crosspair.lexicon.learning import learn_lexicon
from crosspair.matching.calibration import Prior
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

RULE_OF_THUMB = Prior(
    ["coverage", "coverage_lead_min"], [(np.array([[10], [25]], np.float32), np.array([-3.5], np.float32))], 0.0
)


def start_engine(task: Task, prior: Prior) -> Engine:
    workers = Workers(1)
    corpora = [Corpus.from_texts(texts, workers=workers) for texts in (task.sources, task.targets)]
    source, target = (Side.of(corpus, np.flatnonzero(corpus.tokens.lengths)) for corpus in corpora)
    given = (
        learn_lexicon(task.known, threads=1).over(*(corpus.vocabulary for corpus in corpora)) if task.known else None
    )
    ranges = np.tile([0, len(target)], (len(source), 1))
    return Engine(source, target, seed_lexicon(source, target, given), ranges, prior, workers)


def examples_from(task: Task, prior: Prior) -> Iterator[Example]:
    engine = start_engine(task, prior)
    first, *_, last = engine.rounds()
    for seen, weight in ((first, 0.5), (last, 1.0)):
        sources = engine.source.documents[seen.candidates.sources]
        targets = engine.target.documents[seen.candidates.targets]
        right = (sources == targets) & (sources < task.pair_count)
        yield Example(seen.features, sources, targets, right, seen.counts, weight)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="document sets, or NTREX files")
    parser.add_argument("--output", type=Path, default=PRIOR)
    parser.add_argument("--tasks", type=int, default=700)
    arguments = parser.parse_args()
    pools, rng = [Pool.load(path) for path in arguments.sets], random.Random(0)
    prior = RULE_OF_THUMB
    for count, large in ((arguments.tasks // 4, []), (arguments.tasks, [p for p in pools if len(p.pairs) > 4000])):
        tasks = [draw_task(pools, rng) for _ in range(count)] + [whole_task(pool, rng) for pool in large]
        usable = (task for task in tasks if task.sources and task.targets)
        prior = fit_prior([example for task in usable for example in examples_from(task, prior)], steps=8 * count)
    save_prior(prior, arguments.output)


if __name__ == "__main__":
    main()
