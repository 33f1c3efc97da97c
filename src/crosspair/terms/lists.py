"""Turns whatever a caller has (a path, a list, a data frame or one of its columns) into distinct terms."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from crosspair.arrays import Ints
from crosspair.errors import InputError
from crosspair.formats.term_list import Choice, columns_of, read_glossary, read_terms
from crosspair.inputs import DataFrame, frame_rows
from crosspair.text.corpus import Corpus
from crosspair.text.normalise import normalise

logger = logging.getLogger(__name__)

LONGEST_TERM = 500  # characters

Terms = str | os.PathLike[str] | DataFrame | Iterable[str | None]
"""A text, CSV, TSV, XLSX or TBX file; a data frame; or a list or column of terms."""
Pairs = str | os.PathLike[str] | DataFrame | Iterable[Sequence[object]]
"""A table or termbase, a data frame, or rows that start with a source term and a target term."""


def key_of(term: str) -> str:
    """Terms that differ only in letter case or spacing are one term."""
    return " ".join(normalise(term).split())


def load_terms(given: Terms, choice: Choice, encoding: str | None = None) -> Corpus:
    name = f"The {choice.role} list"
    if isinstance(given, str | os.PathLike):
        name, terms = os.fspath(given), read_terms(Path(given), choice, encoding)
    elif isinstance(given, DataFrame):
        terms = columns_of(_cells(given), [choice], name, headed=True)[0]
    else:
        terms = list(map(_as_text, given))
    return term_corpus(terms, choice.language, name)


def term_corpus(terms: Iterable[str], language: str | None, name: str) -> Corpus:
    """Each term once, as it is first written."""
    distinct: dict[str, str] = {}
    for term in filter(None, map(str.strip, terms)):
        if len(term) > LONGEST_TERM:
            raise InputError(
                f"{name}: {term[:40]!r}... has {len(term):,} characters, and a term at most {LONGEST_TERM}. "
                "For running text, use 'crosspair terms extract'."
            )
        distinct.setdefault(key_of(term), term)
    corpus = Corpus.from_texts(distinct.values(), language)
    if not corpus.words:
        raise InputError(f"{name}: has no terms.")
    if len(wordless := np.flatnonzero(corpus.tokens.lengths == 0)):
        logger.warning(
            "%s: left out %s without a letter or digit, such as %r.", name, len(wordless), corpus.texts[wordless[0]]
        )
        return Corpus.from_texts((corpus.texts[at] for at in np.flatnonzero(corpus.tokens.lengths).tolist()), language)
    return corpus


def load_pairs(
    given: Pairs, choices: Sequence[Choice], name: str, encoding: str | None = None
) -> list[tuple[str, str]]:
    """Distinct pairs. Rows that lack a term are left out."""
    pairs: Iterable[Sequence[object]]
    if isinstance(given, str | os.PathLike):
        pairs = read_glossary(Path(given), choices, encoding)
    elif isinstance(given, DataFrame):
        pairs = zip(*columns_of(_cells(given), choices, name, headed=True), strict=True)
    else:
        pairs = list(given.items() if isinstance(given, Mapping) else given)
        if any(isinstance(pair, str) or len(pair) < 2 for pair in pairs):
            raise InputError(f"{name}: each item must be a source term and a target term.")
    texts = ((_as_text(pair[0]), _as_text(pair[1])) for pair in pairs)
    return list(dict.fromkeys(filter(all, texts)))


def numbers_in(corpus: Corpus, terms: Sequence[str]) -> Ints:
    """Where each term stands in a list, or -1."""
    by_key = {key_of(term): number for number, term in enumerate(corpus.texts)}
    numbers = {term: by_key.get(key_of(term), -1) for term in set(terms)}
    return np.array([numbers[term] for term in terms], np.int32)


def _cells(frame: Any) -> list[list[str]]:
    return [list(map(str, frame.columns)), *(list(map(_as_text, row.values())) for row in frame_rows(frame))]


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    missing = value is None or str(value) in {"nan", "<NA>"}  # as pandas marks an empty cell
    return "" if missing else str(value)
