"""Turns queries in any language into the terms of an index, with probabilities.

Each query is treated by itself, so it finds the same documents alone as in a batch.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from crosspair.arrays import Arrays, Flags, Floats, Ints, Ragged
from crosspair.lexicon.stems import stem
from crosspair.retrieval.function_words import FUNCTION_WORDS, IN_ANY_LANGUAGE
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.terms import term_counts, terms_of
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.weighting import scaled_rows
from crosspair.search.by_lexicon import listed
from crosspair.search.by_spelling import HAN
from crosspair.search.by_vectors import Neighbours
from crosspair.search.compounds import split_compounds
from crosspair.search.guessing import guess
from crosspair.text.strings import Strings
from crosspair.text.tokenise import Tokens, number_words

MIN_PROBABILITY = 0.01
SURENESS_OF_GUESSES = 0.7  # a word that looks like a part of itself is not yet understood
FUNCTION_WORD_WEIGHT = 0.15
PART_WEIGHT = 0.7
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


def with_han_triples(tokens: Tokens) -> Tokens:
    """Adds each run of three Han characters, which may spell a name. The new tokens have no offsets."""
    if not HAN.search("".join(tokens.words)):
        return tokens
    is_pair = np.array([len(word) == 2 and HAN.match(word) is not None for word in tokens.words])
    values, owners = tokens.numbers.values, tokens.numbers.owners()
    pairs = np.flatnonzero(is_pair[values])
    joined = np.flatnonzero((np.diff(tokens.starts[pairs]) == 1) & (np.diff(owners[pairs]) == 0))
    words = np.array(tokens.words, object)
    seconds = np.array([word[-1] for word in tokens.words], object)[values[pairs[joined + 1]]]
    vocabulary = {word: number for number, word in enumerate(tokens.words)}
    values = np.insert(values, pairs[joined], number_words(words[values[pairs[joined]]] + seconds, vocabulary))
    bounds = tokens.numbers.bounds + np.searchsorted(pairs[joined], tokens.numbers.bounds)
    return tokens._replace(words=list(vocabulary), numbers=Ragged(bounds, values))


@dataclass(frozen=True)
class Translator:
    index: SavedIndex
    spelling: Arrays
    lexicon: Arrays | None = None
    neighbours: Callable[[], Neighbours] | None = None  # loads them

    def translate(self, tokens: Tokens, foreign: bool | None = None) -> Query:
        """A query in the documents' language keeps the words that they hold. `foreign` is judged where it is None."""
        tokens = with_han_triples(tokens)
        words, rows = tokens.words, tokens.numbers
        own = self.own_terms(words)
        is_function = np.array(list(map(self._function_words.__contains__, words)))
        verdicts = self._foreign(tokens, own, is_function) if foreign is None else np.full(rows.rows, foreign)
        # In the documents' language, words that they lack are guessed at only where little else is there to go on.
        lost = _sums(rows, np.where(own < 0, 1, -1) * ~is_function) >= 0
        translated = ((own < 0)[rows.values] & np.repeat(lost, rows.lengths)) | np.repeat(verdicts, rows.lengths)
        chosen = np.flatnonzero(np.bincount(rows.values[translated], minlength=len(words)))
        places = np.zeros(len(words), np.int32)
        places[chosen] = len(words) + np.arange(len(chosen))
        numbers = Ragged(rows.bounds, np.where(translated, places[rows.values], rows.values))
        weights = term_counts(numbers, np.arange(len(words) + len(chosen)), len(words) + len(chosen))
        foreign_words = [words[number] for number in chosen]
        stopped = np.append(is_function, list(map(IN_ANY_LANGUAGE.__contains__, foreign_words)))
        weights.data *= np.where(stopped, FUNCTION_WORD_WEIGHT, 1)[weights.indices]
        senses = self._matrix(Hits(np.arange(len(words)), own, np.ones(len(words))).take(own >= 0), len(words))
        if not len(chosen):
            return Query(weights, senses, verdicts)
        pieces, meanings = self._with_parts(foreign_words, len(words))
        return Query(weights @ pieces, csr_array(vstack([senses, meanings])), verdicts)

    @property
    def _function_words(self) -> frozenset[str]:
        return FUNCTION_WORDS.get(self.index.language, frozenset())

    def own_terms(self, words: Sequence[str]) -> Ints:
        """Each word's term as a word of the documents' language, or -1."""
        numbers = self.index.words.find(words)
        terms = self.index.term_of_word[numbers]
        unseen = np.flatnonzero(numbers < 0)
        terms[unseen] = self.index.terms.find(
            terms_of([words[at] for at in unseen.tolist()], self.index.language, stem)
        )
        return terms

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
        own = self.own_terms(words)
        guesses = guess(words, own, self.index, self.spelling, self.neighbours and self.neighbours())
        meanings = self._matrix(guesses, len(words))
        sureness = meanings.max(1).toarray() * SURENESS_OF_GUESSES
        if self.lexicon is not None:
            entries, mass = listed(words, self.lexicon, self.index)
            meanings = scaled_rows(meanings, 1 - np.minimum(mass, 1)) + self._matrix(entries, len(words))
            sureness = np.maximum(sureness, mass * (Strings("words", self.lexicon).find(words) >= 0))
        meanings.data = np.minimum(meanings.data, 1) * (meanings.data >= MIN_PROBABILITY)
        meanings.eliminate_zeros()
        return meanings, sureness

    def _are_known(self, words: Sequence[str]) -> Flags:
        known = self.index.words.find(words) >= 0
        if self.lexicon is not None:
            known |= Strings("words", self.lexicon).find(words) >= 0
        if self.neighbours is not None:
            known |= self.neighbours().vectors.embed_with_pieces(words)[1] == 1
        return known

    def _matrix(self, hits: Hits, count: int) -> csr_array:
        return csr_array((hits.scores.astype(np.float32), hits[:2]), (count, len(self.index.terms)))
