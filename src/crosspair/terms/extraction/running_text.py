"""Sentences as one run of words, with what decides where a term may start and end."""

import numpy as np

from crosspair.arrays import Flags, Ints, bounds_of
from crosspair.terms.languages import FunctionWords, function_words, noun_bases, rates_of, vague_words
from crosspair.text.characters import HAN, code_points, kind_of
from crosspair.text.corpus import Corpus
from crosspair.text.tokenise import number_words

SPACE, HYPHEN, CODE, BREAK = range(4)  # what stands before a word

_GAPS = {SPACE: " \u00a0\u202f'’\u200c", HYPHEN: "-‐‑", CODE: "_/\\.=@%$&"}
_APOSTROPHES = [ord("'"), ord("’")]
_FUNCTION_RATE = 4e-3  # in the text itself, for a language that nothing is known of
_FUNCTION_LETTERS = 4
_LONGEST_WORD = 45
_CAPITAL_SHARE = 0.9


class RunningText:
    """Arrays named in the plural run along the words. `bases` numbers them so that inflected forms are equal."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        owners = corpus.tokens.owners()
        # Scripts without spaces give several tokens at each character. The first of each makes a plain sequence.
        first = (np.diff(corpus.starts, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
        self.words, self.sentences = corpus.tokens.values[first], owners[first]
        self.starts, self.ends = corpus.starts[first], corpus.ends[first]
        self.gaps, capitals = self._read_characters()  # a gap more than there are words

        kinds = _function_words(corpus)
        is_function, is_marker, is_connector = (np.array([word in kind for word in corpus.words]) for kind in kinds)
        unspaced = np.array([kind_of(word[0]) >= HAN for word in corpus.words])
        self.unspaced = bool(corpus.word_counts[unspaced].sum() * 2 > len(corpus.tokens.values))
        is_word = unspaced | [
            word[0].isalpha() and not word[-1].isdigit() and len(word) <= _LONGEST_WORD for word in corpus.words
        ]
        is_letter = ~unspaced & [len(word) == 1 for word in corpus.words]
        names, self.is_base = noun_bases(corpus.words, corpus.language)
        numbers: dict[str, int] = {}
        self.base_of = number_words(
            (
                f" {word}" if barred else name
                for word, name, barred in zip(corpus.words, names, is_function, strict=True)
            ),
            numbers,
        )
        self.base_names = list(numbers)
        self.bases = self.base_of[self.words]
        self.general_rates = np.bincount(self.base_of, rates_of(corpus.words, corpus.language))  # by base

        self.is_vague = np.isin(self.base_names, noun_bases(vague_words(corpus.language), corpus.language)[0])
        inside = self.gaps[:-1] != BREAK
        uses, capitalised = (np.bincount(self.bases, flags, len(numbers)) for flags in (inside, inside & capitals))
        self.is_capitalised = capitalised > _CAPITAL_SHARE * uses

        in_code = (self.gaps[:-1] == CODE) | (self.gaps[1:] == CODE)
        hyphenated = (self.gaps[:-1] == HYPHEN) | (self.gaps[1:] == HYPHEN)
        self.contents: Flags = is_word[self.words] & (hyphenated | ~(is_function | is_letter)[self.words]) & ~in_code
        self.connectors: Flags = is_connector[self.words] & ~self.contents
        self.markers: Flags = is_marker[self.words] & ~self.contents

    def _read_characters(self) -> tuple[Ints, Flags]:
        """The gap before each word, and whether a word inside a sentence has a capital and is no acronym."""
        capitals = np.zeros(len(self.words), np.bool_)
        gaps = np.full(len(self.words) + 1, BREAK, np.int8)
        for rows in self.corpus.parts():
            texts = self.corpus.texts[rows]
            first, stop = np.searchsorted(self.sentences, [rows.start, rows.stop])
            at = np.arange(first + 1, stop)
            at = at[self.sentences[at] == self.sentences[at - 1]]
            codes = code_points("".join(texts))
            widths = self.starts[at] - self.ends[at - 1]
            offsets = bounds_of(list(map(len, texts)))[self.sentences[at] - rows.start] + self.starts[at]
            before = codes[offsets - 1]
            for kind, characters in _GAPS.items():
                gaps[at[(widths == 1) & np.isin(before, code_points(characters))]] = kind
            elided = (widths == 2) & (before == ord(" ")) & np.isin(codes[offsets - 2], _APOSTROPHES)
            gaps[at[(widths <= 0) | elided]] = SPACE
            upper = [
                np.strings.isupper(codes[offset].view("U1"))
                for offset in (offsets, np.minimum(offsets + 1, len(codes) - 1))
            ]
            capitals[at] = upper[0] & ~upper[1]
        return gaps, capitals


def _function_words(corpus: Corpus) -> FunctionWords:
    known = function_words(corpus.language)
    if known.every:
        return known
    rates = corpus.word_counts / (len(corpus.tokens.values) + 2000)
    short = {
        word: rate for word, rate in zip(corpus.words, rates.tolist(), strict=True) if len(word) <= _FUNCTION_LETTERS
    }
    return FunctionWords.commonest(short, _FUNCTION_RATE)
