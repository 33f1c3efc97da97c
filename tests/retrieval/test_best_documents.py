import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from crosspair.retrieval import exhaustive, sharded
from crosspair.retrieval.postings import Sizes
from crosspair.retrieval.top_k import InvertedIndex
from crosspair.workers import Workers


def random_matrix(rng, rows, density=0.2):
    return (rng.random((rows, 30)) * (rng.random((rows, 30)) < density)).astype(np.float32)


def assert_best(hits, scores, ranges, k):
    for query, (start, stop) in enumerate(ranges):
        expected = [d for d in np.argsort(-scores[query], kind="stable") if start <= d < stop and scores[query, d] > 0]
        assert hits.documents[hits.queries == query].tolist() == expected[:k]
        assert hits.scores[hits.queries == query] == pytest.approx(scores[query, expected[:k]], rel=1e-5)


@pytest.mark.parametrize(("queries", "documents"), [(0, 5), (1, 1), (20, 3), (20, 60)])
def test_an_ample_budget_finds_the_exact_best_in_each_range(queries, documents):
    rng = np.random.default_rng(0)
    asked, stored = random_matrix(rng, queries), random_matrix(rng, documents)
    ranges = np.sort(rng.integers(documents + 1, size=(queries, 2)), axis=1)
    assert_best(InvertedIndex(csr_array(stored)).top_k(csr_array(asked), 4, 10**6, ranges), asked @ stored.T, ranges, 4)


def test_a_small_budget_goes_to_rare_terms_and_still_gives_exact_scores():
    stored = np.zeros((200, 2), np.float32)
    stored[:, 0], stored[150:152, 1] = 1, [1, 0.5]
    hits = InvertedIndex(csr_array(stored)).top_k(csr_array(np.ones((1, 2), np.float32)), 2, budget=10)
    assert (hits.documents.tolist(), hits.scores.tolist()) == ([150, 151], [2, 1.5])


@given(seed=st.integers(0, 1000), shard=st.integers(1, 70), budget=st.integers(0, 200))
def test_shards_change_no_hit_at_any_budget(seed, shard, budget):
    rng = np.random.default_rng(seed)
    asked, stored = csr_array(random_matrix(rng, 10)), csr_array(random_matrix(rng, 60))
    ranges = np.sort(rng.integers(61, size=(10, 2)), axis=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sharded, "SHARD_DOCUMENTS", shard)
        index = sharded.ShardedIndex(stored.__getitem__, 60, Workers(1))
    any_size = Sizes(np.zeros(60, np.float32), np.zeros(10, np.float32), 0.0)
    whole = InvertedIndex(stored).top_k(asked, 4, budget, ranges)
    np.testing.assert_equal(index.top_k(asked, 4, budget, ranges, any_size), whole)


def test_sizes_choose_the_hits_and_leave_their_scores_alone():
    rng = np.random.default_rng(0)
    asked, stored = random_matrix(rng, 20), random_matrix(rng, 60)
    sizes = Sizes(rng.random(60, np.float32), rng.random(20, np.float32), 9.0)
    scores, ranges = asked @ stored.T, np.tile([0, 60], (20, 1))
    picked = scores / (1 + 9 * np.subtract.outer(sizes.expected, sizes.documents) ** 2)
    index = sharded.ShardedIndex(csr_array(stored).__getitem__, 60, Workers(1))
    hits = index.top_k(csr_array(asked), 4, 10**6, ranges, sizes)
    assert_best(hits, scores * (picked >= np.sort(picked)[:, [-4]]), ranges, 4)


@pytest.mark.parametrize("jaccard", [False, True])
def test_exhaustive_search_across_blocks(monkeypatch, jaccard):
    monkeypatch.setattr(exhaustive, "_BLOCK_DOCUMENTS", 7)
    rng = np.random.default_rng(1)
    asked, stored = np.sign(random_matrix(rng, 25)), random_matrix(rng, 40)
    stored = np.sign(stored) if jaccard else stored
    ranges, sums = np.sort(rng.integers(41, size=(25, 2)), axis=1), asked @ stored.T
    scores = sums / np.maximum(asked.sum(1)[:, None] + stored.sum(1) - sums, 1) if jaccard else sums
    hits = exhaustive.best_of_all(
        csr_array(asked), lambda rows: csr_array(stored[rows]), 40, 3, ranges, Workers(2), jaccard=jaccard
    )
    assert_best(hits, scores, ranges, 3)
