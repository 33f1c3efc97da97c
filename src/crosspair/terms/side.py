"""One list of terms, as the arrays that the default method compares."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, bounds_of
from crosspair.lexicon.spelling import sounds_of
from crosspair.lexicon.stems import Stems
from crosspair.terms.compounds import split_compounds
from crosspair.terms.languages import function_words
from crosspair.text.corpus import Corpus
from crosspair.text.tokenise import number_words

SHAPES = ("capital", "acronym", "bracket", "digit", "hyphen", "comma")

_FUNCTION_WEIGHT = 0.08
_MOST_WORDS = 24  # compared word by word, which takes time in the square of a term's length
_ACRONYM = re.compile(r"\b[^\W\d_]{2,6}\b")


class Side:
    """A term is a row of units: its words, each compound followed by its parts. Arrays named `unit_` run along them."""

    def __init__(self, corpus: Corpus) -> None:
        self.terms = list(corpus.texts)
        self.count = len(self.terms)
        self.language = corpus.language
        tokens = corpus.tokens
        self.tokens = tokens.keep(np.arange(len(tokens.values)) - tokens.bounds[tokens.owners()] < _MOST_WORDS)
        vocabulary = dict(corpus.vocabulary)
        splits = [
            (word, *parts)
            for word, parts in zip(corpus.words, split_compounds(corpus.words, self.language), strict=True)
        ]
        numbers = number_words((unit for units in splits for unit in units), vocabulary)
        of_token = Ragged(bounds_of(list(map(len, splits))), numbers).take(self.tokens.values)
        self.words = list(vocabulary)
        self.units = Ragged(of_token.bounds[self.tokens.bounds], of_token.values)
        self.stems = Stems(self.words)
        self.sounds = [
            sound if sound.isalpha() else word for word, sound in zip(self.words, sounds_of(self.words), strict=True)
        ]
        barred = function_words(self.language).every
        self.is_function = np.array([word in barred for word in self.words])
        self.lengths = np.array(list(map(len, self.words)), np.float32)

        # How far back a part's compound stands; 0 for any other unit.
        self.unit_offsets = np.arange(len(of_token.values)) - of_token.bounds[of_token.owners()]
        self.unit_is_compound = (self.unit_offsets == 0) & (of_token.lengths[of_token.owners()] > 1)
        self.unit_stems = self.stems.of_word[self.units.values]
        uses = np.bincount(self.unit_stems)[self.stems.of_word]
        self.rarity = (np.log((self.count + 200) / (uses + 1)) / np.log(self.count + 200)).astype(np.float32)
        self.word_weights = (0.3 + self.rarity) * np.where(
            self.is_function, np.float32(_FUNCTION_WEIGHT), np.float32(1)
        )
        self.unit_weights = self.word_weights[self.units.values] * ~self.unit_is_compound
        entries = self.word_weights[self.units.values], (self.units.owners(), self.units.values)
        self.weighted_words = csr_array(entries, (self.count, len(self.words)))
        self.weights = self.total(self.unit_weights)
        self.content_counts = self.total(~self.unit_is_compound & ~self.is_function[self.units.values])
        self.unit_places = self._places()
        self.spelled = self._spelled()
        self.initials = self._initials()

    def total(self, values: np.ndarray) -> Floats:
        """A value per unit, summed by term."""
        return np.bincount(self.units.owners(), values, self.count).astype(np.float32)

    def _places(self) -> Floats:
        """From -1 at the start of a term to 1 at its end."""
        before = np.concatenate([[0], np.cumsum(self.unit_weights, dtype=np.float64)])
        owners = self.units.owners()
        middles = before[:-1] - before[self.units.bounds[owners]] + self.unit_weights / 2
        return ((2 * middles / self.weights[owners] - 1) * ~self.unit_is_compound).astype(np.float32)

    def _rows(self, spellings: Sequence[str]) -> list[list[str]]:
        flat, bounds = np.array(spellings, object)[self.tokens.values].tolist(), self.tokens.bounds.tolist()
        return [flat[start:stop] for start, stop in pairwise(bounds)]

    def _spelled(self) -> list[str]:
        return list(map(" ".join, self._rows(self.sounds)))

    def _initials(self) -> list[str]:
        """The sorted letters that would abbreviate each term: its own if it is one short word. Else empty."""
        rows = self._rows(["" if barred else word for word, barred in zip(self.words, self.is_function, strict=True)])
        letters = (row[0] * (len(row[0]) <= 6) if len(row) == 1 else [word[0] for word in row if word] for row in rows)
        return ["".join(sorted(found)) if len(found) > 1 else "" for found in letters]

    def shapes(self) -> Ints:
        """The `SHAPES` of each term. Letter case says nothing in a list that capitalises most of its terms."""
        flags = np.array([_shape(term) for term in self.terms], np.int64)
        flags[:, :2] *= flags[:, :2].mean(0) < 0.6
        return flags


def _shape(term: str) -> tuple[bool, ...]:
    acronym = not term.islower() and any(map(str.isupper, _ACRONYM.findall(term)))
    return term[:1].isupper(), acronym, "(" in term, any(map(str.isdigit, term)), "-" in term, "," in term
