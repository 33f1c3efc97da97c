from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.matching.one_to_one import best_rival, choose, contested_odds

CANDIDATES = st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 4)), st.integers(1, 5), max_size=12)


def arrays(candidates):
    sources, targets = np.array(list(candidates), np.int64).reshape(-1, 2).T
    return sources, targets, np.array(list(candidates.values()), float)


@given(CANDIDATES)
def test_choose_is_the_greedy_matching(candidates):
    sources, targets, scores = arrays(candidates)
    expected = []
    for at in sorted(range(len(scores)), key=lambda at: -scores[at]):
        if sources[at] not in sources[expected] and targets[at] not in targets[expected]:
            expected.append(at)
    assert choose(sources, targets, scores).tolist() == expected


@given(CANDIDATES)
def test_best_rival(candidates):
    groups, _, scores = arrays(candidates)
    others = [(groups == group) & (np.arange(len(groups)) != at) for at, group in enumerate(groups)]
    assert best_rival(groups, scores).tolist() == [scores[mask].max(initial=0) for mask in others]


def test_contested_odds_are_exact_without_cycles():
    sources, targets, odds = arrays({(0, 0): 9, (0, 1): 7, (1, 1): 30, (2, 1): 0.5, (2, 2): 2})
    matchings = [
        list(chosen)
        for size in range(4)
        for chosen in combinations(range(len(odds)), size)
        if len(set(sources[list(chosen)])) == len(set(targets[list(chosen)])) == size
    ]
    weights = [
        [odds[m].prod() for m in matchings if (at in m) == inside] for at in range(5) for inside in (True, False)
    ]
    exact = [sum(weights[2 * at]) / sum(weights[2 * at + 1]) for at in range(5)]
    assert contested_odds(sources, targets, odds) == pytest.approx(exact)
