import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crosspair
from crosspair.arrays import runs_of


@pytest.fixture
def articles(news):
    sides = [
        {str(at): "\n".join(news(language)[at : at + 30]) for at in range(0, 600, 30)} for language in ("fr", "en")
    ]
    return sides, [(id_, id_) for id_ in sides[0]]


def test_rows_read_on_demand_behave_as_a_list(articles, monkeypatch):
    monkeypatch.setattr("crosspair.sentences.rows._ROWS_PER_STEP", 50)
    sides, pairs = articles
    alignment = crosspair.align_sentences(*sides, pairs=pairs)
    rows = list(alignment)
    assert [alignment[at] for at in range(-len(rows), len(rows))] == rows * 2
    assert alignment[40:300:7] == rows[40:300:7]
    assert copy.deepcopy(alignment.rows) == rows
    for row in alignment.pairs:
        assert sides[1][row.target_id][row.target_offset :][: row.target_length].replace("\n", " ") == row.target
    with pytest.raises(IndexError):
        alignment[len(rows)]


def test_batches_give_nearly_the_same_links(articles, monkeypatch):
    sides, pairs = articles

    def links():
        return {(*link[:2], link[3]) for link in crosspair.align_sentences(*sides, pairs=pairs, presplit=True).links()}

    whole = links()
    monkeypatch.setattr("crosspair.sentences.engine.BATCH_BYTES", 50_000)
    assert len(links() ^ whole) <= 0.02 * len(whole)


@given(st.lists(st.integers(0, 30), max_size=30), st.integers(1, 100))
def test_runs_cover_every_item_and_pass_their_size_by_one_item_at_most(sizes, most):
    runs = runs_of(sizes, most)
    assert [size for run in runs for size in sizes[run]] == sizes
    assert all(sum(sizes[run][:-1]) <= most for run in runs)
