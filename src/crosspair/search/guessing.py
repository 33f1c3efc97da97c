"""A word's likely translations among an index's terms, from spelling and word vectors, with no dictionary.

A small network weighs the evidence for each candidate against that for its rivals. It sees nothing of the other words
in the batch. `benchmarks/search_guesses.py` fits it and checks it on other text.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import best_of, distinct_pairs
from crosspair.matching.calibration import Layers, apply_layers, layers_of
from crosspair.retrieval.top_k import Hits
from crosspair.search.by_vectors import Neighbours
from crosspair.workers import slices

LEAST_LIKENESS = 0.04  # the probability of a word's best guess from spelling alone

_BLOCK_WORDS = 2048


class Guesser(Protocol):
    weights: Path
    neighbours: Neighbours | None

    def candidates(self, words: Sequence[str]) -> tuple[Ints, Ints, Floats]:
        """Pairs of our words and the index's words, as the place of ours, the term of theirs, and a row of features."""


def guess(words: Sequence[str], guesser: Guesser) -> Hits:
    """Terms for each word, with their probabilities."""
    found = [Hits(np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0))]
    for part in slices(len(words), _BLOCK_WORDS) if words else ():
        ours, terms, features = guesser.candidates(words[part])
        if len(ours):
            # Double precision and rounding hide the last bits, which depend on how BLAS cuts up a batch.
            odds = apply_layers(_layers(guesser.weights), features.astype(np.float64))
            found.append(Hits(ours + part.start, terms, np.round(0.5 + np.tanh(odds / 2) / 2, 4)))
    hits = likeliest(Hits.join(found))
    # Every word is spelled a little like some other, which is no reason to show a document.
    best = best_of(hits.queries, hits.scores, len(words))
    return hits.take(best[hits.queries] >= (0 if guesser.neighbours else LEAST_LIKENESS))


def likeliest(hits: Hits) -> Hits:
    """Each pair of a word and a term once, at its highest probability."""
    firsts, pairs = distinct_pairs(hits.queries, hits.documents)
    return hits.take(firsts)._replace(scores=best_of(pairs, hits.scores, len(firsts)))


@cache
def _layers(path: Path) -> Layers:
    return layers_of(json.loads(path.read_bytes()))
