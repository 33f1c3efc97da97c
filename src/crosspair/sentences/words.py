"""How well the words of some sentences are explained by others, against chance.

A word has a partner in its translation with the probability that the lexicon gives; otherwise the other side is as
chance would have it. So a rare partner that is there counts for much, a reliable one that is missing counts against,
and a word with no known partner does not count.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Sparse
from crosspair.jit import kernel
from crosspair.sentences.band import Band
from crosspair.sentences.lattice import LONGEST
from crosspair.sentences.side import Side

_SUREST = 0.85  # no word is translated literally more often than this
_LEAST_PROBABILITY = 0.015
_PADDING = 1.0  # tokens; keeps one shared word in a tiny sentence from counting for too much


class Partners(NamedTuple):
    """One direction of a lexicon: P(explaining word | explained word)."""

    of_explained: Sparse
    of_explaining: Sparse
    unexplained: Floats  # for each explained word, the probability that none of its partners is used

    @staticmethod
    def of(matrix: csr_array) -> "Partners":
        """From a matrix of explained words × explaining words."""
        matrix = matrix.copy()
        matrix.data *= np.repeat(_SUREST / np.maximum(matrix.sum(1), _SUREST), np.diff(matrix.indptr))
        matrix.data[matrix.data < _LEAST_PROBABILITY] = 0
        matrix.eliminate_zeros()
        return Partners(Sparse.of(matrix), Sparse.of(matrix.T.tocsr()), (1 - matrix.sum(1)).astype(np.float32))


def explain(band: Band, explaining: Side, explained: Side, partners: Partners) -> Floats:
    """At `[node, n - 1]`, the log-likelihood ratio of the sentence before its column, given the n before its row."""
    ratios = np.zeros((band.size, LONGEST), np.float32)
    support = np.zeros((len(partners.unexplained), LONGEST), np.float32)
    _explain(band, explaining, explained, partners.of_explaining, partners.unexplained, support, ratios)
    return ratios


@kernel
def _spread(side: Side, sentence: int, partners: Sparse, support: Floats, clear: bool) -> None:
    slot = np.uint64(sentence % LONGEST)
    words, rarity, (bounds, columns, weights) = side.words, side.rarity, partners
    for token in range(np.uint64(side.bounds[sentence]), np.uint64(side.bounds[sentence + 1])):
        word = words[token]
        for entry in range(np.uint64(bounds[word]), np.uint64(bounds[word + 1])):
            other = np.uint32(columns[entry])
            support[other, slot] = 0 if clear else support[other, slot] + weights[entry] * rarity[token]


@kernel
def _explain(
    band: Band,
    explaining: Side,
    explained: Side,
    partners: Sparse,
    unexplained: Floats,
    support: Floats,
    ratios: Floats,
) -> None:
    """`support` is a ring of what each of the last five sentences says for each word. Products spare logarithms."""
    lows, highs, origins = band
    bounds, words = explained.bounds, explained.words
    for row in range(1, len(lows)):
        if row > LONGEST:
            _spread(explaining, row - 1 - LONGEST, partners, support, True)
        _spread(explaining, row - 1, partners, support, False)
        slot1, slot2, slot3, slot4, slot5 = _slot(row, 1), _slot(row, 2), _slot(row, 3), _slot(row, 4), _slot(row, 5)
        share1, share2 = _share(explaining.bounds, row, 1), _share(explaining.bounds, row, 2)
        share3, share4 = _share(explaining.bounds, row, 3), _share(explaining.bounds, row, 4)
        share5 = _share(explaining.bounds, row, 5)
        for column in range(max(lows[row], 1), highs[row] + 1):
            if explained.pairs[column - 1] != explaining.pairs[row - 1]:
                continue
            node = origins[row] + column
            for first in range(bounds[column - 1], bounds[column], 40):  # few enough not to overflow
                product1 = product2 = product3 = product4 = product5 = 1.0
                for token in range(np.uint64(first), np.uint64(min(first + 40, bounds[column]))):
                    word = np.uint32(words[token])
                    missed, found = unexplained[word], support[word, slot1]
                    product1 *= missed + found * share1
                    found += support[word, slot2]
                    product2 *= missed + found * share2
                    found += support[word, slot3]
                    product3 *= missed + found * share3
                    found += support[word, slot4]
                    product4 *= missed + found * share4
                    product5 *= missed + (found + support[word, slot5]) * share5
                for span, product in enumerate((product1, product2, product3, product4, product5)):
                    ratios[node, span] += np.log(product)


@kernel
def _slot(row: int, back: int) -> np.uint64:
    return np.uint64((row - back) % LONGEST)


@kernel
def _share(bounds: Ints, row: int, span: int) -> np.float32:
    return np.float32(1 / (bounds[row] - bounds[max(row - span, 0)] + _PADDING))
