"""Word pairs from nearness in a space of vectors, with the probability that a translation uses them.

A logistic model rates each pair by itself. A small network then weighs that against the rivals of its two words, which
corrects for hubs. Where a text is too small to have rivals, a pair stands on its own rating.
`benchmarks/neighbours.py` fits both models and checks them on news.
"""

import json
import logging
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crosspair.arrays import Floats, Ints, bounds_of
from crosspair.blas import one_blas_thread
from crosspair.lexicon.facing import MIN_TOKENS, coverage
from crosspair.lexicon.lexicon import Lexicon, distinct_pairs
from crosspair.lexicon.nearest import nearest_both_ways, pair_cosines
from crosspair.lexicon.vectors import WordVectors, unit_rows
from crosspair.matching.calibration import Layers, apply_layers, layers_of
from crosspair.text.characters import are_unspaced
from crosspair.text.corpus import Corpus

logger = logging.getLogger(__name__)

NEIGHBOURS = 8
SEARCHED_DIMENSIONS = 256  # the widest, which find the candidates that all dimensions then rate
MIN_CLOSENESS = -0.05  # on a scale from chance at 0 to identity at 1
MIN_PROBABILITY = 0.03
_LITTLE = 0.1  # of the text, as from vectors that lack one of its languages

WEIGHTS = Path(__file__).with_suffix(".json")


class Candidates(NamedTuple):
    """Parallel arrays. Counts are logarithms, at the size of the smaller text."""

    sources: Ints
    targets: Ints
    source_counts: Floats
    target_counts: Floats
    contrasts: Floats  # columns that change sign with the direction
    features: Floats

    def reversed(self) -> "Candidates":
        counts = self.target_counts, self.source_counts
        return Candidates(self.targets, self.sources, *counts, -self.contrasts, self.features)


class _Words(NamedTuple):
    numbers: Ints  # in the corpus
    rows: Floats
    pieces: Ints
    letters: Ints
    overlapping: Floats  # 1 for a character n-gram


def lexicon_from_vectors(vectors: WordVectors, source: Corpus, target: Corpus) -> Lexicon:
    candidates = find_candidates(vectors, source, target)
    stored = json.loads(WEIGHTS.read_bytes())
    ratings = np.einsum("ij,j", candidates.features, np.array(stored["pair"], np.float32))
    layers = layers_of(stored["layers"])
    forward, backward = (_probabilities(way, ratings, layers) for way in (candidates, candidates.reversed()))
    lexicon = Lexicon(source.words, target.words, candidates.sources, candidates.targets, forward, backward)
    lexicon = lexicon.keep(np.maximum(forward, backward) >= MIN_PROBABILITY)
    shares = coverage(lexicon, source, target)
    logger.log(
        logging.WARNING
        if max(shares) < _LITTLE and min(len(source.words), len(target.words)) > MIN_TOKENS
        else logging.INFO,
        "The word vectors suggest translations for %.0f%% of the source text and %.0f%% of the target text.",
        *(100 * share for share in shares),
    )
    return lexicon


