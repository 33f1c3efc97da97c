"""The default method: retrieve candidates, score them, learn from the likely ones, and repeat."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crosspair.arrays import Flags, Floats, Ints, ranks_within
from crosspair.lexicon.lexicon import Lexicon, best_of
from crosspair.matching.calibration import Prior
from crosspair.resources import Resources
from crosspair.terms.comparison import BLOCK, Comparison
from crosspair.terms.languages import DATA
from crosspair.terms.learning import Lessons
from crosspair.terms.side import Side
from crosspair.terms.similarity import Pairs, united
from crosspair.terms.word_pairs import SPACES, WordPairs
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers, slices

ROUNDS = 5
_SETTLED = 0.95  # a term with a partner this likely is not searched for again
_WORTH_KEEPING = 1e-3
_WORTH_LEARNING = 0.01
_RIVALS = 3  # kept for each term in doubt, however unlikely


class Networks(NamedTuple):
    words: Prior  # for a pair of words
    matched: Prior  # for a pair of terms that will be weighed against its rivals
    alone: Prior  # for a pair of terms by itself


class Round(NamedTuple):
    sources: Ints
    targets: Ints
    probabilities: Floats
    lessons: Lessons | None  # that the round was scored with


@cache
def shipped_networks(with_encoder: bool) -> Networks:
    folder = DATA / "networks" / ("encoder" if with_encoder else "plain")
    return Networks(*(Prior.load(folder / f"{name}.json") for name in Networks._fields))


def rounds(comparison: Comparison, network: Prior, workers: Workers) -> Iterator[Round]:
    """Each round's candidates, with the probability that each is right if a term has at most one partner."""
    counts = comparison.sides[0].count, comparison.sides[1].count
    lessons = None
    pairs = comparison.candidates(None, (np.arange(counts[0]), np.arange(counts[1])))
    for done in range(1, ROUNDS + 1):
        workers.report("Aligning terms", done - 1, ROUNDS)
        sources, targets = pairs
        odds = log_odds(comparison, network, pairs, lessons, workers)
        chances = network.probabilities(sources, targets, odds, counts) if len(odds) else odds
        yield Round(sources, targets, chances, lessons)
        likely = chances >= _WORTH_LEARNING
        if done == ROUNDS or not likely.any():
            break
        lessons = comparison.learn(sources[likely], targets[likely], chances[likely], lessons)
        in_doubt = [best_of(side, chances, count) < _SETTLED for side, count in zip(pairs, counts, strict=True)]
        kept = chances >= _WORTH_KEEPING
        kept[np.concatenate(workers.map(partial(_best_rivals, odds), zip(pairs, in_doubt, strict=True)))] = True
        doubtful = list(map(np.flatnonzero, in_doubt))
        pairs = united([(sources[kept], targets[kept]), comparison.candidates(lessons, (doubtful[0], doubtful[1]))])
    workers.report("Aligning terms", ROUNDS, ROUNDS)


def _best_rivals(odds: Floats, side: tuple[Ints, Flags]) -> Ints:
    """The best few candidates of each term in doubt, given each candidate's term on one side."""
    terms, in_doubt = side
    rivals = np.flatnonzero(in_doubt[terms])
    return rivals[ranks_within(terms[rivals], odds[rivals]) < _RIVALS]


def last_round(comparison: Comparison, network: Prior, workers: Workers) -> Round:
    for found in rounds(comparison, network, workers):
        last = found
    return last


def log_odds(comparison: Comparison, network: Prior, pairs: Pairs, lessons: Lessons | None, workers: Workers) -> Floats:
    def score(part: slice) -> Floats:
        return network.log_odds(comparison.features(pairs[0][part], pairs[1][part], lessons))

    return np.concatenate(workers.map(score, slices(len(pairs[0]), BLOCK))) if len(pairs[0]) else np.empty(0)


def align_by_evidence(
    source: Corpus,
    target: Corpus,
    lexicon: Lexicon,
    resources: Resources,
    workers: Workers,
    asked: Pairs | None = None,
    many: bool = False,
) -> tuple[Ints, Ints, Floats]:
    """Candidates with their probabilities. The pairs `asked` about, or with `many` all, are judged without rivals."""
    networks = shipped_networks(resources.encoder is not None)
    given = zip(SPACES, (resources.vectors, resources.encoder), strict=True)
    words = WordPairs(Side(source), Side(target), lexicon, {name: one for name, one in given if one}, workers)
    comparison = Comparison(words, networks.words, resources.encoder, workers)
    sources, targets, chances, lessons = last_round(comparison, networks.matched, workers)
    if asked is None and not many:
        return sources, targets, chances
    everything = np.arange(len(source)), np.arange(len(target))
    pairs = asked or united([(sources, targets), comparison.candidates(None, everything)])
    return *pairs, expit(log_odds(comparison, networks.alone, pairs, lessons, workers))
