"""A closer look at single beads than the search can afford for all: where their words stand, and what is left over."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, Sparse
from crosspair.jit import kernel
from crosspair.matching.calibration import Features
from crosspair.sentences.beads import Beads
from crosspair.sentences.habits import LENGTH_PADDING, spread_factor
from crosspair.sentences.lattice import MOVES
from crosspair.sentences.scoring import Model
from crosspair.sentences.side import Side

_NEAR = 18.0  # letters from the diagonal, at which a partner counts half
_FACTORS = 32  # multiplied before a logarithm is taken; more could overflow
_REPEATS = 8  # places of one word that are tried, which keeps a very long bead linear in time


class WordMatch(NamedTuple):
    """For each bead, in one direction. The first two are log-likelihood ratios."""

    anywhere: Floats  # as the search reckons
    near: Floats  # where partners are expected near the diagonal
    explained: Floats  # the share of the words' information that found a partner
    expected: Floats  # the share that should have, by the lexicon


def match_words(source: Side, target: Side, beads: Beads, model: Model) -> tuple[WordMatch, WordMatch]:
    """How the target explains the source's words, and the reverse."""
    letters = (beads.source.sums(source.lengths) + beads.target.sums(target.lengths)) / 2 + LENGTH_PADDING
    matches = []
    for explained, runs, explaining, others, partners, other_partners in (
        (source, beads.source, target, beads.target, model.of_source, model.of_target),
        (target, beads.target, source, beads.source, model.of_target, model.of_source),
    ):
        found = np.zeros((len(WordMatch._fields), beads.size))
        last = np.full(len(other_partners.unexplained), -1, np.int32)
        earlier = np.empty(
            (explaining.bounds[others.stops] - explaining.bounds[others.starts]).max(initial=0), np.int32
        )
        table, unexplained = partners.of_explained, partners.unexplained
        _match(explained, *runs, explaining, *others, letters, table, unexplained, last, earlier, found)
        matches.append(WordMatch(*found))
    return matches[0], matches[1]


def length_mismatch(source: Side, target: Side, beads: Beads, model: Model) -> Floats:
    """How far each bead's relative length is from the usual, as the log of one plus the squared deviation."""
    lengths = beads.source.sums(source.lengths), beads.target.sums(target.lengths)
    off = np.log((lengths[1] + LENGTH_PADDING) / (lengths[0] + LENGTH_PADDING)) - model.habits.stretch
    return np.log1p((off / (model.habits.spread * spread_factor(lengths[0]) * spread_factor(lengths[1]))) ** 2 / 4)


def boundary_features(source: Side, target: Side, beads: Beads, model: Model) -> Features:
    """These add up along a path, so that one large bead can be set against several small ones."""
    forward, backward = match_words(source, target, beads, model)
    sizes = MOVES[beads.moves, :2]
    letters = beads.source.sums(source.lengths) + beads.target.sums(target.lengths)
    return {
        "words_anywhere": forward.anywhere + backward.anywhere,
        "words_near": forward.near + backward.near,
        "length_mismatch": length_mismatch(source, target, beads, model),
        "bead": np.ones(beads.size),
        "joins": sizes.sum(1) - 2.0,
        "joins_on_both_sides": (sizes.min(1) > 1).astype(float),
        "root_of_letters": np.sqrt(letters / 200),
        "letters": letters / 200,
        "shape": model.habits.moves[beads.moves],
    }


@kernel
def _arctangent(x: float) -> float:
    """Within 2% for x >= 0, and several times quicker."""
    return np.pi / 2 * x * (x + 0.64) / (x * x + 1.28 * x + 1)


@kernel
def _match(
    explained: Side,
    starts: Ints,
    stops: Ints,
    explaining: Side,
    other_starts: Ints,
    other_stops: Ints,
    letters: Floats,
    table: Sparse,
    unexplained: Floats,
    last: Ints,
    earlier: Ints,
    found: Floats,
) -> None:
    bounds, columns, weights = table
    for bead in range(len(starts)):
        first, stop = explaining.bounds[other_starts[bead]], explaining.bounds[other_stops[bead]]
        for token in range(first, stop):
            earlier[token - first], last[explaining.words[token]] = last[explaining.words[token]], token - first
        opening, closing = explained.bounds[starts[bead]], explained.bounds[stops[bead]]
        length, share, information = letters[bead], 1 / (stop - first + 1), 1e-9
        explained_weight, expected, product_anywhere, product_near = 0.0, 0.0, 1.0, 1.0
        for token in range(opening, closing):
            word, place = explained.words[token], (token - opening + 0.5) / (closing - opening) * length
            anywhere = near = 0.0
            for entry in range(np.uint64(bounds[word]), np.uint64(bounds[word + 1])):
                other = last[np.uint32(columns[entry])]
                if other < 0:
                    continue
                for _ in range(_REPEATS):
                    support = weights[entry] * explaining.rarity[first + other] * share
                    distance = ((other + 0.5) / (stop - first) * length - place) / _NEAR
                    anywhere += support
                    near += support / (1 + distance * distance)
                    other = earlier[other]
                    if other < 0:
                        break
            missed, weight = unexplained[word], np.log(explained.rarity[token])
            information += weight
            expected += weight * (1 - missed)
            if anywhere:
                near *= length / _NEAR / (_arctangent(place / _NEAR) + _arctangent((length - place) / _NEAR))
                explained_weight += weight * anywhere / (missed + anywhere)
            product_anywhere, product_near = product_anywhere * (missed + anywhere), product_near * (missed + near)
            if token % _FACTORS == 0 or token == closing - 1:
                found[0, bead] += np.log(product_anywhere)
                found[1, bead] += np.log(product_near)
                product_anywhere = product_near = 1.0
        found[2, bead], found[3, bead] = explained_weight / information, expected / information
        for token in range(first, stop):
            last[explaining.words[token]] = -1
