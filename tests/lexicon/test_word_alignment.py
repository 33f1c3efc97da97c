from collections import defaultdict
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.lexicon import word_alignment
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.word_alignment import NULL_ODDS, ROUNDS, TENSION, learn_from_corpora
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

sentences = st.lists(st.sampled_from("abcdefg"), max_size=7)


def learned(pairs, threads=1):
    sides = [Corpus.from_texts(" ".join(words) for words in side) for side in zip(*pairs, strict=True)]
    return learn_from_corpora(*sides, Workers(threads))


def entries(lexicon):
    return {(source, target): rest for source, target, *rest in lexicon.to_frame().rows()}


def plain_counts(pairs):
    """The same EM, on a dense table with nothing pruned."""
    tokens = [[word for pair in pairs for word in pair[side]] for side in (0, 1)]
    counts = None
    for _ in range(ROUNDS):
        totals = defaultdict(float), defaultdict(float)
        for pair, count in (counts or {}).items():
            totals[0][pair[0]] += count
            totals[1][pair[1]] += count
        new = defaultdict(float)
        for pair in pairs:
            places = [(np.arange(len(words)) + 0.5) / len(words) for words in pair]
            weights = np.exp(-TENSION * abs(places[0][:, None] - places[1]))
            if counts:
                weights *= [[counts[source, target] for target in pair[1]] for source in pair[0]]
            posteriors = []
            for side, matrix in (0, weights), (1, weights.T):
                given_other = matrix / [totals[1 - side][word] if counts else 1 for word in pair[1 - side]]
                prior = [(2 - exp(-TENSION * x) - exp(-TENSION * (1 - x))) / TENSION for x in places[side]]
                rates = np.array([tokens[side].count(word) / len(tokens[side]) for word in pair[side]])
                null = NULL_ODDS * len(pair[1 - side]) * rates * prior
                posteriors.append(given_other / (given_other.sum(1) + null)[:, None])
            links = posteriors[0] * posteriors[1].T if counts else np.minimum(posteriors[0], posteriors[1].T)
            for (i, j), link in np.ndenumerate(links):
                new[pair[0][i], pair[1][j]] += link
        counts = new
    return counts


def test_kernels_match_a_plain_computation(monkeypatch):
    monkeypatch.setattr(word_alignment, "MIN_SHARE", 0.0)
    monkeypatch.setattr(word_alignment, "DOUBT", 0.0)
    random = np.random.default_rng(0)
    sources = [list(random.choice(list("abcdefgh"), random.integers(1, 7))) for _ in range(40)]
    pairs = [(words, [word * 2 for word in random.permutation([*words, "a"])]) for words in sources]
    counts, found = plain_counts(pairs), entries(learned(pairs))
    assert len(found) >= 8
    for (source, target), (forward, backward) in found.items():
        row, column = (
            sum(n for pair, n in counts.items() if pair[side] == w) for side, w in enumerate((source, target))
        )
        assert (forward, backward) == pytest.approx(
            (counts[source, target] / row, counts[source, target] / column), abs=0.01
        )


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=12))
def test_probabilities_are_proper_whatever_sides_are_empty(pairs):
    lexicon = learned(pairs)
    assert len(entries(lexicon)) == len(lexicon)
    assert bool(len(lexicon)) == any(source and target for source, target in pairs)
    for words, probabilities in (lexicon.sources, lexicon.forward), (lexicon.targets, lexicon.backward):
        assert (probabilities > 0).all()
        assert (np.bincount(words, probabilities) <= 1.0001).all()


def coded_pairs(count, length, words=200):
    rows = np.random.default_rng(1).integers(words, size=(count, length))
    return [([f"s{n}" for n in row], [f"t{n}" for n in row]) for row in rows]


def test_threads_change_nothing(monkeypatch):
    monkeypatch.setattr(word_alignment, "BLOCK_TOKENS", 500)
    assert entries(learned(coded_pairs(300, 9), 1)) == entries(learned(coded_pairs(300, 9), 3))


def test_a_full_table_keeps_its_strongest_pairs(monkeypatch):
    monkeypatch.setattr(word_alignment, "MAX_PAIRS", 5000)
    found = entries(learned(coded_pairs(400, 9)))
    assert all(found[f"s{n}", f"t{n}"][0] > 0.8 for n in range(200))


def test_one_chance_meeting_is_no_certainty():
    assert entries(learned([(["a", "b", "c"], ["x", "y", "z"])]))["a", "x"][0] < 0.75
    assert entries(learned([(["a"], ["x"])]))["a", "x"] == pytest.approx([1, 1])


def test_merging_keeps_the_best_evidence_and_proper_sums():
    def single(target, probability):
        return Lexicon(["a"], [target], *np.zeros((2, 1), np.int32), *np.full((2, 1), probability, np.float32))

    assert entries(Lexicon.merge([single("x", 0.25), single("x", 0.5)])) == {("a", "x"): [0.5, 0.5]}
    assert entries(Lexicon.merge([single("x", 1), single("y", 1)])) == {("a", "x"): [0.5, 1], ("a", "y"): [0.5, 1]}
    assert len(Lexicon.merge([Lexicon.empty(), Lexicon.empty()])) == len(Lexicon.merge([])) == 0
