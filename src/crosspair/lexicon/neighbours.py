"""Word pairs from nearness in a space of vectors."""

import numpy as np

from crosspair.lexicon.lexicon import Lexicon, capped, distinct_pairs
from crosspair.lexicon.nearest import nearest_both_ways
from crosspair.lexicon.vectors import WordVectors, unit_rows
from crosspair.text.corpus import Corpus

NEIGHBOURS = 6


def lexicon_from_vectors(vectors: WordVectors, source: Corpus, target: Corpus) -> Lexicon:
    sides = []
    for corpus in source, target:
        rows = vectors.embed(corpus.words)
        known = np.flatnonzero(rows.any(1)).astype(np.int32)
        sides.append((known, unit_rows(rows[known] - rows.sum(0) / (len(known) + 100))))
    forward, backward = nearest_both_ways(sides[0][1], sides[1][1], NEIGHBOURS)
    own = [np.repeat(np.arange(len(known)), NEIGHBOURS) for known, _ in sides]
    sources, targets = np.append(own[0], backward.numbers), np.append(forward.numbers, own[1])
    cosines = np.append(forward.cosines, backward.cosines)
    found = np.flatnonzero(cosines > 0)
    found = found[distinct_pairs(sources[found], targets[found])[0]]
    sources, targets, cosines = sources[found], targets[found], cosines[found]
    totals = [np.exp(20 * side.cosines).sum(1) + np.exp(20 * 0.35) for side in (forward, backward)]
    chances = np.exp(20 * cosines) / np.sqrt(totals[0][sources] * totals[1][targets])
    entries = sides[0][0][sources], sides[1][0][targets], capped(chances, sources), capped(chances, targets)
    return Lexicon(source.words, target.words, *entries).keep(chances >= 0.02)
