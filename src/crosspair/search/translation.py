"""Turns queries in any language into the terms of an index, with probabilities.

Each query is treated by itself, so it finds the same documents alone as in a batch.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from crosspair.arrays import Arrays, Flags, Floats, Ints, Ragged
from crosspair.retrieval.function_words import FUNCTION_WORDS, IN_ANY_LANGUAGE
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.weighting import scaled_rows
from crosspair.search.by_lexicon import listed
from crosspair.search.by_vectors import Neighbours
from crosspair.search.compounds import split_compounds
from crosspair.search.guessing import Guesser, guess, likeliest
from crosspair.search.han_words import HanWords
from crosspair.search.spelled_words import SpelledWords, own_terms
from crosspair.search.unspaced import is_han, words_in
from crosspair.text.characters import are_unspaced
from crosspair.text.strings import Strings
from crosspair.text.tokenise import Tokens, number_words

MIN_PROBABILITY = 0.01
SAME_TERM = 0.3  # at least, for a word that the documents hold as it is
SURENESS_OF_GUESSES = 0.7  # a word that looks like a part of itself is not yet understood
FUNCTION_WORD_WEIGHT = 0.15
PART_WEIGHT = 0.7
OVERLAPPING_WEIGHT = 0.3  # in scripts without spaces, where several tokens cover each character
LISTED = 0.5  # the probability of its translations at which a word is left whole
UNKNOWN_WORD_ODDS, KNOWN_WORD_ODDS, FUNCTION_WORD_ODDS = 4.0, 0.4, 4.0  # that its query is in another language


class Query(NamedTuple):
    """Queries as the product of two matrices. A sense is a query's word, or part of one, with the terms it may mean."""

    weights: csr_array  # queries × senses
    senses: csr_array  # senses × terms, of probabilities
    foreign: Flags  # for each query, whether it was translated


def _sums(rows: Ragged, values: Floats | Ints) -> Floats:
    """The sum of each query's words' values."""
    return np.bincount(rows.owners(), values[rows.values], rows.rows).astype(np.float64)


def _importance(words: Sequence[str]) -> Floats:
    return np.where(list(map(IN_ANY_LANGUAGE.__contains__, words)), FUNCTION_WORD_WEIGHT, 1)


def _counted(rows: Ragged, factors: Floats) -> csr_array:
    """A queries × senses matrix, in which each use of a sense adds its factor."""
    weights = term_counts(rows, np.arange(len(factors)), len(factors))
    weights.data *= factors[weights.indices]
    return weights


def _guessed(words: Sequence[str], wanted: Flags, guesser: Guesser) -> Hits:
    chosen = np.flatnonzero(wanted)
    hits = guess([words[at] for at in chosen.tolist()], guesser)
    return hits._replace(queries=chosen[hits.queries])


def _pruned(meanings: csr_array) -> csr_array:
    meanings.data = np.minimum(meanings.data, 1) * (meanings.data >= MIN_PROBABILITY)
    meanings.eliminate_zeros()
    return meanings


