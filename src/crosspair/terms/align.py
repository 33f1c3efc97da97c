"""Aligns two lists of terms."""

import logging
import os
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.errors import InputError, check_share, checked_choice
from crosspair.formats.term_list import Choice
from crosspair.matching.one_to_one import choose
from crosspair.resources import Lexicons, Name, Resources, listed
from crosspair.results import counted
from crosspair.terms.aker.classifier import Classifier, chosen_classifier
from crosspair.terms.aker.method import align_by_classifier
from crosspair.terms.aker.transliteration import read_rules
from crosspair.terms.engine import align_by_evidence
from crosspair.terms.glossary import LIKELY, Glossary, TermPair
from crosspair.terms.lists import Pairs, Terms, load_pairs, load_terms, numbers_in
from crosspair.text.corpus import Corpus
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)


def align_terms(
    source: Terms,
    target: Terms,
    *,
    method: str = "auto",
    candidates: Pairs | None = None,
    many: bool = False,
    min_score: float = LIKELY,
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    preset: str | None = None,
    favour: str | None = None,
    classifier: Name | Classifier | None = None,
    rules: Name | None = None,
    src_column: str | None = None,
    tgt_column: str | None = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Glossary[TermPair]:
    """Pair each term with at most one equivalent, best first. With `many` or `candidates`, each pair is judged alone.

    `preset`, `favour`, `classifier` and `rules` belong to the method "aker", which needs a lexicon.
    """
    method = checked_choice("--method", method, ("auto", "aker"))
    check_share("--min-score", min_score)
    _check_settings(method, listed(lexicon), vectors or encoder, preset or favour or classifier or rules)
    model = chosen_classifier(preset, favour, classifier) if method == "aker" else None
    extra_rules = read_rules(Path(rules)) if rules else {}
    workers = Workers(threads, progress)
    resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=workers)
    choices = Choice("source", src_column, src_lang), Choice("target", tgt_column, tgt_lang)
    lists = load_terms(source, choices[0], encoding), load_terms(target, choices[1], encoding)
    asked = None if candidates is None else _candidates(candidates, lists, encoding)
    words = resources.dictionary_for(*lists)
    pairs = asked[1] if asked else None
    if model:
        sources, targets, scores = align_by_classifier(*lists, words, model, extra_rules, pairs, min_score, workers)
    else:
        sources, targets, scores = align_by_evidence(*lists, words, resources, workers, pairs, many)
    order = np.argsort(-scores, kind="stable") if asked or many else choose(sources, targets, scores)
    kept = order[scores[order] >= min_score].tolist()
    named = [asked[0][at] if asked else (lists[0].texts[sources[at]], lists[1].texts[targets[at]]) for at in kept]
    if not kept:
        _explain_nothing(scores, min_score)
    logger.info(
        f"Found {counted(len(kept), 'pair')} among {len(lists[0]):,} source and {len(lists[1]):,} target terms."
    )
    rows = [
        TermPair(pair[0], pair[1], round(score, 6)) for pair, score in zip(named, scores[kept].tolist(), strict=True)
    ]
    languages = src_lang or lists[0].language, tgt_lang or lists[1].language
    return Glossary(TermPair, rows, languages)


def _check_settings(method: str, lexicon: object, for_auto: object, for_aker: object) -> None:
    if method == "auto" and for_aker:
        raise InputError("--preset, --favour, --classifier and --rules need --method aker.")
    if method == "aker" and for_auto:
        raise InputError(
            "--method aker uses neither --vectors nor --encoder. Leave them out, or use the default method."
        )
    if method == "aker" and not lexicon:
        raise InputError("--method aker needs a dictionary or a bitext. Give one with --lexicon.")


def _candidates(
    given: Pairs, lists: tuple[Corpus, Corpus], encoding: str | None
) -> tuple[list[tuple[str, str]], tuple[Ints, Ints]]:
    """The pairs as they are written, and where their terms stand in the lists."""
    name = os.fspath(given) if isinstance(given, str | os.PathLike) else "The candidates"
    choices = [Choice(role, None, corpus.language) for role, corpus in zip(("source", "target"), lists, strict=True)]
    pairs = load_pairs(given, choices, name, encoding)
    if not pairs:
        raise InputError(f"{name}: has no pairs.")
    numbers = []
    for terms, corpus, choice in zip(zip(*pairs, strict=True), lists, choices, strict=True):
        numbers.append(found := numbers_in(corpus, terms))
        if len(missing := np.flatnonzero(found < 0)):
            raise InputError(
                f"{name}: {terms[missing[0]]!r} is not in the {choice.role} list, as with {len(missing):,} of "
                f"{len(pairs):,} pairs. Add the terms there, or head the columns 'source' and 'target'."
            )
    return pairs, (numbers[0], numbers[1])


def _explain_nothing(scores: Floats, min_score: float) -> None:
    best = f" (the best has {scores.max():.2f})" if len(scores) else ""
    logger.warning(
        "No pair reaches a score of %s%s. Give more word evidence, such as --lexicon, or lower --min-score.",
        min_score,
        best,
    )
