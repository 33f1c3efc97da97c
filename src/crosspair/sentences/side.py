"""One language's half of an alignment job, as arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, Ragged, bounds_of
from crosspair.jit import kernel
from crosspair.text import punctuation as p
from crosspair.text.punctuation import Roles, roles_of
from crosspair.text.split import Batch, Sentences, text_batches
from crosspair.workers import Workers

# How a sentence ends. One that also ends a paragraph has the same kind plus `MARKS`.
FULL_STOP, QUESTION, EXCLAMATION, QUOTED, COLON, SEMICOLON, UNMARKED, MARKS = range(8)
ENDINGS = 2 * MARKS
CAPITAL, SMALL_LETTER, NUMBER, QUOTATION, SIGN, OPENINGS = range(6)

# Punctuation that translators tend to keep. Each counts as a word, numbered after the real ones.
KEPT_MARKS = ("?", "!", "(", '"', ":")

_NEIGHBOURS = 12  # sentences either side, whose words show what the passage is about
_LOCAL_SHARE = 0.3
_UNSEEN_TOKENS = 5000  # a word met once in a short text is rarer than its share of that text


def _by_role(default: float, values: dict[float, tuple[int, ...]]) -> Floats:
    table = np.full(p.IDEOGRAPH + 1, default, np.float32)
    for value, roles in values.items():
        table[list(roles)] = value
    return table


_QUESTIONS, _EXCLAMATIONS = (p.QUESTION, p.WIDE_QUESTION), (p.EXCLAMATION, p.WIDE_EXCLAMATION)
_QUOTES = (p.QUOTE, p.OPENING_QUOTE, p.CLOSING_QUOTE)
_WIDTH = _by_role(1, {0: (p.BREAK, p.SPACE, p.INVISIBLE), 1.6: (p.SYLLABLE,), 2.8: (p.IDEOGRAPH,)})
_ENDING = _by_role(
    UNMARKED,
    {
        FULL_STOP: (p.DOT, p.STOP, p.ELLIPSIS),
        QUESTION: _QUESTIONS,
        EXCLAMATION: _EXCLAMATIONS,
        COLON: (p.COLON,),
        SEMICOLON: (p.SEMICOLON, p.COMMA),
    },
)
_OPENING = _by_role(
    CAPITAL, {SMALL_LETTER: (p.LOWER,), NUMBER: (p.DIGIT,), QUOTATION: _QUOTES, SIGN: (p.DASH, p.SYMBOL)}
)
_KEPT = _by_role(0, {1: _QUESTIONS, 2: _EXCLAMATIONS, 4: (p.OPENING_BRACKET,), 8: _QUOTES, 16: (p.COLON,)})


class Side(NamedTuple):
    """The non-blank sentences of the paired documents, pair after pair."""

    bounds: Ints  # of each sentence in `words` and `rarity`
    words: Ints  # stems
    rarity: Floats  # one over the chance of meeting this stem hereabouts
    lengths: Floats  # in Latin letters, or their worth
    endings: Ints
    openings: Ints
    pairs: Ints  # the document pair that each sentence is in

    @property
    def tokens(self) -> Ragged:
        return Ragged(self.bounds, self.words)

    @property
    def size(self) -> int:
        return len(self.lengths)

    def part(self, start: int, stop: int) -> "Side":
        own = slice(start, stop)
        per_sentence = self.lengths[own], self.endings[own], self.openings[own], self.pairs[own]
        return Side(self.bounds[start : stop + 1], self.words, self.rarity, *per_sentence)


def build_side(
    texts: Sequence[str],
    sentences: Sentences,
    tokens: Ragged,
    stem_count: int,
    presplit: bool,
    workers: Workers,
) -> Side:
    """`tokens` has a row for each sentence. Stems from `stem_count` on stand for `KEPT_MARKS`."""
    pairs = sentences.owners()
    lengths, shapes = np.zeros(len(pairs), np.float32), np.zeros((3, len(pairs)), np.int32)

    def describe(batch: Batch) -> None:
        own = sentences._replace(bounds=sentences.bounds[batch.first : batch.first + len(batch.bounds)])
        _describe(roles_of(batch.text), batch.bounds, *own, 1 + presplit, lengths, shapes)

    workers.map(describe, text_batches(texts))
    endings, openings, kept = shapes
    marked, marks = np.nonzero(kept[:, None] >> np.arange(len(KEPT_MARKS)) & 1)
    words = np.insert(tokens.values, tokens.bounds[marked + 1], marks + stem_count)
    bounds = tokens.bounds + bounds_of(np.bincount(marked, minlength=len(pairs)))
    counts = np.bincount(words, minlength=stem_count + len(KEPT_MARKS))
    rates = np.maximum(counts - 1, 0) / max(len(words), 1) + 1 / (len(words) + _UNSEEN_TOKENS)
    rarity = np.empty(len(words), np.float32)
    _rate_words(bounds, words, pairs, rates.astype(np.float32), np.zeros(len(rates), np.int32), rarity)
    return Side(bounds, words, rarity, lengths, endings, openings, pairs)


@kernel
def _describe(
    roles: Roles,
    offsets: Ints,
    bounds: Ints,
    starts: Ints,
    ends: Ints,
    paragraph_breaks: int,
    lengths: Floats,
    shapes: Ints,
) -> None:
    for text in range(len(bounds) - 1):
        for sentence in range(bounds[text], bounds[text + 1]):
            start, end = offsets[text] + starts[sentence], offsets[text] + ends[sentence]
            length, kept = np.float32(0), 0
            for at in range(np.uint64(start), np.uint64(end)):
                role = roles[at]
                length += _WIDTH[role]
                if role < p.DIGIT and role != p.QUOTE:  # a straight quote is mostly an apostrophe
                    kept |= int(_KEPT[role])
            last, quoted = end - 1, False
            while last > start and (roles[last] <= p.SPACE or p.CLOSING_BRACKET <= roles[last] <= p.OPENING_QUOTE):
                quoted = quoted or roles[last] > p.CLOSING_BRACKET
                last -= 1
            if quoted or roles[start] == p.QUOTE:
                kept |= int(_KEPT[p.QUOTE])
            ending = int(_ENDING[roles[last]])
            ending = QUOTED if quoted and ending == FULL_STOP else ending
            breaks, at = 0, end
            while at < offsets[text + 1] and roles[at] <= p.SPACE:
                breaks += roles[at] == p.BREAK
                at += 1
            if breaks >= paragraph_breaks or at == offsets[text + 1]:
                ending += MARKS
            lengths[sentence] = length
            shapes[0, sentence], shapes[1, sentence], shapes[2, sentence] = ending, int(_OPENING[roles[start]]), kept


@kernel
def _rate_words(bounds: Ints, words: Ints, pairs: Ints, rates: Floats, nearby: Ints, rarity: Floats) -> None:
    """A word that the neighbouring sentences use too says little about which of them is translated."""
    first = stop = 0
    for sentence in range(len(pairs)):
        while stop < len(pairs) and stop <= sentence + _NEIGHBOURS and pairs[stop] <= pairs[sentence]:
            for token in range(bounds[stop], bounds[stop + 1]):
                nearby[words[token]] += 1
            stop += 1
        while first < sentence - _NEIGHBOURS or pairs[first] < pairs[sentence]:
            for token in range(bounds[first], bounds[first + 1]):
                nearby[words[token]] -= 1
            first += 1
        start, end = bounds[sentence], bounds[sentence + 1]
        share = _LOCAL_SHARE / (bounds[stop] - bounds[first] - (end - start) + 20)
        for token in range(start, end):
            word = words[token]
            rarity[token] = 1 / ((1 - _LOCAL_SHARE) * rates[word] + share * (nearby[word] - 1))
