"""The pages of one language, cleaned and cut into sentences."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from crosspair.arrays import Flags, Ints, Ragged, bounds_of
from crosspair.errors import InputError
from crosspair.formats.mediawiki import is_dump, read_dump
from crosspair.formats.pages import PAGE_FIELDS
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents, load_corpus
from crosspair.reuse.builder.likeness import fingerprints
from crosspair.text.corpus import Corpus
from crosspair.text.document import Document
from crosspair.text.persian import normalise_persian
from crosspair.text.split import Sentences, split_sentences
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

TELLING_CHARACTERS = 40  # a shorter sentence recurs by chance

# PAN's tools disagree on how long these are, or cannot read them.
_LINE_ENDS = re.compile("\r\n?")
_UNWRITABLE = re.compile("[\x00\ufeff\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class SplitTexts:
    """A corpus with its sentences. The last two arrays run parallel to those."""

    corpus: Corpus
    sentences: Sentences
    prints: Ints
    telling: Flags

    @staticmethod
    def of(corpus: Corpus, workers: Workers) -> "SplitTexts":
        sentences = split_sentences(corpus.texts, corpus.language, workers)
        bounds = sentences.token_bounds(Ragged(corpus.tokens.bounds, corpus.starts))
        prints = fingerprints(Ragged(bounds, corpus.tokens.values), corpus.words)
        # A character of a script without spaces opens two tokens, and says as much as several letters.
        size = np.maximum(sentences.ends - sentences.starts, 2 * np.diff(bounds))
        return SplitTexts(corpus, sentences, prints, (size >= TELLING_CHARACTERS) & (np.diff(bounds) > 0))

    def prints_in(self, texts: Ints) -> Ints:
        return self.prints[np.isin(self.sentences.owners(), texts)]


def load_pages(
    pages: Documents, role: str, options: ReadOptions, language: str | None, min_words: int, workers: Workers
) -> SplitTexts:
    """The pages of at least `min_words`, with the text that the corpus will hold."""
    if isinstance(pages, str | os.PathLike) and is_dump(Path(pages)):
        pages = read_dump(Path(pages), min_words)
    given = load_corpus(pages, role, replace(options, other_fields=PAGE_FIELDS), language, workers)
    words = word_counts(given)
    long = np.flatnonzero(words >= max(min_words, 1)).tolist()
    if not long:
        raise InputError(
            f"None of the {len(given):,} {role} pages has {min_words:,} words; the longest has {words.max():,}. "
            "Lower --min-words."
        )
    report = logger.warning if len(long) * 10 < len(given) else logger.info
    report("%s of %s %s pages have at least %d words.", f"{len(long):,}", f"{len(given):,}", role, min_words)
    fields = given.fields
    documents = (Document(given.ids[at], cleaned(given.texts[at], given.language), fields[at]) for at in long)
    return SplitTexts.of(Corpus.of(documents, given.language, workers, stage=f"Cleaning {role} pages"), workers)


def cleaned(text: str, language: str) -> str:
    text = _UNWRITABLE.sub("", _LINE_ENDS.sub("\n", text)).strip()
    return normalise_persian(text) if language == "fa" else text


def word_counts(corpus: Corpus) -> Ints:
    """In a script without spaces, each character counts as a word."""
    opens = np.ones(len(corpus.starts) + 1, np.bool_)
    opens[1:-1] = corpus.starts[1:] != corpus.starts[:-1]
    opens[corpus.tokens.bounds] = True
    return np.diff(bounds_of(opens[:-1])[corpus.tokens.bounds])


def lengths_of(texts: Sequence[str]) -> Ints:
    return np.fromiter(map(len, texts), np.int64, len(texts))
