import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from crosspair.arrays import Ragged, Sparse
from crosspair.search import likelihood
from crosspair.search.index import Index
from crosspair.search.unspaced import _runs, words_in
from crosspair.text.characters import are_unspaced
from crosspair.text.tokenise import tokenise

DOCUMENTS = {
    "motor": "Nikola Tesla built a motor.",
    "golf": "Tommy Fleetwood plays golf in the rain.",
    "city": "The bank of Chicago is near a hospital.",
    "dog": "A dog sleeps at the university.",
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index.build(DOCUMENTS, tmp_path_factory.mktemp("translated") / "index", lang="en")


def unspaced(tokens):
    return are_unspaced(tokens.words)[tokens.numbers.values]


def test_unspaced_text_is_cut_into_words():
    tokens = tokenise(["弗利特伍德在大学学习 golf。北京", "", "ธนาคารใกล้โรงพยาบาล"])
    words, rows = words_in(tokens, unspaced(tokens), {"ธนาคาร", "โรง", "โรงพยาบาล"}.__contains__)
    expected = [["弗利特伍德", "在", "大学", "学习", "北京"], [], ["ธนาคาร", "โรงพยาบาล"]]
    assert [[words[number] for number in rows.row(row)] for row in range(3)] == expected


@given(
    st.lists(st.lists(st.sampled_from(["北", "京", "大", "ก", "รั", "เม", "ขา"]), min_size=1).map("".join), min_size=1)
)
def test_overlapping_tokens_join_up_to_their_text(texts):
    tokens = tokenise(texts)
    runs, owners = _runs(tokens, unspaced(tokens))
    joined = ["".join(run for run, owner in zip(runs, owners, strict=True) if owner == at) for at in range(len(texts))]
    assert joined == texts


@pytest.mark.parametrize(
    ("query", "document", "name"),
    [
        ("特斯拉做了什么？", "motor", "Tesla"),
        ("谁是汤米弗利特伍德", "golf", "Fleetwood"),
        ("尼古拉", "motor", "Nikola"),
    ],
)
def test_names_are_found_by_their_sounds(index, query, document, name):
    best = index.search(query)[0]
    assert best.document_id == document and f"**{name}**" in best.snippet


@settings(max_examples=30, deadline=None)
@given(st.text("特斯拉的々〇𠀀ꀀกำเ็ាក္カの a1", max_size=12))
def test_any_unspaced_text_is_a_query(index, noise):
    assert index.search(f"{noise} hospital", query_lang="zh")[0].score > 0


def test_an_index_without_letters_takes_han_queries(tmp_path):
    assert Index.build(["1", "2"], tmp_path / "index", lang="en").search("特斯拉 2").document_ids() == [["1"]]


def test_vectors_translate_words_of_unspaced_scripts(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSPAIR_CACHE", str(tmp_path / "cache"))
    words = [*tokenise(list(DOCUMENTS.values())).words, *"的是在了我有人"]
    rows = dict(zip(words, np.random.default_rng(0).normal(size=(len(words), 200)), strict=True))
    rows |= {"大": rows["university"] + 0.5, "学": rows["university"] - 0.5, "โรงพยาบาล": rows["hospital"]}
    path = tmp_path / "words.vec"
    path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items()), "utf-8")
    hits = Index.build(DOCUMENTS, tmp_path / "index", vectors=path, lang="en").search(["在大学", "ใกล้โรงพยาบาล"], top=1)
    assert hits.document_ids() == [["dog"], ["city"]]


@pytest.mark.parametrize("seed", range(3))
def test_likelihoods_match_a_plain_computation(seed):
    random = np.random.default_rng(seed)
    weights, odds, rows = (random.random(size) * (random.random(size) < 0.5) for size in ((3, 5), (5, 9), (4, 9)))
    held, sentences = random.random((7, 9)) < 0.3, np.array([0, 2, 2, 6, 7])
    terms = Sparse.of(csr_array(held))
    documents, scores = np.tile(np.arange(9, 15, dtype=np.int32), (3, 1)), np.ones((3, 6), np.float32)
    senses = likelihood.Senses.of(csr_array(weights), csr_array(odds))
    likelihood.rescore(senses, Sparse.of(csr_array(rows)), sentences, Ragged(*terms[:2]), 9, 10, documents, scores)

    def score(query, text):
        return sum(w * math.log1p(likelihood.TRUST * row @ text) for w, row in zip(weights[query], odds, strict=True))

    for query in range(3):
        best = [max([0, *(score(query, one) for one in held[sentences[at] : sentences[at + 1]])]) for at in range(4)]
        expected = [score(query, rows[at]) + likelihood.SENTENCE_WEIGHT * best[at] for at in range(4)]
        assert scores[query] == pytest.approx([1, *expected, 1], rel=1e-4)
