import pandas as pd
import polars as pl
import pytest

from crosspair import InputError, evaluate_pairs, evaluate_reuse, evaluate_search

GOLD = [("freins", "brakes"), ("chaine", "chain")]
COLUMNS = {"score": [0.9, 0.8], "target_id": ["brakes", "locks"], "source_id": ["freins", "chaine"]}


@pytest.mark.parametrize(
    "result", [pl.DataFrame(COLUMNS), pd.DataFrame(COLUMNS), {"freins": "brakes", "chaine": "locks"}]
)
def test_pairs_come_as_frames_and_mappings(result):
    assert evaluate_pairs(result, GOLD) == (0.5, 0.5, 0.5, 1, 2, 2)


def test_strings_are_not_pairs_of_letters():
    with pytest.raises(InputError, match="Each of `result`"):
        evaluate_pairs(["freins", "brakes"], GOLD)


def test_ids_that_never_match_are_shown(caplog):
    assert evaluate_pairs([("freins.txt", "brakes.txt")], GOLD).f1 == 0
    assert "('freins.txt', 'brakes.txt')" in caplog.text


def test_passages_come_as_frames():
    cases = [("a", 0, 100, "b", 0, 100)]
    assert evaluate_reuse(pl.DataFrame([("a", 0, 50, "b", 0, 50)], orient="row"), cases)[0][1:3] == (1, 0.5)


def test_hits_come_as_frames():
    hits = pd.DataFrame({"query_id": [1, 1], "document_id": ["a", "b"], "score": [2.0, 1.0]})
    assert evaluate_search(hits, {"1": {"b": 1}}).mrr == 0.5
