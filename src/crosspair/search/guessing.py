"""A word's likely translations among an index's terms, from spelling and word vectors, with no dictionary.

A small network weighs the evidence for each candidate against that for its rivals. It sees nothing of the other words
in the batch. `benchmarks/search_guesses.py` fits it and checks it on other text.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from crosspair.arrays import Arrays, Floats, Ints
from crosspair.lexicon.lexicon import best_of, distinct_pairs
from crosspair.matching.calibration import Layers, apply_layers, layers_of
from crosspair.retrieval.function_words import IN_ANY_LANGUAGE
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.search.by_spelling import spelled_alike, spelling_features
from crosspair.search.by_vectors import Neighbours
from crosspair.workers import slices

WEIGHTS = Path(__file__).with_suffix(".json")
LEAST_LIKENESS = 0.04  # the probability of a word's best guess from spelling alone
SAME_TERM = 0.3  # at least, for a word that the documents hold as it is

_VECTOR_FEATURES = 6
_BLOCK_WORDS = 4096


def guess(words: Sequence[str], own: Ints, index: SavedIndex, spelling: Arrays, neighbours: Neighbours | None) -> Hits:
    """Terms for each word, with their probabilities. `own` is each word's term in the index's language, or -1."""
    is_code = np.array([any(map(str.isdigit, word)) for word in words], bool)  # every character of which matters
    found = [Hits(np.arange(len(words)), own, np.where(is_code, 1, SAME_TERM)).take(own >= 0)]
    guessed = np.flatnonzero(~is_code)
    for part in slices(len(guessed), _BLOCK_WORDS):
        chosen = guessed[part]
        ours, terms, features = candidates([words[at] for at in chosen], own[chosen], index, spelling, neighbours)
        if len(ours):
            found.append(Hits(chosen[ours], terms, _probabilities(features)))
    hits = Hits.join(found)
    firsts, pairs = distinct_pairs(hits.queries, hits.documents)
    best = best_of(pairs, hits.scores, len(firsts))
    hits = hits.take(firsts)._replace(scores=best)
    # Every word is spelled a little like some other, which is no reason to show a document.
    plausible = np.bincount(hits.queries, best >= (0 if neighbours else LEAST_LIKENESS), len(words)) > 0
    return hits.take(plausible[hits.queries])


def candidates(
    words: Sequence[str], own: Ints, index: SavedIndex, spelling: Arrays, neighbours: Neighbours | None
) -> tuple[Ints, Ints, Floats]:
    """Pairs of our words and the index's words, as the place of ours, the term of theirs, and a row of features."""
    hits = Hits.join([spelled_alike(words, spelling), *([neighbours.near(words)] if neighbours and words else [])])
    ours, theirs, _ = hits.take(distinct_pairs(hits.queries, hits.documents)[0])
    terms = index.term_of_word[theirs]
    if not len(ours):
        return ours, terms, np.empty((0, 0), np.float32)
    used, places = np.unique(theirs, return_inverse=True)
    sides = words, index.words.take(used)
    spelled = spelling_features(sides, (ours, places))
    near = neighbours.features(words, ours, theirs) if neighbours else [np.zeros(len(ours))] * _VECTOR_FEATURES
    stopped = [np.array([word in IN_ANY_LANGUAGE for word in side]) for side in sides]
    size = np.log(index.word_counts.sum())
    features = [
        *spelled,
        *(4 * near[0], *near[1:3], *(4 * feature for feature in near[3:]), np.full(len(ours), neighbours is not None)),
        *(stopped[0][ours], stopped[1][places], own[ours] >= 0, own[ours] == terms),
        np.log([len(word) for word in words])[ours],
        *((np.log(index.word_counts[theirs]) - size) / 4 + 2, np.full(len(ours), np.clip(size, 8, 15) / 4 - 3)),
    ]
    for evidence in spelled[0], 2 * near[0], spelled[0] / 2 + 2 * near[0]:
        rivalry = np.log(np.bincount(ours, np.exp(10 * evidence))[ours]) / 10
        features.append(2 * (rivalry - evidence))
    return ours, terms, np.stack(features, 1, dtype=np.float32)


@cache
def _layers() -> Layers:
    return layers_of(json.loads(WEIGHTS.read_bytes()))


def _probabilities(features: Floats) -> Floats:
    # Double precision and rounding hide the last bits, which depend on how BLAS cuts up a batch.
    return np.round(0.5 + np.tanh(apply_layers(_layers(), features.astype(np.float64)) / 2) / 2, 4)
