"""Splits the compounds of languages such as German, Dutch and Finnish."""

from collections.abc import Callable, Sequence

from crosspair.arrays import Flags

SHORTEST_PART, SHORTEST_LONE_PART = 4, 5
LONGEST_WORD = 50
_LINKS = ("", "s", "n", "e", "es", "en", "er")


def split_compounds(words: Sequence[str], are_known: Callable[[Sequence[str]], Flags]) -> list[list[str]]:
    """Each word's two parts, or none. Two known parts are best; failing that, the longest known part and the rest."""
    cuts = [_cuts(word) for word in words]
    parts = list(dict.fromkeys(part for options in cuts for cut in options for part in cut))
    known = {part for part, is_known in zip(parts, are_known(parts), strict=True) if is_known}

    def merit(cut: tuple[str, str]) -> tuple[int, int]:
        lengths = [len(part) for part in cut if part in known]
        if len(lengths) == 2:
            return 2, lengths[0] * lengths[1]
        return (1, lengths[0]) if lengths and lengths[0] >= SHORTEST_LONE_PART else (0, 0)

    best = [max(options, key=merit, default=("", "")) for options in cuts]
    return [list(cut) if merit(cut)[0] else [] for cut in best]


def _cuts(word: str) -> list[tuple[str, str]]:
    if len(word) > LONGEST_WORD or not word.isalpha():
        return []
    return [
        (word[: at - len(link)], word[at:])
        for at in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
        for link in _LINKS
        if word.endswith(link, SHORTEST_PART, at)
    ]
