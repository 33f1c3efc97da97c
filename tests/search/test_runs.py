import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosspair.errors import InputError
from crosspair.evaluation.search import evaluate_search
from crosspair.formats.queries import read_queries
from crosspair.formats.trec import read_qrels, read_run, write_run


def by_query(values):
    return st.dictionaries(st.sampled_from("abc"), st.dictionaries(st.integers(0, 20).map(str), values, min_size=1))


@settings(max_examples=60)
@given(by_query(st.integers(-3, 8).map(float)), by_query(st.integers(0, 3)))
def test_measures_match_ir_measures(run, grades):
    ir = pytest.importorskip("ir_measures")
    run, grades = run | {"d": {"1": 1.0}}, grades | {"d": {"1": 1}}
    measures = [ir.AP, ir.RR, ir.nDCG, ir.nDCG @ 10, ir.R @ 1000, ir.R @ 10]
    expected, found = ir.calc_aggregate(measures, grades, run), evaluate_search(run, grades)
    ours = [found.map, found.mrr, found.ndcg, found.ndcg10, found.recall, found.recall10]
    assert ours == pytest.approx([expected[measure] for measure in measures])


def test_mrr10_ignores_later_hits():
    ranking = {str(rank): -rank for rank in range(1, 13)}
    scores = evaluate_search({"a": ranking, "b": ranking}, {"a": {"10": 1}, "b": {"11": 1}})
    assert (scores.mrr, scores.mrr10) == pytest.approx(((1 / 10 + 1 / 11) / 2, 1 / 20))


@pytest.mark.parametrize("name", ["run.trec", "run.trec.gz"])
def test_a_run_reads_back(tmp_path, name):
    write_run(tmp_path / name, [("q", 1, "a b,\tc", 2.5), ("q", 2, "é,1", 1e-9)], "tag")
    assert read_run(tmp_path / name) == {"q": {"a%20b,%09c": 2.5, "é,1": 1e-9}}


@pytest.mark.parametrize(
    "content",
    [
        "1 0 a 1\n\n1  0  b 0\r\n",
        "1\t0\ta\t1\n1\t0\tb\t0\n",
        "1;0;a;1\n1;0;b;0\n",
        "query-id\tcorpus-id\tscore\n1\ta\t1\n1\tb\t0\n",
    ],
)
def test_judgements_in_any_layout(tmp_path, content):
    (tmp_path / "qrels.txt").write_text(content, "utf-16")
    assert read_qrels(tmp_path / "qrels.txt") == {"1": {"a": 1, "b": 0}}


def test_swapped_or_unrelated_files_are_explained(tmp_path):
    (tmp_path / "qrels.txt").write_text("1 0 a 1\n")
    with pytest.raises(InputError, match=r"qrels\.txt:1: expected 'query Q0 document rank score tag'"):
        evaluate_search(tmp_path / "qrels.txt", tmp_path / "qrels.txt")
    with pytest.raises(InputError, match="no query in common"):
        evaluate_search({"q1": {"a": 1}}, tmp_path / "qrels.txt")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.tsv", '1\tParis, France\n\n2\t"Köln", west\n'),
        ("q.tsv", 'My queries\nQuery\tID\nParis, France\t1\n"Köln", west\t2\n'),
        ("q.csv", '1;Paris, France\n2;"""Köln"", west"\n'),
        ("q.txt", 'Paris, France\n\n"Köln", west\n'),
        ("q.tsv", 'Paris, France\n"Köln", west\n'),
        ("q.jsonl", '{"_id": 1, "text": "Paris, France"}\n{"_id": 2, "text": "\\"Köln\\", west"}\n'),
    ],
)
def test_queries_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8-sig")
    assert read_queries(tmp_path / name) == {"1": "Paris, France", "2": '"Köln", west'}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\ta\n1\tb\n", ":2: the query id '1' is already used"),
        ("1\ta\n2 b c\n", ":2: expected an id"),
        ("\n", "empty"),
    ],
)
def test_bad_queries_name_their_line(tmp_path, content, message):
    (tmp_path / "q.tsv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_queries(tmp_path / "q.tsv")
