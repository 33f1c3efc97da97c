"""Splits the compounds of a query, whose language is unknown, by the parts that the index or its resources know."""

from collections.abc import Callable, Sequence

from crosspair.arrays import Flags
from crosspair.lexicon.compounds import LINKS, cuts

SHORTEST_PART, SHORTEST_LONE_PART = 4, 5
_LINKS = (*LINKS, "er")


def split_compounds(words: Sequence[str], are_known: Callable[[Sequence[str]], Flags]) -> list[list[str]]:
    """Each word's two parts, or none. Two known parts are best; failing that, the longest known part and the rest."""
    possible = [list(cuts(word, SHORTEST_PART, _LINKS)) for word in words]
    parts = list(dict.fromkeys(part for options in possible for cut in options for part in cut))
    known = {part for part, is_known in zip(parts, are_known(parts), strict=True) if is_known}

    def merit(cut: tuple[str, str]) -> tuple[int, int]:
        lengths = [len(part) for part in cut if part in known]
        if len(lengths) == 2:
            return 2, lengths[0] * lengths[1]
        return (1, lengths[0]) if lengths and lengths[0] >= SHORTEST_LONE_PART else (0, 0)

    best = [max(options, key=merit, default=("", "")) for options in possible]
    return [list(cut) if merit(cut)[0] else [] for cut in best]
