"""Fits the three networks of `crosspair terms align`, on lists drawn from the Eurovoc training terms. Needs PyTorch.

python scripts/fit_term_networks.py ../shared/data src/crosspair/terms/data/networks/plain
python scripts/fit_term_networks.py ../shared/data src/crosspair/terms/data/networks/encoder --encoder
"""

import argparse
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from prior_fitting import OVERLAP_WEIGHT, Example, fit_prior, save_prior
from term_sets import concepts, lexicon_into_english

from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Prior, overlap_log_odds
from crosspair.resources import Resources
from crosspair.terms.cells import Cells
from crosspair.terms.comparison import Comparison
from crosspair.terms.engine import rounds
from crosspair.terms.side import Side
from crosspair.terms.word_pairs import WordPairs
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

MODELS = ["sentence-transformers/LaBSE"] * 6 + ["sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
SIZES = [3, 10, 30, 30, 60, 60, 150, 150, 400, 400, 1000, 2000, 2400]
OVERLAPS = [0, 0.1, 0.3, 0.6, 0.75, 0.75, 0.9, 1, 1]
WORKERS = Workers(1)


@dataclass
class Task:
    words: WordPairs
    encoder: object
    partners: np.ndarray  # of each source term, or -1


def draw_concepts(rows, count, rng):
    """At random, or as the terms of one field are: sharing many of their words."""
    if rng.random() < 0.5 or count > 1000:
        return rng.sample(rows, count)
    by_word = defaultdict(list)
    for row in rows:
        for word in row["en"].split():
            by_word[word].append(row)
    drawn = {}
    while len(drawn) < count:
        related = by_word[rng.choice(rng.choice(rows)["en"].split())]
        drawn |= {row["id"]: row for row in rng.sample(related, min(len(related), count // 4 + 1))}
    return rng.sample(list(drawn.values()), count)


def written(term, lower, rng):
    """Users' lists hold acronyms, and often lack the thesaurus's capitals."""
    initials = [word[0] for word in term.split() if len(word) > 3]
    if len(initials) > 2 and rng.random() < 0.02:
        return "".join(initials).upper()
    return term.lower() if lower else term


def draw_task(rows, languages, data, given, with_encoder, size, rng):
    other = rng.choice(languages)
    kind = "encoder" if with_encoder else rng.choice(["plain", "plain", "lexicon", "vectors", "vectors"])
    with_lexicon = kind == "lexicon" or (kind != "plain" and rng.random() < 0.2)
    pair = [other, "en" if with_lexicon or rng.random() < 0.7 else rng.choice([x for x in languages if x != other])]
    lexicon = lexicon_into_english(data, other) if with_lexicon else Lexicon.empty()
    if rng.random() < 0.5:
        pair, lexicon = pair[::-1], lexicon.reversed()
    sizes = rng.sample([size, size if rng.random() < 0.8 else size // 4 + 1], 2)
    shared = round(min(sizes) * rng.choice(OVERLAPS))
    drawn = draw_concepts(rows, sum(sizes) - shared, rng)
    lower = kind != "encoder" and rng.random() < 0.3
    sides = [
        Side(Corpus.from_texts([written(row[language], lower, rng) for row in chosen], language))
        for language, chosen in zip(pair, (drawn[: sizes[0]], drawn[:shared] + drawn[sizes[0] :]), strict=True)
    ]
    embedders = {"vectors": given.vectors} if kind in {"vectors", "encoder"} else {}
    if with_encoder:
        embedders["encoder"] = given.encoder
    words = WordPairs(*sides, lexicon, embedders, WORKERS)
    return Task(words, embedders.get("encoder"), np.where(np.arange(sizes[0]) < shared, np.arange(sizes[0]), -1))


def fit_without_rivals(examples, **settings):
    """Plain log-loss: each candidate gets items of its own, among so many that the overlap is a constant."""
    many = 1e9
    apart = [
        replace(e, sources=(own := np.arange(len(e.right))), targets=own, counts=(many, many), weight=e.weight * 100)
        for e in examples
    ]
    prior = fit_prior(apart, **settings)
    weights, bias = prior.layers[-1]
    return Prior(prior.features, [*prior.layers[:-1], (weights, bias + OVERLAP_WEIGHT * overlap_log_odds(0, many))], 0)


def word_examples(task, generator):
    """The word pairs of equivalent terms, against those of as many terms paired at random."""
    sources = np.flatnonzero(task.partners >= 0)
    for rows in np.array_split(sources, len(sources) // 200 + 1) if len(sources) > 10 else ():
        others = (rows + generator.integers(1, len(sources), len(rows))) % len(sources)
        cells = Cells(*task.words.sides, np.tile(rows, 2), np.append(rows, others))
        yield Example(task.words.features(*cells.words), *cells.words, cells.owners < len(rows), (0, 0))


def term_examples(task, comparison, network, rng):
    """The first round and a later one. Before there is a network, only the first."""
    counts = tuple(side.count for side in comparison.sides)
    if network is None:
        stages = [(*comparison.candidates(None, tuple(map(np.arange, counts))), None, None)]
    else:
        first, *later = rounds(comparison, network, WORKERS)
        stages = ([first] if counts[0] < 500 or rng.random() < 0.3 else []) + rng.sample(later, min(len(later), 1))
    for sources, targets, _, lessons in stages:
        if len(sources):
            features = comparison.features(sources, targets, lessons)
            yield Example(features, sources, targets, task.partners[sources] == targets, counts)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--languages", nargs="+", default=["sl", "fr", "nl", "de"], help="paired with English")
    parser.add_argument("--tasks", type=int, default=156)
    parser.add_argument("--encoder", action="store_true", help="fit the networks that go with an encoder")
    arguments = parser.parse_args()
    rng, generator = random.Random(0), np.random.default_rng(0)
    rows = concepts(arguments.data / "terms" / "eurovoc-train.tsv")
    loaded = {name: Resources(encoder=name) for name in dict.fromkeys(MODELS)}
    tasks = [
        draw_task(rows, arguments.languages, arguments.data, loaded[rng.choice(MODELS)], arguments.encoder, size, rng)
        for size in islice(cycle(SIZES), arguments.tasks)
    ]
    words = fit_without_rivals(
        [e for task in tasks for e in word_examples(task, generator)], hidden=(24, 8), steps=1500
    )
    save_prior(words, arguments.output / "words.json")
    comparisons = [Comparison(task.words, words, task.encoder, WORKERS) for task in tasks]

    # What a round learns depends on the network, so each network makes the examples for the next.
    matched = None
    for share, steps in (6, 400), (3, 1000), (1, 4000):
        chosen = list(zip(tasks, comparisons, strict=True))[: len(tasks) // share]
        examples = [e for task, comparison in chosen for e in term_examples(task, comparison, matched, rng)]
        print(f"Fitting on {sum(len(e.right) for e in examples):,} candidates", flush=True)
        matched = fit_prior(examples, hidden=(48, 16), steps=steps)
    save_prior(matched, arguments.output / "matched.json")
    # A pair judged alone gets the odds that it has among lists which mostly correspond.
    typical = [e for e in examples if e.right.sum() > 0.4 * min(e.counts)]
    names = [name for name in examples[0].features if not name.endswith("rival")]
    alone = [replace(e, features={n: e.features[n] for n in names}, weight=(e.counts[0] + 10) ** -0.3) for e in typical]
    save_prior(fit_without_rivals(alone, hidden=(48, 16), steps=2000), arguments.output / "alone.json")


if __name__ == "__main__":
    main()
