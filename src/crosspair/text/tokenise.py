"""Cuts text into words, as integer arrays with offsets into the original text.

A word is a run of letters and digits of one script, with its marks; "C++" and "C#" keep their signs. Scripts
without spaces give overlapping tokens instead: each Han character and each pair of them, and each two or three
clusters of Thai, Lao, Khmer or Burmese. The rules depend on the characters alone, never on the language.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Flags, Ints, Ragged, bounds_of
from crosspair.jit import kernel
from crosspair.text.characters import (
    ALPHANUMERIC,
    ARABIC,
    HAN,
    LEADING_VOWEL,
    LINE_BREAK,
    MARK,
    NON_JOINER,
    SIGN,
    UNSPACED,
    code_points,
    kinds_of,
)
from crosspair.text.normalise import normalise

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Tokens(NamedTuple):
    """Tokenised texts. The last three arrays run parallel to `numbers.values`."""

    words: list[str]  # normalised, in order of first use
    numbers: Ragged  # a row per text, of indexes into `words`
    starts: Ints  # in characters, from the start of the token's own text
    ends: Ints
    opens_line: Flags


class Forms(NamedTuple):
    """As `Tokens`, but numbered by spelling. Python then need only see the spellings that a collection has not met."""

    spelled: Ragged  # code points, a row per form, each ending in a space
    hashes: NDArray[np.uint64]
    numbers: Ragged
    starts: Ints
    ends: Ints
    opens_line: Flags

    def words(self, chosen: Ints | None = None) -> list[str]:
        spelled = self.spelled if chosen is None else self.spelled.take(chosen)
        return [form if form.isascii() else _as_word(form) for form in str(spelled.values.data, "utf-32-le").split()]


def tokenise(texts: Sequence[str]) -> Tokens:
    forms = find_forms(texts)
    vocabulary: dict[str, int] = {}
    numbers = forms.numbers.renumber(number_words(forms.words(), vocabulary))
    return Tokens(list(vocabulary), numbers, forms.starts, forms.ends, forms.opens_line)


def find_forms(texts: Sequence[str]) -> Forms:
    codes = code_points("".join(texts))
    text_bounds = bounds_of([len(text) for text in texts])
    bounds = np.zeros(len(texts) + 1, np.int64)
    starts, ends = np.empty((2, 2 * len(codes)), np.int32)
    opens_line = np.zeros(2 * len(codes), np.bool_)
    _find_tokens(kinds_of(codes), text_bounds, bounds, starts, ends, opens_line)
    count = bounds[-1]
    starts, ends, opens_line = starts[:count].copy(), ends[:count].copy(), opens_line[:count].copy()

    numbers, hashes = np.empty(count, np.int32), np.empty(count + 1, np.uint64)
    spelled = Ragged(np.zeros(count + 1, np.int64), np.empty(int((ends - starts).sum()) + count, np.int32))
    slots = np.zeros(1 << int(2 * count).bit_length(), np.int32)
    distinct = _number_forms(codes, text_bounds, bounds, starts, ends, slots, hashes, numbers, *spelled)
    own = spelled.part(slice(0, distinct)), hashes[1 : distinct + 1]
    return Forms(*own, Ragged(bounds, numbers), starts, ends, opens_line)


def words_of(text: str) -> list[str]:
    """The normalised words of one text, in order."""
    tokens = tokenise([text])
    return [tokens.words[number] for number in tokens.numbers.values]


def number_words(words: Iterable[str], vocabulary: dict[str, int]) -> Ints:
    """Each word's number in `vocabulary`, which gains the words that it lacks."""
    return np.fromiter(map(vocabulary.setdefault, words, map(len, repeat(vocabulary))), np.int32)


@lru_cache(1 << 16)
def _as_word(form: str) -> str:
    # A few ligatures stand for a phrase, and a filler letter for nothing.
    return normalise(form).replace(" ", "") or form


@kernel
def _cluster_end(kinds: NDArray[np.uint8], at: int, stop: int) -> int:
    """Where the letter at `at` ends, with the vowel written before it and the marks after it."""
    if kinds[at] == LEADING_VOWEL and at + 1 < stop and kinds[at + 1] == UNSPACED:
        at += 1
    at += 1
    while at < stop and (kinds[at] == MARK or kinds[at] == NON_JOINER):
        at += 1
    return at


@kernel
def _word_end(kinds: NDArray[np.uint8], at: int, stop: int) -> int:
    kind = kinds[at]
    # Persian typists put a non-joiner or a space before an affix, so there the two must split alike.
    while at < stop and (kinds[at] == kind or kinds[at] == MARK or (kinds[at] == NON_JOINER and kind != ARABIC)):
        at += 1
    if kind == ALPHANUMERIC:
        signed = at
        while signed < stop and kinds[signed] == SIGN:
            signed += 1
        if signed - at == 2 or (signed - at == 1 and (signed == stop or kinds[signed] != ALPHANUMERIC)):
            return signed
    return at


@kernel
def _find_tokens(
    kinds: NDArray[np.uint8], text_bounds: Ints, bounds: Ints, starts: Ints, ends: Ints, opens_line: Flags
) -> None:
    count = 0
    for text in range(len(text_bounds) - 1):
        first, stop = text_bounds[text], text_bounds[text + 1]
        at, covered, new_line = first, first, True
        while at < stop:
            kind = kinds[at]
            if kind < ALPHANUMERIC:
                new_line = new_line or kind == LINE_BREAK
                at += 1
                continue
            opens_line[count], new_line = new_line, False
            if kind < HAN:
                end = _word_end(kinds, at, stop)
                starts[count], ends[count] = at - first, end - first
                count, at = count + 1, end
                continue
            following = end = _cluster_end(kinds, at, stop)
            for size in range(1, 3 if kind == HAN else 4):
                continues = end < stop and (kinds[end] == HAN if kind == HAN else kinds[end] > HAN)
                if kind == HAN or size > 1 or (not continues and end > covered):
                    starts[count], ends[count] = at - first, end - first
                    count, covered = count + 1, end
                if not continues:
                    break
                end = _cluster_end(kinds, end, stop)
            at = following
        bounds[text + 1] = count


@kernel
def _lower(code: int) -> int:
    return code + 32 if ord("A") <= code <= ord("Z") else code


@kernel
def _number_forms(
    codes: NDArray[np.uint32],
    text_bounds: Ints,
    bounds: Ints,
    starts: Ints,
    ends: Ints,
    slots: Ints,
    hashes: NDArray[np.uint64],
    forms: Ints,
    spelled_bounds: Ints,
    spelled: Ints,
) -> int:
    """Number the distinct spellings, and write each once into `spelled`, so that Python sees types, not tokens."""
    mask = len(slots) - 1
    count = used = 0
    for text in range(len(bounds) - 1):
        for token in range(bounds[text], bounds[text + 1]):
            start, end = text_bounds[text] + starts[token], text_bounds[text] + ends[token]
            digest = _HASH_MULTIPLIER
            for at in range(start, end):
                digest = (digest ^ np.uint64(_lower(codes[at]))) * _HASH_MULTIPLIER
                digest ^= digest >> np.uint64(32)
            slot = np.int64(digest >> np.uint64(1)) & mask
            while slots[slot] and hashes[slots[slot]] != digest:
                slot = (slot + 1) & mask
            if not slots[slot]:
                count += 1
                slots[slot], hashes[count] = count, digest
                for at in range(start, end):
                    spelled[used] = _lower(codes[at])
                    used += 1
                spelled[used] = ord(" ")
                used += 1
                spelled_bounds[count] = used
            forms[token] = slots[slot] - 1
    return count
