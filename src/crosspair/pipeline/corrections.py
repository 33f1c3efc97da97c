"""Aligning again a stretch of text that a reviewer has marked out."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Resources
from crosspair.sentences.engine import align_paired_documents
from crosspair.text.corpus import Corpus
from crosspair.text.split import split_sentences
from crosspair.text.tokenise import tokenise
from crosspair.workers import Workers

if TYPE_CHECKING:
    import polars as pl

_FIRM = 0.05  # the product of a word pair's two probabilities
_SAMPLED = 20_000  # sentence pairs
_FULL_WIDTH = (("\u3000", "\u9fff"), ("\uff00", "\uffef"))


def joined(pieces: Iterable[str]) -> str:
    """One text, with a space between the pieces except where Chinese or Japanese would have none."""
    text = ""
    for piece in filter(None, pieces):
        spaced = text and not any(first <= text[-1] <= last for first, last in _FULL_WIDTH)
        text += " " + piece if spaced else piece
    return text


def sentences_in(texts: Sequence[str], language: str) -> list[str]:
    found = split_sentences(texts, language, Workers(1))
    places = zip(found.owners().tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
    return [" ".join(texts[owner][start:end].split()) for owner, start, end in places]


def well_founded(lexicon: "pl.DataFrame", sentences: "pl.DataFrame") -> "pl.DataFrame":
    """The firm entries of a lexicon whose words recur in the sentence pairs that taught it.

    A word that was seen once is learned from whatever stands opposite, so it would vouch for a wrong pair too.
    """
    sample = sentences.gather_every(1 + len(sentences) // _SAMPLED)
    firm = lexicon.filter(lexicon[:, 2] * lexicon[:, 3] >= _FIRM)
    for side in ("source", "target"):
        tokens = tokenise(sample[side].unique().to_list())
        counts = np.bincount(tokens.numbers.values, minlength=len(tokens.words))
        firm = firm.filter(firm[side].is_in(list(compress(tokens.words, counts > 1))))
    return firm


def realign(
    source: Sequence[str], target: Sequence[str], languages: Sequence[str], lexicon: Lexicon
) -> list[tuple[str, str, float]]:
    """Pair the sentences of two runs of text afresh. All the text comes back, in order, with a partner or without."""
    sides = [sentences_in(texts, language) for texts, language in zip((source, target), languages, strict=True)]
    workers, only = Workers(1), np.zeros(1, np.int64)
    first, second = (
        Corpus.from_texts(["\n".join(side)], language, workers) for side, language in zip(sides, languages, strict=True)
    )
    found = align_paired_documents(first, second, only, only, Resources(), lexicon, workers, presplit=True)
    pairs = (
        (joined(sides[0][at] for at in link.source), joined(sides[1][at] for at in link.target), round(link.score, 4))
        for link in found.links()
    )
    return [pair for pair in pairs if pair[0] or pair[1]]
