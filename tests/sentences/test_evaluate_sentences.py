import pytest

from crosspair.errors import InputError
from crosspair.evaluation.sentences import evaluate_sentences
from crosspair.formats.links import Link

GOLD = [([0], [0]), ([1, 2], [1]), ([], [2]), ([3], [3])]


def test_known_scores():
    found = [([0], [0]), ([1], [1]), ([2], []), ([], [2]), ([3], []), ([], [3]), ([], [])]
    scores = {measure: figures for measure, *figures in evaluate_sentences(found, GOLD)}
    assert scores["strict"] == pytest.approx([2 / 6, 1 / 3, 1 / 3])
    assert scores["lax"] == pytest.approx([3 / 6, 2 / 3, 4 / 7])
    assert scores["two_sided"] == pytest.approx([1 / 2, 1 / 3, 2 / 5])


def test_links_count_within_their_own_document_pair():
    gold = [Link((0,), (0,), 1, ("a", "b")), Link((0,), (1,), 1, ("c", "d"))]
    assert evaluate_sentences([link._replace(target=(0,)) for link in gold], gold)[0].f1 == 0.5
    with pytest.raises(InputError, match="no document pair in common"):
        evaluate_sentences(gold, GOLD)


def test_nothing_found_scores_zero_and_nothing_wanted_is_an_error():
    assert [row.f1 for row in evaluate_sentences([], GOLD)] == [0, 0, 0]
    with pytest.raises(InputError, match="no links with two sides"):
        evaluate_sentences(GOLD, [([], [0])])
