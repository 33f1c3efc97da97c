"""Takes closed compounds apart, as `energieonderzoek` into `energie` and `onderzoek`."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

from crosspair.lexicon.compounds import cuts
from crosspair.lexicon.rates import general_rates
from crosspair.terms.languages import function_words

COMPOUNDING = frozenset(["af", "da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"])
_SHORTEST_PART = 3
_LISTED_RATE = 2e-5  # a word that the list itself holds is a likely part, however rare it is in general
_UNKNOWN_RATE = 1e-8
_SHORT_PART_RATE = 1.5e-5  # a rarer word of three letters is more likely to be a syllable
_PART_BONUS = 6.5  # in log rate; without it, no split would beat a word that is merely rare


def split_compounds(words: Sequence[str], language: str) -> list[tuple[str, ...]]:
    """The parts of each word, or nothing for a simple word.

    Parts are other words of the list and, in languages that compound freely, any common word.
    """
    rates = dict(general_rates(language)) if language in COMPOUNDING else {}
    whole = dict(rates)
    rates.update((word, max(rates.get(word, 0), _LISTED_RATE)) for word in words)
    barred = function_words(language).every
    gains = {
        word: math.log(rate) + _PART_BONUS
        for word, rate in rates.items()
        if word not in barred
        and (len(word) > _SHORTEST_PART or (len(word) == _SHORTEST_PART and rate > _SHORT_PART_RATE))
    }
    return _split(words, gains, whole, language in COMPOUNDING)


def _split(
    words: Sequence[str], gains: Mapping[str, float], whole: Mapping[str, float], free: bool
) -> list[tuple[str, ...]]:
    unknown = math.log(_UNKNOWN_RATE) + _PART_BONUS
    shortest = _SHORTEST_PART if free else _SHORTEST_PART + 1

    @cache
    def best(word: str) -> tuple[float, tuple[str, ...]]:
        """The likeliest cut of a word into a head and what comes before it."""
        found: tuple[float, tuple[str, ...]] = (-math.inf, ())
        for first, head in cuts(word, shortest):
            if head in gains:
                link = len(word) - len(first) - len(head)
                options = [best(first), (gains.get(first, -math.inf), (first,))]
                if free and not link and min(len(first), len(head)) > _SHORTEST_PART + 1:
                    options.append((unknown, (first,)))
                gain, parts = max(options)
                found = max(found, (gain + gains[head] - link / 2, (*parts, head)))
        return found

    def parts_of(word: str) -> tuple[str, ...]:
        gain, parts = best(word)
        # A long word is a compound even when it is common.
        alone = math.log(whole.get(word, _UNKNOWN_RATE)) + _PART_BONUS - max(len(word) - 8, 0)
        return tuple(piece for part in parts for piece in parts_of(part) or [part]) if gain > alone else ()

    return list(map(parts_of, words))
