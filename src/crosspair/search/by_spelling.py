"""The indexed words that are spelled much like a query's word: names, cognates and typing slips, in any script."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from anyascii import anyascii
from scipy.sparse import csr_array

from crosspair.arrays import Arrays, Flags, Floats, Ints, Ragged
from crosspair.formats.index_folder import sparse_arrays, sparse_in
from crosspair.lexicon.grams import letter_runs
from crosspair.lexicon.spelling import sounds_of
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits, InvertedIndex
from crosspair.retrieval.weighting import unit_length
from crosspair.search.unspaced import is_han
from crosspair.text.characters import HAN, code_points, kinds_of

MOST_WORDS = 300_000
CANDIDATES, BUDGET = 12, 10_000

_LETTERS = 27  # and the edge of a word
_TRIGRAMS = _LETTERS**3
_PLACE_VALUES = np.array([_LETTERS**2, _LETTERS, 1], np.int32)
_CONSONANTS = str.maketrans("lpgjd", "rbkkt", "aeiouvh")


def spelling_arrays(index: SavedIndex) -> Arrays:
    numbers = index.commonest(MOST_WORDS)
    sounds = _sounds(index.words.take(numbers))
    numbers, sounds = numbers[[bool(sound) for sound in sounds]], list(filter(None, sounds))
    inverted = InvertedIndex(_trigrams(sounds))
    matrices = sparse_arrays("rows", inverted.rows) | sparse_arrays("postings", inverted.postings)
    return {"words": numbers, **matrices}


def spelled_alike(words: Sequence[str], arrays: Arrays) -> Hits:
    """For each word, the numbers of the index's words that share most of its runs of letters."""
    inverted = InvertedIndex.of(sparse_in(arrays, "rows"), sparse_in(arrays, "postings"))
    hits = inverted.top_k(_trigrams(_sounds(words)), CANDIDATES, BUDGET)
    return hits._replace(documents=arrays["words"][hits.documents])


def spelling_features(words: tuple[Sequence[str], Sequence[str]], pairs: tuple[Ints, Ints]) -> list[Floats]:
    """How alike pairs of words sound, from two lists and each pair's places in them. The first feature sums it up."""
    from rapidfuzz.distance import Indel, Levenshtein, Prefix
    from rapidfuzz.process import cpdist

    def paired(lists: Iterable[Any], dtype: type = object) -> list[Any]:
        return [np.array(values, dtype)[places] for values, places in zip(lists, pairs, strict=True)]

    spoken = list(map(_sounds, words))
    sounds, skeletons = paired(spoken), paired(map(_skeletons, spoken))
    lengths = paired([list(map(len, side)) for side in spoken], float)
    shortest = np.minimum(*lengths)
    opening = cpdist(*sounds, scorer=Prefix.similarity)
    likeness, by_consonants = (cpdist(*forms, scorer=Indel.normalized_similarity) for forms in (sounds, skeletons))
    written = cpdist(*paired(words), scorer=Levenshtein.normalized_similarity)
    latin, abjad, han = (paired(flags, bool) for flags in zip(*map(_scripts, words), strict=True))
    return [
        *(likeness * (shortest > 0), by_consonants * (shortest > 0), written, written == 1),
        *(np.log1p(opening), opening / np.maximum(shortest, 1), np.log1p(lengths[0]), np.log1p(lengths[1])),
        *(latin[0] != latin[1], abjad[0] != abjad[1], han[0] != han[1]),
    ]


def _sounds(words: Sequence[str]) -> list[str]:
    """In the documents, two Han characters may spell a name by their sounds."""
    spelled = [anyascii(word).lower() if len(word) > 1 and is_han(word) else word for word in words]
    return [sound if len(sound) > 2 and sound.isalpha() else "" for sound in sounds_of(spelled)]


def _skeletons(sounds: Sequence[str]) -> list[str]:
    return "\n".join(sounds).translate(_CONSONANTS).split("\n")[: len(sounds)]


def _scripts(words: Sequence[str]) -> list[Flags]:
    """Whether each word opens in Latin letters, in a script without vowels, and in Han characters."""
    codes = code_points("".join([word[0] for word in words]))
    return [(codes < 0x370) | (codes >> 8 == 0x1E), (codes >= 0x590) & (codes < 0x900), kinds_of(codes) == HAN]


def _trigrams(sounds: Sequence[str]) -> csr_array:
    """A unit-length row for each word: its runs of three letters, then those of its consonants."""
    parts: list[csr_array] = []
    for forms in sounds, _skeletons(sounds):
        bounds, runs = letter_runs(forms, 3)
        letters = np.maximum(runs.astype(np.int32) - ord("`"), 0)
        rows = Ragged(bounds, letters @ _PLACE_VALUES).keep(letters[:, 1] > 0)
        parts.append(term_counts(rows, np.arange(_TRIGRAMS) + len(parts) * _TRIGRAMS, 2 * _TRIGRAMS))
    return unit_length(parts[0] + parts[1] * 0.7)
