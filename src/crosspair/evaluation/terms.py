"""Precision, recall and F1 of term pairs."""

from crosspair.evaluation.pairs import PairScores, evaluate_pairs
from crosspair.formats.term_list import Choice
from crosspair.terms.lists import Pairs, key_of, load_pairs


def evaluate_terms(
    result: Pairs,
    gold: Pairs,
    *,
    src_column: str | None = None,
    tgt_column: str | None = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    encoding: str | None = None,
) -> PairScores:
    """Compare found pairs with the right ones, whatever their letter case and spacing. The columns are the gold's."""
    found = load_pairs(
        result, [Choice("source", None, src_lang), Choice("target", None, tgt_lang)], "The result", encoding
    )
    choices = [Choice("source", src_column, src_lang), Choice("target", tgt_column, tgt_lang)]
    expected = load_pairs(gold, choices, "The gold list", encoding)
    return evaluate_pairs(*([tuple(map(key_of, pair)) for pair in pairs] for pairs in (found, expected)))
