import logging
import math
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosspair.errors import InputError
from crosspair.retrieval import indexing
from crosspair.search.compounds import split_compounds
from crosspair.search.index import Index
from crosspair.search.plot import method_weights

DOCUMENTS = {
    "garden": "The garden has a wooden door. Roses grow beside the wall.",
    "camera": "Photography needs light. 😀 A camera keeps 2048 photographs.\r\nIt runs C++ code.",
    "dog": "The dog sleeps in the kitchen, and the children play with the dog.",
    "empty": "",
    "north star": "Beijing is written 北京大学 here. <b>Tesla</b> built a motor.",
}
PAIRS = [
    ("der Hund schläft", "the dog sleeps"),
    ("der Garten hat eine Tür", "the garden has a door"),
    ("die Kinder spielen", "the children play"),
    ("eine Kamera braucht Licht", "a camera needs light"),
    ("der Hund ist in der Küche", "the dog is in the kitchen"),
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return Index.build(DOCUMENTS, tmp_path_factory.mktemp("search") / "index", lang="en")


@pytest.fixture
def dictionary(tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("dog\tHund\t0.9\ngarden\tGarten\t0.9\ndoor\tPforte\t0.9\nkitchen\tKüche\t0.9\n", "utf-8")
    return path


@pytest.mark.parametrize(
    ("query", "document", "marked"),
    [
        ("sleeping dogs", "dog", "The **dog** **sleeps** in the kitchen"),
        ("фотография", "camera", "**Photography** needs light"),
        ("kitchn", "dog", "**kitchen**"),
        ("2048", "camera", "keeps **2048** photographs"),
        ("北京", "north star", "**北京**大学"),
        ('"c++" AND (NOT [*', "camera", "**C++**"),
    ],
)
def test_the_best_hit_shows_its_matching_words(index, query, document, marked):
    best = index.search(query)[0]
    assert (best.rank, best.document_id) == (1, document)
    assert marked in best.snippet


@settings(max_examples=40)
@given(st.text(max_size=20), st.sampled_from(["dog", "北京", "camera light"]))
def test_any_text_is_a_query_and_snippets_are_exact(index, noise, word):
    hits = index.search(f"{noise} {word}")
    assert len(hits) and [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    for at, hit in enumerate(hits):
        text, start, marks = hits.snippet(at)
        assert DOCUMENTS[hit.document_id][start : start + len(text)] == text
        assert marks and all(0 <= begin < end <= len(text) for begin, end in marks)


@pytest.mark.parametrize("method", ["auto", "lm", "vsm"])
def test_titles_are_searched_but_stay_out_of_the_text(tmp_path, method):
    records = [{"Title": "Zebras", "text": ""}, {"title": None, "text": "A horse."}, {"title": "Mule", "text": "Slow."}]
    hits = Index.build(records, tmp_path / "index", method=method, lang="en").search(["zebra", "mule", "horse"])
    assert [(hit.document_id, hit.snippet) for hit in hits] == [("0", ""), ("2", "Slow."), ("1", "A **horse**.")]


def test_common_words_decide_among_documents_that_a_rare_one_picks(tmp_path):
    texts = ["t1 t3 t4"] * 40 + ["t1 t2 t4"] + ["t2 t5 t4", "t4 t5 t6", "t6 t7 t4"] * 3000
    assert Index.build(texts, tmp_path / "index", lang="en").search("t1 t2")[0].document_id == "40"


def test_a_long_sentence_is_cut_around_the_match(tmp_path):
    text = "filler words " * 300 + "rare needle " + "more filler " * 300
    snippet = Index.build([text], tmp_path / "index", lang="en").search("needle")[0].snippet
    assert "rare **needle** more" in snippet and len(snippet) < 260


def test_an_index_remembers_its_lexicon_and_splits_compounds(tmp_path, dictionary, index):
    given_late = index.search(["Hund"], lexicon=dictionary)
    made = Index.build(DOCUMENTS, tmp_path / "index", lexicon=dictionary, lang="en")
    dictionary.unlink()
    made.add({"cat": "A cat."}, lang="en")
    hits = Index(tmp_path / "index").search(["Hund", "Hunde", "Gartenpforte"], top=1)
    assert given_late[0].document_id == "dog" and "dog" not in index.search("Hund", top=1).document_ids()[0]
    assert hits.document_ids() == [["dog"], ["dog"], ["garden"]]
    assert "**garden** has a wooden **door**" in hits[2].snippet


def test_word_vectors_translate_and_a_changed_file_is_noticed(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSPAIR_CACHE", str(tmp_path / "cache"))
    path, words = tmp_path / "words.vec", ["dog", "garden", "camera", "the", "wall", "light", "motor"]

    def write(seed):
        rows = dict(zip(words, np.random.default_rng(seed).normal(size=(len(words), 60 + seed)), strict=True))
        rows["perro"] = rows["dog"] + 0.3
        path.write_text("".join(f"{word} {' '.join(map(str, row))}\n" for word, row in rows.items()))

    write(0)
    Index.build(DOCUMENTS, tmp_path / "index", vectors=path, lang="en")
    for seed in 0, 1:
        write(seed)
        assert Index(tmp_path / "index").search("perro")[0].document_id == "dog"
    path.unlink()
    with pytest.raises(InputError, match="give its new place with --vectors"):
        Index(tmp_path / "index").search("perro")


@pytest.mark.parametrize("method", ["auto", "lm", "vsm", "ade"])
def test_batches_threads_and_later_documents_change_nothing(tmp_path, monkeypatch, news, method):
    documents = {f"d{number}": text for number, text in enumerate(news("en")[:150])}
    foreign = news("de")[:150:15] + news("zh")[:150:30]
    queries = [text[:60] for text in news("en")[:150:15] + foreign * (method in ("auto", "lm"))]
    options = {"method": method, "lang": "en", "dimensions": 20 if method == "ade" else None}
    whole = Index.build(documents, tmp_path / "whole", **options)
    monkeypatch.setattr(indexing, "SHARD_BYTES", 1000)
    grown = Index.build(dict(list(documents.items())[:70]), tmp_path / "grown", **options)
    grown.add(dict(list(documents.items())[70:]), lang="en")
    assert len(grown.saved.shards) == 2
    expected = list(whole.search(queries, top=3, threads=1))
    for found in list(grown.search(queries, top=3, threads=3)), [h for q in queries for h in whole.search(q, top=3)]:
        assert [hit.document_id for hit in found] == [hit.document_id for hit in expected]
        assert [hit.score for hit in found] == pytest.approx([hit.score for hit in expected], rel=1e-3)


def test_default_scores_match_a_plain_computation(tmp_path):
    sentences = [[["t1", "t2"], ["t3", "t1"]], [["t1", "t3", "t4", "t4"]], [["t2", "t5"], ["t3"]], [["t5"]]]
    texts = ["\n\n".join(map(" ".join, document)) for document in sentences]
    counts = np.array([[text.split().count(f"t{term}") for term in range(1, 6)] for text in texts])
    lengths, idf = counts.sum(1, keepdims=True), np.log(5 / ((counts > 0).sum(0) + 0.5))
    weights = idf * counts / (counts + 1.2 * (0.25 + 0.75 * lengths / lengths.mean()))
    together = [max(idf[0] * ("t1" in one) + idf[1] * ("t2" in one) for one in document) for document in sentences]
    scores = weights[:, :2].sum(1) + 0.25 * np.array(together)
    units = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    expected = scores + units @ units[scores.argmax()] * (scores.max() - scores)
    hits = Index.build(texts, tmp_path / "index", lang="en").search("t1 t2")
    assert {int(hit.document_id): hit.score for hit in hits} == pytest.approx(dict(enumerate(expected[:3])), rel=1e-5)


def test_lm_scores_match_query_likelihood(tmp_path):
    texts = ["t1 t2 t1 t1", "t2 t3", "t3 t4 t4 t4 t1", "t5"]
    collection = Counter(" ".join(texts).split())
    expected = {
        str(number): sum(math.log(1 + words.count(w) / len(words) / (collection[w] / 12)) for w in ("t1", "t3", "t1"))
        for number, words in enumerate(map(str.split, texts[:3]))
    }
    hits = Index.build(texts, tmp_path / "index", method="lm", lang="en").search("t1 t3 t1")
    assert {hit.document_id: hit.score for hit in hits} == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("options", [{"method": "vsm"}, {"method": "gvsm"}, {"method": "lsi", "joint": True}])
def test_a_trained_index_serves_both_languages_and_takes_more_documents(tmp_path, options):
    made = Index.build({"garden": DOCUMENTS["garden"]}, tmp_path / "index", train=PAIRS, lang="en", **options)
    made.add({"dog": DOCUMENTS["dog"]}, lang="en")
    hits = made.search(["der Hund", "a door", "Garten"], top=1)
    assert hits.document_ids() == [["dog"], ["garden"], ["garden"]]
    assert "**dog**" in hits[0].snippet


def test_a_latent_index_without_bitext_refuses_another_language(tmp_path):
    made = Index.build(DOCUMENTS, tmp_path / "index", method="ade", lang="en")
    assert made.search("zyxxy dog")[0].document_id == "dog"
    for query, language in ("Wo schläft der kleine Hund heute?", None), ("dog", "DE"):
        with pytest.raises(InputError, match=r"in de, but this ade index has no training bitext.*--train"):
            made.search(query, query_lang=language)


def test_queries_come_in_any_container_and_empty_ones_are_explained(index, caplog):
    frame = pl.DataFrame({"ID": ["q1", "q2", "q3"], "Query": ["dog", "?!", "qqqqqq"]})
    with caplog.at_level(logging.WARNING):
        assert index.search(frame).to_frame().select("query_id", "document_id").rows() == [("q1", "dog")]
    assert "query q2: no words" in caplog.text and "query q3: no word matches" in caplog.text
    for empty in "", " ?! ", [], ["", "…"]:
        with pytest.raises(InputError, match="empty"):
            index.search(empty)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "bm25"}, "--method must be one of"),
        ({"train": PAIRS}, "Give it a bitext with --lexicon"),
        ({"method": "lsi", "vectors": "any/name"}, "lsi uses no lexicon"),
        ({"method": "lsi", "dimensions": 5}, "above the rank of the training text, which is 4"),
    ],
)
def test_wrong_settings_leave_no_index(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        Index.build(DOCUMENTS, tmp_path / "index", lang="en", **options)
    assert not list(tmp_path.iterdir())


def test_the_plot_draws_the_spectrum_and_four_weightings(tmp_path):
    Index.build(DOCUMENTS, tmp_path / "index", method="lsi", dimensions=2, lang="en").plot(tmp_path / "plot.svg")
    lines = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}polyline")
    assert [len(line.get("points").split()) for line in lines] == [4] * 5
    weights = {name: row.tolist() for name, row in method_weights(np.array([8.0, 4, 2]), 2).items()}
    assert weights == {"VSM": [1, 1, 1], "GVSM": [1, 0.5, 0.25], "ADE": [1, 1, 0.5], "LSI": [1, 1, 0]}


