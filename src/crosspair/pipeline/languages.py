"""Keeps a translation memory's language tags true."""

import logging

import numpy as np

from crosspair.arrays import Flags, Ints, runs_of
from crosspair.errors import InputError
from crosspair.text.corpus import BLOCK_CHARACTERS, Corpus
from crosspair.text.language import UNKNOWN, identify_language

logger = logging.getLogger(__name__)

_SAMPLED_DOCUMENTS, _COMMON_WORDS = 60, 50
_CHARACTERS = range(200, 1800)  # fewer are too few to tell a language by


def check_languages(source: Corpus, target: Corpus, given: bool) -> None:
    if source.language == target.language != UNKNOWN:
        logger.warning("Both sides are in one language (%s), so the memory holds no translations.", source.language)
    elif given and [identify_language(side.texts) for side in (target, source)] == [source.language, target.language]:
        raise InputError(
            f"The source is in {target.language} and the target in {source.language}. Swap --src-lang and --tgt-lang."
        )


def in_a_third_language(corpus: Corpus, documents: Ints, other_language: str) -> Flags:
    """Identifying every document is slow, so only those that lack their side's commonest words are identified."""

    def language_of(document: int) -> str:
        text = corpus.texts[document][: _CHARACTERS.stop]
        return identify_language([text]) if len(text) >= _CHARACTERS.start else UNKNOWN

    sample = np.arange(0, len(documents), max(1, len(documents) // _SAMPLED_DOCUMENTS))
    native = sample[[language_of(document) == corpus.language for document in documents[sample].tolist()]]
    foreign = np.zeros(len(documents), np.bool_)
    if len(native):
        counts = np.bincount(corpus.tokens.take(documents[native]).values, minlength=len(corpus.words))
        common = np.zeros(len(counts), np.bool_)
        common[np.argsort(-counts, kind="stable")[:_COMMON_WORDS]] = True
        parts = (corpus.tokens.take(documents[part]) for part in runs_of(corpus.sizes[documents], BLOCK_CHARACTERS))
        shares = np.concatenate([one.keep(common[one.values]).lengths / np.maximum(one.lengths, 1) for one in parts])
        for at in np.flatnonzero(shares < np.median(shares[native]) / 3).tolist():
            foreign[at] = language_of(documents[at]) not in (corpus.language, other_language, UNKNOWN)
    return foreign
