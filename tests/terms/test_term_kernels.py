import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from crosspair.terms.cells import Cells
from crosspair.terms.side import Side
from crosspair.terms.similarity import looked_up, numbered
from crosspair.text.corpus import Corpus

PAIRS = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 20)), max_size=60)


def columns_of(pairs):
    return np.array(pairs, np.int32).reshape(-1, 2).T.copy()


@given(PAIRS)
def test_pairs_are_numbered_in_order_of_first_use(pairs):
    firsts, numbers = numbered(*columns_of(pairs))
    distinct = list(dict.fromkeys(pairs))
    assert [pairs[at] for at in firsts] == distinct and numbers.tolist() == list(map(distinct.index, pairs))


@given(PAIRS, PAIRS)
def test_entries_are_looked_up_as_in_a_dense_matrix(entries, asked):
    table = csr_array((np.arange(len(entries), dtype=np.float32), tuple(columns_of(entries))), (6, 21))
    rows, columns = columns_of(asked)
    assert looked_up(table, rows, columns).tolist() == table.toarray()[rows, columns].tolist()


def test_a_word_is_explained_by_its_best_cell_or_its_compound():
    source = Side(Corpus.from_texts(["nieuw energieonderzoek", "energie", "onderzoek"], "nl"))
    target = Side(Corpus.from_texts(["new energy research", "energy"], "en"))
    cells = Cells(source, target, np.array([0, 0, 1]), np.array([0, 1, 1]))
    values = np.random.default_rng(0).random((2, len(cells.owners)), np.float32)
    slots, lengths = cells.slots[0], (source.lengths[cells.words[0]], target.lengths[cells.words[1]])
    reach = np.where(source.unit_is_compound[cells.units[0]], np.minimum(1.3 * lengths[1] / lengths[0], 1) ** 2, 1)
    best = np.array([(values * reach)[:, cells.places[0] == slot].max(1) for slot in range(len(slots.units))]).T
    expected = np.maximum(best, best[:, np.arange(len(slots.units)) - slots.offsets])
    assert slots.offsets.any() and cells.explained(values, 0) == pytest.approx(expected)
    assert slots.total(expected[0]) == pytest.approx(np.add.reduceat(expected[0], slots.bounds[:-1]))
    assert slots.most(expected[0]) == pytest.approx(np.maximum.reduceat(expected[0], slots.bounds[:-1]))
