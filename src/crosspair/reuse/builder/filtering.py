"""`score_bitext`: the sentence scorer by itself, as a filter for any bitext."""

import logging
import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crosspair.errors import InputError, check_share
from crosspair.formats.bitext import Pair
from crosspair.lexicon.learning import Bitext, Languages, open_bitexts
from crosspair.results import Table
from crosspair.reuse.builder.scorer import SentenceScorer
from crosspair.text.corpus import Corpus
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)

Bitexts = Bitext | Sequence[str | os.PathLike[str]]
"""A bitext, or a list of files."""

_SAMPLE = 2000


class ScoredPair(NamedTuple):
    line: int  # of a file, or the place in a list or TMX file, from 1
    source: str
    target: str
    score: float


def score_bitext(
    bitext: Bitexts,
    *,
    train: Bitexts | None = None,
    min_score: float = 0.0,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Table[ScoredPair]:
    """Score each sentence pair from 0 to 1, in order, and keep those of at least `min_score`.

    The scorer learns from the bitext itself, which must be mostly right, or else from `train` alone.
    """
    check_share("--min-score", min_score)
    workers = Workers(threads, progress)
    given = read_bitexts(bitext, encoding, (src_lang, tgt_lang))
    pairs = [pair for part in given for pair in part]
    known = _languages(given[0])
    aligned = [pair for part in given for pair in facing(part, *known)]
    if train is not None:
        aligned += [
            pair for part in read_bitexts(train, encoding, (src_lang, tgt_lang)) for pair in facing(part, *known)
        ]
    source, target = (Corpus.from_texts(side, workers=workers) for side in zip(*aligned, strict=True))
    trusted = None if train is None else np.arange(len(aligned)) >= len(pairs)
    scores = SentenceScorer(source, target, workers, trusted).scores().tolist()
    rows = [ScoredPair(at + 1, *pair, scores[at]) for at, pair in enumerate(pairs) if any(pair)]
    kept = [row for row in rows if row.score >= min_score]
    report = logger.info if kept else logger.warning
    report("%s of %s pairs score at least %g.", f"{len(kept):,}", f"{len(rows):,}", min_score)
    return Table(ScoredPair, kept)


def read_bitexts(bitexts: Bitexts, encoding: str | None, languages: Languages) -> list[list[Pair]]:
    """The pairs of each bitext. Blank lines and headers are empty pairs."""
    listed = isinstance(bitexts, list | tuple) and bitexts and all(isinstance(b, str | os.PathLike) for b in bitexts)
    parts = []
    for name, pairs in open_bitexts(bitexts if listed else [bitexts], encoding, languages):  # type: ignore[arg-type]
        parts.append(list(pairs))
        if not any(map(all, parts[-1])):
            raise InputError(f"{name} has no pair with text on both sides.")
    return parts


def facing(pairs: list[Pair], source: Corpus, target: Corpus) -> list[Pair]:
    """The pairs, turned round if their words show that they have the two languages in the other order."""

    def lean(side: Corpus) -> float:
        rates = [_rates(side.words, corpus) for corpus in (source, target)]
        return float(np.sum(side.word_counts * np.sign(rates[0] - rates[1])))

    first, second = map(lean, _languages(pairs))
    return [(other, one) for one, other in pairs] if first < second else pairs


def _languages(pairs: list[Pair]) -> list[Corpus]:
    """A sample of each side."""
    filled = list(filter(all, pairs))
    return [Corpus.from_texts(side) for side in zip(*filled[:: 1 + len(filled) // _SAMPLE], strict=True)]


def _rates(words: Sequence[str], corpus: Corpus) -> np.ndarray:
    counts = np.append(corpus.word_counts, 0)[[corpus.vocabulary.get(word, -1) for word in words]]
    return counts / max(len(corpus.tokens.values), 1)
