"""The repeated phrases of a text that could be terms, with their termhood. No tagger is needed."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import best_of
from crosspair.terms.extraction.running_text import BREAK, HYPHEN, RunningText
from crosspair.text.corpus import Corpus

MOST_WORDS = 6
_MOST_CONTENT_WORDS = 4  # where spaces divide words
_FRAGMENT_SHARE = 0.85  # of a phrase's occurrences, inside one longer phrase
_PHRASE_RATE = 0.1  # in general text, of the rate of its rarest word
_MOST_KEYNESS = 5.5
_LINKED_WEIGHT = 0.7  # "X of the Y" is more often a chance combination than "X Y"
_VAGUE_WEIGHT = 0.4
_NAME_LETTERS = 6


class Occurrences(NamedTuple):
    phrases: Ints
    firsts: Ints  # positions in the running text
    sizes: Ints


class Phrases:
    """Arrays run along the phrases. `places` is phrases × sentences, and holds 1 + the position of an occurrence."""

    def __init__(self, corpus: Corpus, min_frequency: int) -> None:
        self.text = text = RunningText(corpus)
        runs = _repeated_runs(text, min_frequency)
        found = _bounded(text, runs, min_frequency)
        self.frequencies = np.bincount(found.phrases)
        self.count = len(self.frequencies)
        self.firsts, self.sizes = np.zeros((2, self.count), np.int64)  # of one occurrence
        self.firsts[found.phrases], self.sizes[found.phrases] = found.firsts, found.sizes
        sentences = text.sentences[found.firsts]
        _, distinct = np.unique(found.phrases.astype(np.int64) << 32 | sentences, return_index=True)
        entries = found.firsts[distinct] + 1, (found.phrases[distinct], sentences[distinct])
        self.places = csr_array(entries, (self.count, len(corpus)))
        self.is_fragment = self._longest_cover(runs) >= _FRAGMENT_SHARE * self.frequencies
        self.termhood = np.log1p(self.frequencies) * self._keyness() * self._nouniness(found) * ~self.is_fragment

    def positions(self, phrase: int) -> Ints:
        """Where a phrase starts in the running text, once for each sentence that holds it."""
        return self.places.data[self.places.indptr[phrase] : self.places.indptr[phrase + 1]] - 1

    def content_words(self) -> tuple[Ints, Ints]:
        """Each phrase's number, beside the base of each of its content words."""
        phrases, offsets = np.nonzero(np.arange(MOST_WORDS) < self.sizes[:, None])
        positions = self.firsts[phrases] + offsets
        kept = self.text.contents[positions]
        return phrases[kept], self.text.bases[positions[kept]]

    def names(self, phrase: int) -> list[str]:
        """For each content word, its first letters if it always has a capital, or else ""."""
        words = slice(self.firsts[phrase], self.firsts[phrase] + self.sizes[phrase])
        bases = self.text.bases[words][self.text.contents[words]]
        return [self.text.base_names[base][:_NAME_LETTERS] * bool(self.text.is_capitalised[base]) for base in bases]

    def _longest_cover(self, runs: list[Ints]) -> Ints:
        """How often each phrase stands inside the commonest longer phrase that holds it."""
        cover = np.zeros(self.count, np.int64)
        for size, numbers in enumerate(runs, 1):
            most = np.zeros(numbers.max(initial=0) + 2, np.int64)
            for offset in range(MOST_WORDS - size + 1):
                longer = np.flatnonzero((self.sizes > size) & (self.sizes >= size + offset))
                np.maximum.at(most, numbers[self.firsts[longer] + offset], self.frequencies[longer])
            cover[self.sizes == size] = most[numbers[self.firsts[self.sizes == size]]]
        return cover

    def _keyness(self) -> Floats:
        """From 0 to 1: the log of how much commoner a phrase is here than in general text."""
        phrases, bases = self.content_words()
        counts = np.bincount(phrases, minlength=self.count)
        general = _PHRASE_RATE ** (counts > 1) / best_of(phrases, 1 / self.text.general_rates[bases], self.count)
        keyness = np.log(self.frequencies / len(self.text.words) / general) - 0.5
        vague = np.bincount(phrases, self.text.is_vague[bases], self.count) > 0
        return (
            np.clip(keyness / _MOST_KEYNESS, 0.01, 1) * _LINKED_WEIGHT ** (counts < self.sizes) * _VAGUE_WEIGHT**vague
        )

    def _nouniness(self, found: Occurrences) -> Floats:
        """From 0 to 1. A noun phrase often fills the whole space between an article or preposition and a boundary."""
        text, before, after = self.text, found.firsts - 1, found.firsts + found.sizes
        following = np.minimum(after, len(text.words) - 1)
        opens = text.gaps[found.firsts] == BREAK
        stops = text.gaps[after] == BREAK
        closed = stops | ~text.contents[following]
        marked = ~opens & text.markers[before]
        # A heading or a label fills its space too, but so does a command.
        evidence = np.bincount(found.phrases, closed * (marked + 0.1 * (opens & stops)), self.count)
        usual = (evidence.sum() + 1) / (len(found.phrases) + 4)
        return np.minimum(evidence / (self.frequencies + 1) / (1.5 * usual), 1)


def _repeated_runs(text: RunningText, min_frequency: int) -> list[Ints]:
    """For each size, a number for the run of words at each position; -1 if it is rare or cannot be a term."""
    numbers = np.where(text.contents, text.bases, -1)
    continues = np.append((text.contents | text.connectors) & (text.gaps[:-1] <= HYPHEN), [False] * MOST_WORDS)
    runs = []
    for size in range(1, MOST_WORDS + 1):
        at = np.flatnonzero(numbers >= 0)
        keys = numbers[at].astype(np.int64)
        if size > 1:
            kept = continues[at + size - 1]
            at = at[kept]
            _, keys = np.unique(keys[kept] << 32 | text.bases[at + size - 1], return_inverse=True)
        repeated = np.bincount(keys)[keys] >= min_frequency
        numbers = np.full(len(numbers), -1, np.int32)
        numbers[at[repeated]] = keys[repeated]
        runs.append(numbers)
    return runs


def _bounded(text: RunningText, runs: list[Ints], min_frequency: int) -> Occurrences:
    """The runs that open and close with a content word, and cut no hyphenated word."""
    content_before = np.concatenate([[0], np.cumsum(text.contents)])
    parts, count = [], 0
    for size, numbers in enumerate(runs, 1):
        at = np.flatnonzero(numbers >= 0)
        kept = text.contents[at + size - 1] & (text.gaps[at] != HYPHEN) & (text.gaps[at + size] != HYPHEN)
        if not text.unspaced:
            kept &= content_before[at + size] - content_before[at] <= _MOST_CONTENT_WORDS
        at = at[kept]
        repeated = np.bincount(numbers[at]) >= min_frequency
        at = at[repeated[numbers[at]]]
        parts.append((count + (np.cumsum(repeated) - 1)[numbers[at]], at, np.full(len(at), size)))
        count += int(repeated.sum())
    return Occurrences(*map(np.concatenate, zip(*parts, strict=True)))
