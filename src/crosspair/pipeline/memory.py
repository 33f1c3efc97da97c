"""Which sentence pairs belong in a translation memory."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, bounds_of
from crosspair.documents.copying import Copying
from crosspair.sentences.result import SentencePair
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

_COPIED_SHARE = 0.9  # of the words on both sides; a list of names in a translated sentence stays below it


class Memory(NamedTuple):
    units: list[SentencePair]
    repeats: int
    untranslated: int


def build_memory(sentences: Iterable[SentencePair], workers: Workers) -> Memory:
    """Each distinct pair once, where it first stands and with its best score, unless one side copies the other."""
    best: dict[tuple[str, str], SentencePair] = {}
    total = 0
    for pair in sentences:
        if pair.source and pair.target:
            total += 1
            texts = " ".join(pair.source.split()), " ".join(pair.target.split())
            if texts not in best or pair.score > best[texts].score:
                best[texts] = pair
    source, target = as_corpora(list(best.values()), (None, None), workers)
    copied = _mostly_copied(source, target) & _mostly_copied(target, source)
    units = [pair for pair, copy in zip(best.values(), copied.tolist(), strict=True) if not copy]
    return Memory(units, total - len(best), len(best) - len(units))


def as_corpora(
    pairs: list[SentencePair], languages: tuple[str | None, str | None], workers: Workers
) -> tuple[Corpus, Corpus]:
    source, target = workers.map(
        lambda side: Corpus.from_texts((pair[:2][side] for pair in pairs), languages[side], workers), (0, 1)
    )
    return source, target


def _mostly_copied(side: Corpus, other: Corpus) -> Flags:
    """Numbers do not count, so a row of nothing else is a copy."""
    worded = np.array([not word.isdigit() for word in side.words], np.bool_)[side.tokens.values]
    copied = Copying(side, other).copied(side.tokens, other.tokens) & worded
    copies, words = (np.diff(bounds_of(flags)[side.tokens.bounds]) for flags in (copied, worded))
    return copies >= _COPIED_SHARE * words