def find_candidates(vectors: WordVectors, source: Corpus, target: Corpus) -> Candidates:
    """Each word's nearest words on the other side, with the features of the first model."""
    left, right = _embedded(vectors, source), _embedded(vectors, target)
    searched = (unit_rows(side.rows[:, :SEARCHED_DIMENSIONS]) for side in (left, right))
    forward, backward = nearest_both_ways(next(searched), next(searched), NEIGHBOURS)
    rows = np.append(np.repeat(np.arange(len(left.rows)), NEIGHBOURS), backward.numbers)
    columns = np.append(forward.numbers, np.repeat(np.arange(len(right.rows)), NEIGHBOURS))
    found = np.flatnonzero((rows >= 0) & (columns >= 0))
    found = found[distinct_pairs(rows[found], columns[found])[0]]
    rows, columns = rows[found], columns[found]
    closeness = (pair_cosines(left.rows, right.rows, rows, columns) - vectors.chance) / (1 - vectors.chance)
    rows, columns, closeness = (array[closeness > MIN_CLOSENESS] for array in (rows, columns, closeness))
    sources, targets = left.numbers[rows], right.numbers[columns]

    size = min(len(source.tokens.values), len(target.tokens.values))
    # A word's first occurrence says nothing of its rate, least of all in a query.
    counts = [np.log1p((side.word_counts - 1) * (size / len(side.tokens.values))) for side in (source, target)]
    source_counts, target_counts = counts[0][sources], counts[1][targets]
    same = np.array([target.vocabulary.get(word, -1) for word in source.words])[sources] == targets
    closeness[same] = 0
    mismatch = np.abs(source_counts - target_counts)
    pieces = np.log(left.pieces[rows]), np.log(right.pieces[columns])
    shared = np.minimum(*pieces)  # words of several pieces are close for having one in common
    shortest = 1 / np.minimum(left.letters[rows], right.letters[columns])
    overlapping = left.overlapping[rows], right.overlapping[columns]
    crowd = np.log(max(len(left.rows), len(right.rows), 1)) * ~same
    features = (
        *(np.ones(len(rows)), closeness, np.maximum(closeness - 0.15, 0), np.maximum(closeness - 0.4, 0), crowd),
        *(
            mismatch,
            np.minimum(source_counts, target_counts),
            np.maximum(*pieces),
            shared,
            shared * closeness,
            shortest,
        ),
        *(same, same * mismatch, same * shortest),
        np.log(np.maximum(source.word_counts[sources], target.word_counts[targets])),
        *(overlapping[0] + overlapping[1], (overlapping[0] + overlapping[1]) * np.maximum(*pieces)),
    )
    contrasts = source_counts - target_counts, pieces[0] - pieces[1], overlapping[0] - overlapping[1]
    matrices = [np.stack(columns, 1, dtype=np.float32) for columns in (contrasts, features)]
    return Candidates(sources, targets, source_counts, target_counts, matrices[0], matrices[1])


def rival_features(candidates: Candidates, ratings: Floats) -> Floats:
    """The features of the second model, which gives P(target | source)."""
    odds = np.exp(ratings.astype(np.float64))
    own, other = (np.maximum(np.bincount(words, odds)[words] - odds, 0) for words in candidates[:2])
    features = (
        *(np.ones(len(odds)), ratings, np.log1p(own), np.log1p(other)),
        *(np.log1p(own / odds), np.log1p(other / odds)),
        candidates.source_counts,
    )
    return np.hstack([np.stack(features, 1, dtype=np.float32), candidates.contrasts, candidates.features[:, 1:]])


@one_blas_thread()
def _probabilities(candidates: Candidates, ratings: Floats, layers: Layers) -> Floats:
    return _strongest_first(expit(apply_layers(layers, rival_features(candidates, ratings))), candidates.sources)


def _strongest_first(probabilities: Floats, words: Ints) -> Floats:
    """Each word's likeliest pairs, until they add up to 1. Scaling would let many weak pairs sink a good one."""
    order = np.lexsort((-probabilities, words))
    before = np.append(0, np.cumsum(probabilities[order], dtype=np.float64))
    used = np.empty(len(order))
    used[order] = before[:-1] - before[bounds_of(np.bincount(words))[words[order]]]
    return np.clip(1 - used, 0, probabilities).astype(np.float32)


def _embedded(vectors: WordVectors, corpus: Corpus) -> _Words:
    numbers, rows, pieces = vectors.embed_vocabulary(corpus.words)
    letters = np.array([len(word.encode()) for word in corpus.words])  # in bytes, so a Han character is no short word
    overlapping = are_unspaced(corpus.words)
    return _Words(numbers, rows, pieces, letters[numbers], overlapping[numbers].astype(np.float32))
