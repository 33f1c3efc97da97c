"""Which words of two lists translate each other, by the paper's reading of a dictionary."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extract
from scipy.sparse import csr_array

from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.terms.languages import lemmas_of

_LEAST_PROBABILITY = 0.05
_SHORT_WORD, _LONG_WORD = 4, 5
_LEAST_SIMILARITY = 0.95
_FUZZY_LETTERS = 19  # a shorter word is under 0.95 from every other
_SHORTEST_PREFIX = 5


def cleaned(lexicon: Lexicon, both_ways: bool) -> Lexicon:
    """The entries from source to target, less unlikely ones and those that pair a stop word with a content word."""
    lengths = [np.array(list(map(len, words)), np.int64) for words in (lexicon.source_words, lexicon.target_words)]
    left, right = lengths[0][lexicon.sources], lengths[1][lexicon.targets]
    uneven = (np.minimum(left, right) < _SHORT_WORD) & (np.maximum(left, right) > _LONG_WORD)
    likely = np.minimum(lexicon.forward, lexicon.backward) if both_ways else lexicon.forward
    return lexicon.keep((likely >= _LEAST_PROBABILITY) & ~uneven)


def lemmatised(words: Sequence[str], language: str) -> list[str]:
    lemmas = lemmas_of(words, language)
    if lemmas is None:
        raise InputError(
            f"There is no lemmatiser for {language!r}. Check --src-lang and --tgt-lang, or use another preset."
        )
    return lemmas


def equal_words(words: Sequence[str], entries: Sequence[str], fuzzy: bool) -> csr_array:
    """A list's words × a dictionary's words, with 1 where the two count as the same."""
    places = _places(entries)
    found = [(row, column) for row, word in enumerate(words) for column in places.get(word, ())]
    long = {column: entry for column, entry in enumerate(entries) if fuzzy and len(entry) >= _FUZZY_LETTERS}
    for row, word in enumerate(words):
        if long and len(word) >= _FUZZY_LETTERS:
            near = extract(
                word, long, scorer=Levenshtein.normalized_similarity, score_cutoff=_LEAST_SIMILARITY - 1e-6, limit=None
            )
            found += [(row, column) for _, _, column in near]
    return _matrix(found, len(words), len(entries))


def prefixes(words: Sequence[str], entries: Sequence[str]) -> csr_array:
    """A list's words × a dictionary's words, with 1 where the word is a compound that opens with the entry."""
    places = _places(entries)
    found = [
        (row, column)
        for row, word in enumerate(words)
        for size in range(_SHORTEST_PREFIX, len(word))
        for column in places.get(word[:size], ())
    ]
    return _matrix(found, len(words), len(entries))


def _places(entries: Sequence[str]) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for column, entry in enumerate(entries):
        places.setdefault(entry, []).append(column)
    return places


def _matrix(found: list[tuple[int, int]], rows: int, columns: int) -> csr_array:
    return csr_array(
        (np.ones(len(found), np.float32), tuple(np.array(found, np.int32).reshape(-1, 2).T)), (rows, columns)
    )