@dataclass(frozen=True)
class Translator:
    index: SavedIndex
    spelling: Arrays
    lexicon: Arrays | None = None
    neighbours: Callable[[], Neighbours] | None = None  # loads them

    def translate(self, tokens: Tokens, foreign: bool | None = None) -> Query:
        """A query in the documents' language keeps the words that they hold. `foreign` is judged where it is None."""
        words, rows = tokens.words, tokens.numbers
        own = own_terms(words, self.index)
        is_function = np.array(list(map(self._function_words.__contains__, words)))
        verdicts = self._foreign(tokens, own, is_function) if foreign is None else np.full(rows.rows, foreign)
        # In the documents' language, words that they lack are guessed at only where little else is there to go on.
        lost = _sums(rows, np.where(own < 0, 1, -1) * ~is_function) >= 0
        translated = ((own < 0)[rows.values] & np.repeat(lost, rows.lengths)) | np.repeat(verdicts, rows.lengths)
        chosen = np.flatnonzero(np.bincount(rows.values[translated], minlength=len(words)))
        places = np.zeros(len(words), np.int32)
        places[chosen] = len(words) + np.arange(len(chosen))
        numbers = Ragged(rows.bounds, np.where(translated, places[rows.values], rows.values))
        foreign_words = [words[number] for number in chosen]
        overlapping = are_unspaced(words)
        factors = _importance(foreign_words) * np.where(overlapping[chosen], OVERLAPPING_WEIGHT, 1)
        weights = _counted(numbers, np.append(np.where(is_function, FUNCTION_WORD_WEIGHT, 1), factors))
        senses = self._matrix(Hits(np.arange(len(words)), own, np.ones(len(words))).take(own >= 0), len(words))
        if not len(chosen):
            return Query(weights, senses, verdicts)
        pieces, meanings = self._with_parts(foreign_words, len(words))
        weights, senses = weights @ pieces, csr_array(vstack([senses, meanings]))
        if (unspaced := translated & overlapping[rows.values]).any():
            counts, meanings = self._unspaced(tokens, unspaced)
            weights, senses = csr_array(hstack([weights, counts])), csr_array(vstack([senses, meanings]))
        return Query(weights, senses, verdicts)

    @cached_property
    def spelled_words(self) -> SpelledWords:
        return SpelledWords(self.index, self.spelling, self.neighbours and self.neighbours())

    @cached_property
    def han_words(self) -> HanWords:
        return HanWords(self.index, self.neighbours and self.neighbours())

    @property
    def _function_words(self) -> frozenset[str]:
        return FUNCTION_WORDS.get(self.index.language, frozenset())

    def _foreign(self, tokens: Tokens, own: Ints, is_function: Flags) -> Flags:
        """Words that the documents lack, or hold less often than their translations, point to another language."""
        odds = np.where(own < 0, UNKNOWN_WORD_ODDS, KNOWN_WORD_ODDS)
        # A large collection holds a few words of many languages, so function words tell more than the others.
        elsewhere = frozenset[str]().union(*(w for code, w in FUNCTION_WORDS.items() if code != self.index.language))
        odds *= FUNCTION_WORD_ODDS ** (np.array(list(map(elsewhere.__contains__, tokens.words)), int) - is_function)
        if self.lexicon is not None:
            frequencies = np.append(self.index.document_frequencies, 0)
            (words, terms, chances), _ = listed(tokens.words, self.lexicon, self.index)
            expected = np.bincount(words, chances**2 * frequencies[terms] * (terms != own[words]), len(own))
            odds = np.minimum(odds + expected / (frequencies[own] + 1), UNKNOWN_WORD_ODDS**2)
        return _sums(tokens.numbers, np.log(odds)) > 0

    def _with_parts(self, words: list[str], kept: int) -> tuple[csr_array, csr_array]:
        """The senses of words and of their parts, and a matrix that leads to them past `kept` senses that stay."""
        meanings, sureness = self._meanings(words)
        doubtful = np.flatnonzero(sureness < LISTED)
        splits = split_compounds([words[at] for at in doubtful], self._are_known)
        parts: dict[str, int] = {}
        size = kept + len(words)
        columns = size + number_words((part for split in splits for part in split), parts)
        owners = np.repeat(doubtful, [len(split) for split in splits])
        if parts:
            meanings = csr_array(vstack([meanings, self._meanings(list(parts))[0]]))
        places = np.append(np.arange(size), kept + owners), np.append(np.arange(size), columns)
        weights = np.append(np.ones(size), PART_WEIGHT * (1 - sureness[owners])).astype(np.float32)
        return csr_array((weights, places), (size, size + len(parts))), meanings

    def _meanings(self, words: Sequence[str]) -> tuple[csr_array, Floats]:
        """A row of terms for each word, and how sure it is that the word was understood whole."""
        own = own_terms(words, self.index)
        is_code = np.array([any(map(str.isdigit, word)) for word in words])  # every character of which matters
        same = Hits(np.arange(len(words)), own, np.where(is_code, 1, SAME_TERM)).take(own >= 0)
        guesses = _guessed(words, ~is_code & ~are_unspaced(words), self.spelled_words)
        meanings = self._matrix(likeliest(Hits.join([same, guesses])), len(words))
        sureness = meanings.max(1).toarray() * SURENESS_OF_GUESSES
        if self.lexicon is not None:
            entries, mass = listed(words, self.lexicon, self.index)
            meanings = scaled_rows(meanings, 1 - np.minimum(mass, 1)) + self._matrix(entries, len(words))
            sureness = np.maximum(sureness, mass * (Strings("words", self.lexicon).find(words) >= 0))
        return _pruned(meanings), sureness

    def _unspaced(self, tokens: Tokens, wanted: Flags) -> tuple[csr_array, csr_array]:
        """Weights and senses for the words of scripts without spaces. Their tokens serve only to look things up."""
        words, rows = words_in(tokens, wanted, self.neighbours().vectors.holds if self.neighbours else lambda _: False)
        in_han = np.array(list(map(is_han, words)), bool)
        guesses = [_guessed(words, ~in_han, self.spelled_words)]
        if in_han.any():
            guesses.append(_guessed(words, in_han, self.han_words))
        return _counted(rows, _importance(words)), _pruned(self._matrix(Hits.join(guesses), len(words)))

    def _are_known(self, words: Sequence[str]) -> Flags:
        known = self.index.words.find(words) >= 0
        if self.lexicon is not None:
            known |= Strings("words", self.lexicon).find(words) >= 0
        if self.neighbours is not None:
            known |= self.neighbours().vectors.embed_with_pieces(words)[1] == 1
        return known

    def _matrix(self, hits: Hits, count: int) -> csr_array:
        return csr_array((hits.scores.astype(np.float32), hits[:2]), (count, len(self.index.terms)))
