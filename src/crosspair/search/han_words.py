"""Candidate translations of words in Han characters, with the features that `guessing.py` weighs them by.

A token table may know single characters only. Their sum is then a faint likeness of the word, so more candidates are
taken than for other words, and each counts only as far as it is nearer to this word than to Chinese at large.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import best_of, distinct_pairs
from crosspair.lexicon.rates import general_rates
from crosspair.lexicon.vectors import unit_rows
from crosspair.retrieval.function_words import IN_ANY_LANGUAGE
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.search.by_sound import Soundings, plain_letters
from crosspair.search.by_vectors import SHARPNESS, Neighbours
from crosspair.search.unspaced import NAME_ODDS, UNLISTED, han_rates, name_odds

NEIGHBOURS = 60
COMMON_WORDS = 2000
GENERAL_TOKENS = 300_000  # the weight of a word's rate in general text, beside its count in the index

_VECTOR_FEATURES = 11


class HanWords:
    weights = Path(__file__).with_suffix(".json")

    def __init__(self, index: SavedIndex, neighbours: Neighbours | None) -> None:
        self._index, self.neighbours = index, neighbours
        self._soundings = Soundings(index)

    def candidates(self, words: Sequence[str]) -> tuple[Ints, Ints, Floats]:
        sounded, sound_features = self._sounded(words)
        near = [self.neighbours.near(self._embedded(words), NEIGHBOURS)] if self.neighbours else []
        hits = Hits.join([sounded, *near])
        firsts, pairs = distinct_pairs(hits.queries, hits.documents)
        ours, theirs, _ = hits.take(firsts)
        if not len(ours):
            return ours, theirs, np.empty((0, 0), np.float32)
        used, places = np.unique(theirs, return_inverse=True)
        by_sound = np.zeros((len(sound_features), len(ours)))
        by_sound[:, pairs[: len(sounded.scores)]] = sound_features
        features = [*by_sound, *self._traits(words, ours, used, places), *self._nearness(words, ours, used, places)]
        return ours, self._index.term_of_word[theirs], np.stack(features, 1, dtype=np.float32)

    def _sounded(self, words: Sequence[str]) -> tuple[Hits, list[Floats]]:
        """What each word or either end of it may spell, since a first name and a surname can run together."""
        owners = [(at, part) for at, word in enumerate(words) for part in (word, *_ends(word))]
        parts = [part for _, part in owners]
        found, theirs, fits = self._soundings.spelled_by(parts)
        ours = np.array([at for at, _ in owners])[found]
        lengths, odds = np.array(list(map(len, parts)))[found], np.array(list(map(name_odds, parts)))[found]
        letters = np.array(plain_letters(parts))[found], np.array(plain_letters(self._index.words.take(theirs)), str)
        features = [
            *(np.ones(len(fits)), fits / 5, fits / np.strings.str_len(letters[1]), fits / lengths / 3),
            *((best_of(groups, fits, len(parts))[groups] - fits) / 3 for groups in (found, ours)),
            *(
                letters[0] == letters[1],
                odds / 8,
                np.log(lengths),
                np.log(np.array(list(map(len, words)))[ours] / lengths),
            ),
        ]
        order = np.argsort(-fits, kind="stable")
        best = order[distinct_pairs(ours[order], theirs[order])[0]]
        return Hits(ours, theirs, fits).take(best), [feature[best] for feature in features]

    def _traits(self, words: Sequence[str], ours: Ints, used: Ints, places: Ints) -> list[Floats]:
        """How common each of the two words is, and of what kind."""
        index, others = self._index, self._index.words.take(used)
        rates = np.array([han_rates().get(word, UNLISTED) for word in words])[ours]
        lengths = np.array(list(map(len, words)))[ours]
        size, counts, listed = index.word_counts.sum(), index.word_counts[used], general_rates(index.language)
        expected = GENERAL_TOKENS * np.array([listed.get(word, 0) for word in others])
        usual = np.log((counts + expected) / (size + GENERAL_TOKENS * bool(listed)))[places]
        return [
            *(np.log(list(map(len, others)))[places], np.array(list(map(name_odds, words)))[ours] / 8),
            *(lengths == 1, np.log(lengths), rates / 3 + 4, rates == UNLISTED),
            *(np.log(counts / size)[places] / 3 + 3, usual / 3 + 3, np.abs(usual - rates) / 3),
            np.array([word in IN_ANY_LANGUAGE for word in words])[ours],
            np.array([word in IN_ANY_LANGUAGE for word in others])[places],
            np.full(len(ours), np.clip(np.log(size), 8, 15) / 4 - 3),
        ]

    def _nearness(self, words: Sequence[str], ours: Ints, used: Ints, places: Ints) -> list[Floats]:
        if self.neighbours is None:
            return [np.zeros(len(ours))] * _VECTOR_FEATURES
        rows = self.neighbours.rows_of(used)
        common, shares, _ = self._common
        crowding = rows.crowding(self._centred(common), shares)[places]

        def lead(texts: Sequence[str]) -> Floats:
            return SHARPNESS * (rows.closeness(self._embedded(texts), ours, places) - crowding)

        whole, first, last = lead(words), lead([word[0] for word in words]), lead([word[-1] for word in words])
        rarest = lead([min(word, key=lambda one: han_rates().get(one, UNLISTED)) for word in words])
        rivalry = np.log(np.bincount(ours, np.exp(whole.astype(np.float64)))[ours])
        leads = whole, first, last, np.minimum(first, last), rarest, rivalry, rivalry - whole
        pieces = self.neighbours.vectors.embed_with_pieces(words)[1][ours], rows.pieces[places]
        return [*(one / 3 for one in leads), 10 * crowding + 1, *map(np.log1p, pieces), np.ones(len(ours))]

    @cached_property
    def _common(self) -> tuple[Floats, Floats, Floats]:
        """The vectors of common words, how much each counts, and the direction that they share."""
        assert self.neighbours is not None
        rates = han_rates()
        words = sorted(filter(rates.__contains__, general_rates("zh")), key=rates.__getitem__)[-COMMON_WORDS:]
        rows, shares = self.neighbours.vectors.embed(words), np.exp(np.array([rates[word] for word in words]) / 2)
        return rows, shares / shares.sum(), unit_rows(rows.mean(0, keepdims=True))[0]

    def _embedded(self, words: Sequence[str]) -> Floats:
        assert self.neighbours is not None
        return self._centred(self.neighbours.vectors.embed(words))

    def _centred(self, rows: Floats) -> Floats:
        shared = self._common[2]
        return unit_rows(rows - np.outer(np.einsum("ij,j", rows, shared), shared))


def _ends(word: str) -> list[str]:
    ends = (end for size in range(2, len(word)) for end in (word[:size], word[-size:]))
    return [end for end in ends if name_odds(end) > NAME_ODDS]
