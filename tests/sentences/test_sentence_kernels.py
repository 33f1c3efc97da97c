"""Each kernel against a slow, plain computation."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from crosspair.sentences.anchors import _best_chain
from crosspair.sentences.band import Band, pieces_around
from crosspair.sentences.beads import Beads
from crosspair.sentences.features import match_words
from crosspair.sentences.habits import USUAL
from crosspair.sentences.lattice import ALIGNING, BEADS, IMPOSSIBLE, LONGEST, MOVES, best_path, weigh_moves
from crosspair.sentences.scoring import Model, score_moves
from crosspair.sentences.side import Side
from crosspair.sentences.words import Partners, explain

WORDS = 12


def whole(rows, columns):
    return Band.between(np.zeros(rows + 1, np.int64), np.full(rows + 1, columns))


def random_side(rng, pairs):
    bounds = np.append(0, np.cumsum(rng.integers(0, 7, len(pairs))))
    words, rarity = rng.integers(0, WORDS, bounds[-1], np.int32), rng.uniform(2, 90, bounds[-1]).astype(np.float32)
    cues = np.zeros(len(pairs), np.int32)
    return Side(bounds, words, rarity, rng.uniform(9, 99, len(pairs)).astype(np.float32), cues, cues, np.array(pairs))


def random_model(rng):
    tables = (rng.random((WORDS, WORDS), np.float32) * (rng.random((WORDS, WORDS)) < 0.2) for _ in range(2))
    return Model(*(Partners.of(csr_array(table)) for table in tables), USUAL)


def plain_ratio(explaining, start, stop, explained, sentence, partners):
    table = partners.of_explained.matrix(WORDS).toarray()
    given = slice(explaining.bounds[start], explaining.bounds[stop])
    support = table[:, explaining.words[given]] @ explaining.rarity[given] / (given.stop - given.start + 1)
    return np.log(1 - table.sum(1) + support)[explained.tokens.row(sentence)].sum()


def paths(band, scores, row, column, state=ALIGNING):
    if (row, column, state) == (0, 0, ALIGNING):
        yield []
        return
    for move, (a, b, before, after) in enumerate(MOVES.tolist()):
        node = band.origins[row] + column
        if after == state and scores[node, move] > IMPOSSIBLE:
            yield from ([*path, (node, move)] for path in paths(band, scores, row - a, column - b, before))


@pytest.mark.parametrize("seed", range(3))
def test_word_ratios(seed):
    rng = np.random.default_rng(seed)
    source, target, model, band = random_side(rng, [0] * 9), random_side(rng, [0] * 7), random_model(rng), whole(9, 7)
    ratios = explain(band, source, target, model.of_target)
    for row, column, span in itertools.product(range(1, 10), range(1, 8), range(1, LONGEST + 1)):
        if span <= row:
            wanted = plain_ratio(source, row - span, row, target, column - 1, model.of_target)
            assert ratios[band.origins[row] + column, span - 1] == pytest.approx(wanted, abs=1e-3)

    one_to_two = Beads(np.array([4]), np.array([5]), np.array([1]), np.ones(1, np.float32))
    wanted = sum(plain_ratio(source, 3, 4, target, sentence, model.of_target) for sentence in (3, 4))
    assert match_words(source, target, one_to_two, model)[1].anywhere[0] == pytest.approx(wanted, abs=1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1), (2, 3)])
def test_probabilities_are_shares_of_all_paths(shape):
    rng, band = np.random.default_rng(0), whole(*shape)
    scores = score_moves(band, random_side(rng, [0] * shape[0]), random_side(rng, [0] * shape[1]), random_model(rng))
    possible = scores > IMPOSSIBLE
    scores[possible] = rng.normal(size=possible.sum())
    wanted, total = np.zeros(scores.shape), 0.0
    for path in paths(band, scores, *shape):
        weight = math.exp(sum(scores[step] for step in path))
        total += weight
        for step in path:
            wanted[step] += weight
    assert weigh_moves(band, scores) == pytest.approx(math.log(total), abs=1e-4)
    assert scores == pytest.approx(wanted / total, abs=1e-4)


def test_no_bead_joins_two_document_pairs():
    rng = np.random.default_rng(0)
    source, target = random_side(rng, [0, 0, 1, 1, 1, 2]), random_side(rng, [0, 1, 1, 2, 2, 2])
    (piece,) = pieces_around(np.empty((0, 2), np.int64), np.array([[0, 0], [2, 1], [5, 3], [6, 6]]))
    scores = score_moves(piece.band, source, target, random_model(rng))
    rows = np.repeat(np.arange(7), piece.band.highs - piece.band.lows + 1)
    for node, move in zip(*np.nonzero(scores[:, :BEADS] > IMPOSSIBLE), strict=True):
        row, column, (a, b) = rows[node], node - piece.band.origins[rows[node]], MOVES[move, :2]
        assert len({*source.pairs[row - a : row], *target.pairs[column - b : column]}) == 1
    weigh_moves(piece.band, scores)
    assert (scores @ MOVES[:, :2]).sum(0) == pytest.approx([6, 6], abs=1e-3)


def test_the_best_path_takes_the_likely_beads():
    band = whole(3, 3)
    probabilities = np.zeros((band.size, len(MOVES)), np.float32)
    probabilities[band.origins[1] + 2, 1] = probabilities[band.origins[2] + 2, BEADS] = 0.9
    probabilities[band.origins[3] + 3, 0], probabilities[band.origins[1] + 1, 0] = 0.8, 0.1
    assert np.array(best_path(band, probabilities)).T.tolist() == [[1, 2, 1], [3, 3, 0]]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 9)), max_size=8))
def test_best_chain(points):
    columns, votes = np.array([p[0] for p in points], np.int64), np.array([p[1] for p in points], np.float32)
    chosen = np.zeros(len(points), np.bool_)
    _best_chain(columns, votes, np.full(8, -1), np.empty(len(points)), np.empty(len(points), np.int64), chosen)
    subsets = (np.array(picks, np.bool_) for picks in itertools.product([0, 1], repeat=len(points)))
    assert (np.diff(columns[chosen]) > 0).all()
    assert votes[chosen].sum() == max(votes[picks].sum() for picks in subsets if (np.diff(columns[picks]) > 0).all())


@pytest.mark.parametrize("anchor_step", [1, 97, 10**6])
def test_the_band_is_linear_and_its_pieces_join_up(anchor_step):
    size = 60_000
    anchors = np.repeat(np.arange(1, size, anchor_step), 2).reshape(-1, 2)
    pieces = pieces_around(anchors, np.array([[0, 0], [size, size]]))
    assert [(one.row, one.column) for one in pieces] + [(size, size)] == [(0, 0)] + [
        (p.bottom, p.right) for p in pieces
    ]
    assert sum(one.band.size for one in pieces) < 400 * size
    assert max(one.band.size for one in pieces) < 2_500_000
    for band in (one.band for one in pieces):
        assert band.lows[0] == 0 and (band.lows[1:] <= band.highs[:-1]).all()
        assert band.transposed().size == band.size
