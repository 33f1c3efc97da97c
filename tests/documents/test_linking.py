import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.arrays import Ragged, Sparse, bounds_of
from crosspair.documents.linking import link

STEMS = 6
DOCUMENT = st.lists(st.integers(0, STEMS - 1), max_size=30)
# Each stem translates as itself, and more weakly as the next.
TABLE = Sparse(
    np.arange(0, 2 * STEMS + 1, 2),
    np.array([(stem + step) % STEMS for stem in range(STEMS) for step in (0, 1)], np.int32),
    np.array([0.9, 0.31] * STEMS, np.float32),
)


def ragged(rows):
    return Ragged(bounds_of(list(map(len, rows))), np.array([stem for row in rows for stem in row], np.int32))


@given(st.lists(st.tuples(DOCUMENT, DOCUMENT), max_size=4))
def test_each_word_takes_its_best_translation_near_its_expected_place(pairs):
    source, target = (ragged([pair[side] for pair in pairs]) for side in (0, 1))
    linked = link(source, target, TABLE, STEMS)
    for token, (pair, stem) in enumerate(zip(source.owners(), source.values, strict=True)):
        merits = [
            strength / (1 + ((place - linked.expected[token]) / 12) ** 2)
            for place, other in enumerate(pairs[pair][1])
            for translation, strength in ((stem, 0.9), ((stem + 1) % STEMS, 0.31))
            if other == translation
        ]
        entry = linked.source.entries[token]
        assert (entry >= 0) == bool(merits)
        if merits:
            assert TABLE.weights[entry] * linked.source.closeness[token] == pytest.approx(max(merits), rel=1e-5)
            assert pairs[pair][1][linked.source.partners[token]] == TABLE.columns[entry]
    assert linked.source.mutual.sum() == linked.target.mutual.sum()


def test_anchors_carry_the_expected_place_past_an_insertion():
    linked = link(ragged([[0, 2, 4]]), ragged([[5] * 50 + [0, 2, 4]]), TABLE, STEMS)
    assert linked.expected.tolist() == [50, 51, 52]
    assert linked.anchors.tolist() == [[3, 3]]
    assert link(ragged([[0, 2, 4]]), ragged([[4, 2, 0]]), TABLE, STEMS).anchors.tolist() == [[3, 1]]
