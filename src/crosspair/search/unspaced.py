"""Finds the words of queries in scripts without spaces, whose tokens are only overlapping runs of characters."""

import math
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from crosspair.arrays import Flags, Ragged, bounds_of
from crosspair.lexicon.rates import general_rates
from crosspair.search.by_sound import LONGEST_NAME, name_rate
from crosspair.text.characters import HAN, kind_of
from crosspair.text.tokenise import Tokens, number_words

# Logarithms of rates in running text.
UNLISTED = -16.0  # a single character
NAME = -5.0  # any foreign name
PIECE = -10.0  # a word of the vectors
NAME_ODDS = -2.0  # the log-odds from which some characters are also tried as a name

_LONGEST_PIECE = 20


def is_han(word: str) -> bool:
    return not word.isascii() and kind_of(word[0]) == HAN


@cache
def han_rates() -> Mapping[str, float]:
    """The log rate of each common word of Chinese, and of those that Japanese writes in Han characters."""
    rates = {**general_rates("ja"), **general_rates("zh")}
    return {word: math.log(rate) for word, rate in rates.items() if word and min(word) >= "\u3400"}


@lru_cache(1 << 16)
def name_odds(word: str) -> float:
    """The log-odds that some Han characters are a foreign name rather than common words."""
    return name_rate(word) - _likeliest(word, _as_word, LONGEST_NAME)[0]


def words_in(tokens: Tokens, wanted: Flags, holds: Callable[[str], bool]) -> tuple[list[str], Ragged]:
    """The distinct words among the wanted tokens, and a row of them for each text.

    Han characters are cut by word frequencies, and other scripts into the words that `holds` knows.
    """
    runs, owners = _runs(tokens, wanted)
    cut = {run: _han_words(run) if is_han(run) else _held_words(run, holds) for run in set(runs)}
    vocabulary: dict[str, int] = {}
    numbers = number_words((word for run in runs for word in cut[run]), vocabulary)
    counts = np.bincount(owners, [len(cut[run]) for run in runs], tokens.numbers.rows)
    return list(vocabulary), Ragged(bounds_of(counts.astype(np.int64)), numbers)


def _runs(tokens: Tokens, wanted: Flags) -> tuple[list[str], list[int]]:
    """The stretches that overlapping tokens were cut from, and the text of each."""
    columns = tokens.numbers.owners(), tokens.numbers.values, tokens.starts, tokens.ends
    runs: list[list[str]] = []
    owners: list[int] = []
    last_word, last_start, reached = "", 0, 0
    for owner, number, start, end in zip(*(column[wanted].tolist() for column in columns), strict=True):
        word = tokens.words[number]
        if not owners or owner != owners[-1] or start >= reached:
            runs.append([word])
            owners.append(owner)
        elif start == last_start:
            runs[-1].append(word.removeprefix(last_word))
        last_word, last_start, reached = word, start, end
    return list(map("".join, runs)), owners


def _han_words(run: str) -> list[str]:
    """The likeliest words, and then the neighbours among them that may be one name."""
    words = _likeliest(run, lambda word: max(_as_word(word), _as_name(word)), LONGEST_NAME)[1]
    odds = list(map(name_odds, words))
    parts = zip(pairwise(words), pairwise(odds), strict=True)
    joined = (first + second for (first, second), both in parts if min(both) > NAME_ODDS)
    return words + [word for word in joined if len(word) <= LONGEST_NAME and name_odds(word) > NAME_ODDS]


def _held_words(run: str, holds: Callable[[str], bool]) -> list[str]:
    words = _likeliest(run, lambda word: PIECE if holds(word) else UNLISTED * len(word), _LONGEST_PIECE)[1]
    return [word for word in words if len(word) > 1 and holds(word)]


def _as_word(word: str) -> float:
    return han_rates().get(word, UNLISTED if len(word) == 1 else -math.inf)


def _as_name(word: str) -> float:
    return NAME + name_rate(word) if len(word) > 1 else -math.inf


def _likeliest(run: str, log_rate: Callable[[str], float], longest: int) -> tuple[float, list[str]]:
    """The cut into words whose log rates have the highest sum."""
    best = [(0.0, 0)]
    for stop in range(1, len(run) + 1):
        best.append(max((best[at][0] + log_rate(run[at:stop]), at) for at in range(max(stop - longest, 0), stop)))
    words, stop = [], len(run)
    while stop:
        words.append(run[best[stop][1] : stop])
        stop = best[stop][1]
    return best[-1][0], words[::-1]
