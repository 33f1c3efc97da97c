"""Which words of a pair of texts answer each other, to mark them for a reader."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import bounds_of
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.text.tokenise import Tokens, tokenise

Spans = list[tuple[int, int]]

_SHORTEST_LATIN = 4  # letters; shorter words mostly match by accident, and crowd out the telling ones


def matching_words(
    pairs: Sequence[tuple[str, str]], lexicon_for: Callable[[Sequence[str]], Lexicon]
) -> list[tuple[Spans, Spans]]:
    """For each pair, the words on either side whose translation or look-alike stands on the other.

    `lexicon_for` gives the known translations of some source words.
    """
    source, target = (tokenise([pair[side] for pair in pairs]) for side in (0, 1))
    if not (source.words and target.words):
        return [([], []) for _ in pairs]
    vocabularies = ({word: number for number, word in enumerate(side.words)} for side in (source, target))
    lexicons = spelling_lexicon(source.words, target.words), lexicon_for(source.words).over(*vocabularies)
    links = lexicons[0].matrix(lexicons[0].forward) + lexicons[1].matrix(lexicons[1].forward)
    return list(zip(_answered(source, target, links.T), _answered(target, source, links), strict=True))


def occurrences(text: str, phrases: Iterable[str]) -> Spans:
    """Where any of the phrases stands in a text, in whatever letter case."""
    wanted = sorted(filter(None, map(str.strip, phrases)), key=len, reverse=True)
    return [found.span() for found in re.finditer("|".join(map(re.escape, wanted)), text, re.I)] if wanted else []


def _answered(side: Tokens, other: Tokens, links: csr_array) -> list[Spans]:
    """`links` is a matrix of the other side's words × this side's."""
    bounds, values = other.numbers
    present = csr_array((_telling(other)[values], values, bounds), shape=(other.numbers.rows, len(other.words)))
    owners, words = side.numbers.owners(), side.numbers.values
    marked = ((present @ links).toarray()[owners, words] * _telling(side)[words]) > 0
    spans = list(zip(side.starts[marked].tolist(), side.ends[marked].tolist(), strict=True))
    cuts = bounds_of(np.bincount(owners[marked], minlength=side.numbers.rows)).tolist()
    return [spans[start:stop] for start, stop in pairwise(cuts)]


def _telling(side: Tokens) -> np.ndarray:
    return np.array(
        [len(word) >= (_SHORTEST_LATIN if max(word) < "\u0590" else 2) or not word.isalpha() for word in side.words],
        np.float32,
    )
