"""A maximum-entropy model of how well two sentences translate each other, trained from a bitext alone.

A word table remembers the pairs that it was learned from, wrong ones too. So the pairs are dealt into folds, and each
is judged by a table learned from the other folds.
"""

from collections.abc import Sequence

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged
from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import Stems
from crosspair.lexicon.word_alignment import learn_from_tokens
from crosspair.reuse.builder.features import NAMES, WordModel, Words, length_ratios, pair_features
from crosspair.reuse.builder.likeness import fingerprints
from crosspair.reuse.builder.near_misses import near_misses
from crosspair.text.corpus import Corpus
from crosspair.text.tokenise import number_words
from crosspair.workers import Workers, slices

FOLDS = 4
LEAST_PAIRS = 50
MOST_PAIRS = 200_000  # that the word tables learn from
MOST_EXAMPLES = 20_000  # right pairs that the twelve weights are fitted to
NOISE, TRUSTED_NOISE = 0.3, 0.03  # the shares of wrong pairs that training allows for
NOISE_ROUNDS = 8
_UNKNOWN_WORD = "?" * 10  # stands for every word that the bitext lacks
_ROWS_PER_STEP = 4000


class SentenceScorer:
    """Learns from the `trusted` rows of two aligned corpora, and scores any of their rows."""

    def __init__(self, source: Corpus, target: Corpus, workers: Workers, trusted: Flags | None = None) -> None:
        self._workers = workers
        self._vocabulary = {_UNKNOWN_WORD: 0}
        self._sides = [side.tokens.renumber(number_words(side.words, self._vocabulary)) for side in (source, target)]
        words = list(self._vocabulary)
        stems = Stems(words)
        numeric = np.fromiter(map(str.isdecimal, words), np.bool_)
        self._words = Words(stems.of_word, np.fromiter(map(len, words), np.int64), numeric)
        # Repeats of a sentence share a fold, so that none vouches for another.
        self._folds = fingerprints(target.tokens, target.words) % FOLDS
        usable = (source.tokens.lengths > 0) & (target.tokens.lengths > 0)
        rows = np.flatnonzero(usable if trusted is None else usable & trusted)
        if len(rows) < LEAST_PAIRS:
            raise InputError(f"The sentence scorer needs {LEAST_PAIRS} pairs to learn from, but has {len(rows)}.")
        random = np.random.default_rng(0)
        rows = random.permutation(rows)[:MOST_PAIRS]
        self._models, self.lexicon = self._learn_words(rows, stems.names)
        self._fit(rows[:MOST_EXAMPLES], NOISE if trusted is None else TRUSTED_NOISE, random)

    def scores(self) -> Floats:
        """The probability that each pair is a translation, where right and wrong pairs are equally common."""
        return self._scores(self._sides[0], self._sides[1], self._folds)

    def rescored(self, sources: Corpus, rows: Ints) -> Floats:
        """The scores of these rows, with other texts as their sources."""
        numbers = np.fromiter((self._vocabulary.get(word, 0) for word in sources.words), np.int32)
        return self._scores(sources.tokens.renumber(numbers), self._sides[1].take(rows), self._folds[rows])

    def _learn_words(self, rows: Ints, names: Sequence[str]) -> tuple[list[WordModel], Lexicon]:
        stemmed = [side.renumber(self._words.stems) for side in self._sides]
        used = [np.flatnonzero(np.bincount(side.values)).astype(np.int32) for side in stemmed]
        alike = spelling_lexicon(*([names[number] for number in numbers.tolist()] for numbers in used))
        alike = Lexicon(names, names, used[0][alike.sources], used[1][alike.targets], alike.forward, alike.backward)

        def learn(fold: int) -> tuple[WordModel, Lexicon]:
            source, target = (side.take(rows[self._folds[rows] != fold]) for side in stemmed)
            lexicon = Lexicon.merge([learn_from_tokens(source, target, names, names, Workers(1)), alike])
            return WordModel.of(lexicon, source, target), lexicon

        learned = self._workers.map(learn, range(FOLDS), "Learning word pairs")
        return [model for model, _ in learned], learned[0][1]

    def _fit(self, rows: Ints, noise: float, random: np.random.Generator) -> None:
        from sklearn.linear_model import LogisticRegression
        from threadpoolctl import threadpool_limits

        source, target = (side.take(rows) for side in self._sides)
        self._ratios = np.median(length_ratios(source, target, self._words), axis=1)
        wrong = near_misses(source, target, len(self._vocabulary), random, self._workers)
        features = np.concatenate([self._features(*pairs, self._folds[rows]) for pairs in ((source, target), wrong)])
        right, weights = np.arange(len(features)) < len(rows), np.ones(len(features))
        model = LogisticRegression(C=10, solver="newton-cholesky", warm_start=True)
        with threadpool_limits(1):  # sums must not depend on the number of cores
            for _ in range(NOISE_ROUNDS):
                # Some of the given pairs are wrong, so each counts by its chance of being right.
                wrongness, rightness = model.fit(features, right, weights).predict_proba(features[right]).T
                chances = (1 - noise) * rightness / ((1 - noise) * rightness + noise * wrongness)
                weights[right] = chances / chances.mean()
        self._weights, self._bias = model.coef_[0], model.intercept_[0]

    def _features(self, source: Ragged, target: Ragged, folds: Ints) -> Floats:
        def compute(rows: Ints) -> Floats:
            model = self._models[folds[rows[0]]]
            return pair_features(source.take(rows), target.take(rows), self._words, model, self._ratios)

        members = [np.flatnonzero(folds == fold) for fold in range(FOLDS)]
        steps = [rows[part] for rows in members if len(rows) for part in slices(len(rows), _ROWS_PER_STEP)]
        features = np.empty((len(folds), len(NAMES)))
        for rows, part in zip(steps, self._workers.stream(compute, steps, "Scoring sentence pairs"), strict=True):
            features[rows] = part
        return features

    def _scores(self, source: Ragged, target: Ragged, folds: Ints) -> Floats:
        log_odds = (self._features(source, target, folds) * self._weights).sum(1) + self._bias
        scores = np.round(0.5 + np.tanh(log_odds / 2) / 2, 6)
        return np.where((source.lengths > 0) & (target.lengths > 0), scores, 0)