def test_compounds_split_at_known_parts():
    known = {"arbeit", "markt", "protein"}
    splits = split_compounds(["arbeitsmarkt", "eiweissprotein", "unbekannt"], lambda parts: [p in known for p in parts])
    assert splits == [["arbeit", "markt"], ["eiweiss", "protein"], []]


def test_the_encoder_settles_only_doubtful_queries(index):
    from crosspair.retrieval.top_k import Hits
    from crosspair.search.reranking import reranked
    from crosspair.search.result import Found

    class LikesDogs:
        def embed(self, texts, _):
            self.seen = texts
            return np.array([[1.0, 0] if "dog" in text or "Hund" in text else [0, 1] for text in texts])

    hits = Hits(np.array([0, 0, 1, 1]), np.array([0, 2, 0, 2]), np.array([1, 0.9, 1, 0.1]))
    found = Found(hits, lambda _: np.ones(len(index.saved.terms)), index.saved.term_of_word)
    encoder = LikesDogs()
    assert reranked(found, ["Hund", "Hund?"], index.saved, encoder).hits.documents.tolist() == [2, 0, 0, 2]
    assert "Hund?" not in encoder.seen


def test_the_commands_index_search_and_evaluate(run, tmp_path):
    pl.DataFrame({"id": list(DOCUMENTS), "text": list(DOCUMENTS.values())}).write_ndjson(tmp_path / "docs.jsonl")
    (tmp_path / "more.txt").write_text("A cat.")
    (tmp_path / "queries.tsv").write_text("q 1\tTesla\nq2\tcats\n")
    (tmp_path / "qrels.txt").write_text("q%201 0 north%20star 1\nq2 0 more.txt 1\n")
    for arguments in (
        ["index", "docs.jsonl", "-o", "index", "--lang", "en"],
        ["index", "more.txt", "-o", "index", "--add", "--lang", "en"],
        ["search", "index", "--queries", "queries.tsv", "-o", "run.trec"],
    ):
        assert run(*arguments, cwd=tmp_path).returncode == 0
    assert (tmp_path / "run.trec").read_text().startswith("q%201 Q0 north%20star 1 ")
    assert run("evaluate", "search", "run.trec", "qrels.txt", cwd=tmp_path).stdout.split()[8:] == ["1"] * 7 + ["2"]
    header, best = run("search", "index", "wooden", "door", cwd=tmp_path).stdout.splitlines()
    assert header == "query_id\trank\tdocument_id\tscore\tsnippet" and "**wooden** **door**" in best
    empty = run("search", "index", "", cwd=tmp_path)
    assert (empty.returncode, empty.stderr) == (
        1,
        "Error: The query is empty: it has no words or numbers to search for.\n",
    )
