"""Candidate translations of words in alphabets and syllabaries, with the features that `guessing.py` weighs them by."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from crosspair.arrays import Arrays, Floats, Ints
from crosspair.lexicon.lexicon import distinct_pairs
from crosspair.lexicon.stems import stem
from crosspair.retrieval.function_words import IN_ANY_LANGUAGE
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.terms import terms_of
from crosspair.retrieval.top_k import Hits
from crosspair.search.by_spelling import spelled_alike, spelling_features
from crosspair.search.by_vectors import Neighbours
from crosspair.search.unspaced import UNLISTED, han_rates, is_han


def own_terms(words: Sequence[str], index: SavedIndex) -> Ints:
    """Each word's term as a word of the documents' language, or -1."""
    numbers = index.words.find(words)
    terms = index.term_of_word[numbers]
    unseen = np.flatnonzero(numbers < 0)
    terms[unseen] = index.terms.find(terms_of([words[at] for at in unseen.tolist()], index.language, stem))
    return terms


class SpelledWords:
    weights = Path(__file__).with_suffix(".json")

    def __init__(self, index: SavedIndex, spelling: Arrays, neighbours: Neighbours | None) -> None:
        self._index, self._spelling, self.neighbours = index, spelling, neighbours

    def candidates(self, words: Sequence[str]) -> tuple[Ints, Ints, Floats]:
        index, neighbours = self._index, self.neighbours
        near = [neighbours.near(neighbours.vectors.embed(words))] if neighbours else []
        hits = Hits.join([spelled_alike(words, self._spelling), *near])
        ours, theirs, _ = hits.take(distinct_pairs(hits.queries, hits.documents)[0])
        terms = index.term_of_word[theirs]
        if not len(ours):
            return ours, terms, np.empty((0, 0), np.float32)
        used, places = np.unique(theirs, return_inverse=True)
        sides = words, index.words.take(used)
        spelled = spelling_features(sides, (ours, places))
        closeness, *pieces = self._nearness(words, ours, used, places)
        stopped = [np.array([word in IN_ANY_LANGUAGE for word in side]) for side in sides]
        own, size = own_terms(words, index)[ours], np.log(index.word_counts.sum())
        features = [
            *(*spelled, 4 * closeness, *pieces, np.full(len(ours), neighbours is not None)),
            *(stopped[0][ours], stopped[1][places], own >= 0, own == terms),
            np.log([len(word) for word in words])[ours],
            *(feature[places] for feature in _han_traits(sides[1], index.language)),
            *((np.log(index.word_counts[theirs]) - size) / 4 + 2, np.full(len(ours), np.clip(size, 8, 15) / 4 - 3)),
        ]
        for evidence in spelled[0], 2 * closeness, spelled[0] / 2 + 2 * closeness:
            rivalry = np.log(np.bincount(ours, np.exp(10 * evidence))[ours]) / 10
            features.append(2 * (rivalry - evidence))
        return ours, terms, np.stack(features, 1, dtype=np.float32)

    def _nearness(self, words: Sequence[str], ours: Ints, used: Ints, places: Ints) -> list[Floats]:
        if self.neighbours is None:
            return [np.zeros(len(ours))] * 3
        (asked, pieces), rows = self.neighbours.vectors.embed_with_pieces(words), self.neighbours.rows_of(used)
        return [rows.closeness(asked, ours, places), np.log1p(pieces[ours]), np.log1p(rows.pieces[places])]


def _han_traits(words: Sequence[str], language: str) -> list[Floats]:
    """Documents in Han characters are indexed by each one and each two, and most such pairs are not words."""
    if language not in ("zh", "ja"):
        return [np.zeros(len(words))] * 3
    in_han, lengths = np.array(list(map(is_han, words))), np.array(list(map(len, words)))
    commonness = (np.array([han_rates().get(word, UNLISTED) for word in words]) - UNLISTED) / 4
    return [in_han * feature for feature in (lengths == 1, commonness > 0, commonness)]
