import numpy as np
import pytest

from crosspair.arrays import Ragged, bounds_of
from crosspair.lexicon.cooccurrence import Windows, associate
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import stem
from crosspair.workers import Workers


def pairs_of(lexicon):
    return {
        (lexicon.source_words[s], lexicon.target_words[t])
        for s, t in zip(lexicon.sources, lexicon.targets, strict=True)
    }


def test_spelling_pairs_names_cognates_and_other_scripts():
    source = ["2024", "c++", "photographie", "фотография", "ترامپ", "maison", "中"]
    target = ["2024", "2025", "c", "c++", "photography", "trump", "house", "zhong"]
    assert pairs_of(spelling_lexicon(source, target)) == {
        ("2024", "2024"),
        ("c++", "c++"),
        ("photographie", "photography"),
        ("фотография", "photography"),
        ("ترامپ", "trump"),
    }
    assert len(spelling_lexicon([], target)) == 0


@pytest.mark.parametrize("forms", [("celica", "celice"), ("cell", "cells"), ("설치를", "설치는"), ("الکتاب", "کتاب")])
def test_inflected_forms_share_a_stem(forms):
    assert stem(forms[0]) == stem(forms[1])


def test_codes_keep_every_character():
    assert stem("libfoo12") != stem("libfoo13")


def associated(rows, target_rows, size):
    source = Ragged(bounds_of(list(map(len, rows))), np.concatenate(rows).astype(np.int32))
    edges = bounds_of(list(map(len, target_rows))).astype(np.int32)
    windows = Windows(edges[source.owners()], edges[source.owners() + 1])
    words = list(range(size))
    return associate(source, np.concatenate(target_rows).astype(np.int32), windows, words, words, Workers(2))


def test_cooccurrence_matches_a_plain_count():
    rng = np.random.default_rng(0)
    rows = [rng.choice(60, 4, replace=False) for _ in range(200)]
    lexicon = associated(rows, [59 - row for row in rows], 60)
    found = dict(zip(zip(lexicon.sources, lexicon.targets, strict=True), lexicon.forward, strict=True))
    for word in range(60):
        uses = sum(word in row for row in rows)
        chance = uses * (1 - np.exp(-4 * uses / 800))
        assert found[word, 59 - word] == pytest.approx((uses - 1 - chance) / uses, rel=1e-4)


def test_one_pair_cannot_vouch_for_its_own_words():
    rows = [np.zeros(20), *(np.array([word]) for word in range(1, 500))]
    assert len(associated(rows, rows, 500)) == 0
