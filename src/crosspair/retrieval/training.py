"""Learns the spaces of VSM, GVSM, LSI and ADE from training text in one language or two."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from crosspair.arrays import Ragged, Sparse
from crosspair.errors import InputError, check_count, checked_choice
from crosspair.formats.bitext import group_bitexts, read_bitext
from crosspair.formats.files import format_of
from crosspair.formats.index_folder import sparse_arrays
from crosspair.formats.records import ReadOptions
from crosspair.inputs import DataFrame, frame_rows, load_corpus
from crosspair.retrieval.function_words import FUNCTION_WORDS
from crosspair.retrieval.latent import Space, inverse_frequencies, weighted
from crosspair.retrieval.svd import Svd, leading_svd
from crosspair.retrieval.terms import Stem, term_counts, terms_of
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN
from crosspair.text.strings import packed
from crosspair.text.tokenise import number_words
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

METHODS = ("vsm", "gvsm", "lsi", "ade")
WEIGHTINGS = ("tfidf", "ntc", "okapi")
DIMENSIONS = 300
MOST_PAIRS_AT_FULL_RANK = 5000
MOST_VECTOR_ENTRIES = 400_000_000  # dimensions × training texts; finding them takes some 30 bytes each

Training = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | DataFrame | Iterable[Sequence[str]]
"""Bitext: a file, a list of files, a data frame of two columns, or pairs of texts. Or documents: JSONL or a folder."""

_OTHER_LANGUAGE_COVERAGE = 0.5


@dataclass(frozen=True, slots=True)
class LatentMethod:
    """A member of the family, with its settings checked. `joint` is Landauer and Littman's LSI, with one SVD."""

    name: str
    dimensions: int | None = None  # None is `DIMENSIONS`, or the rank if that is lower
    weighting: str = "tfidf"
    joint: bool = False

    def __post_init__(self) -> None:
        checked_choice("--method", self.name, METHODS)
        object.__setattr__(self, "weighting", checked_choice("--weighting", self.weighting, WEIGHTINGS))
        if self.dimensions is not None and self.name not in ("lsi", "ade"):
            raise InputError(f"--dimensions is for lsi and ade; {self.name} uses every dimension.")
        check_count("--dimensions", self.dimensions)
        if self.joint and self.name != "lsi":
            raise InputError("--joint is for --method lsi.")


class Texts(NamedTuple):
    """As much of a `Corpus` as training needs."""

    words: list[str]
    tokens: Ragged
    language: str


def read_training(train: Training, options: ReadOptions | None, workers: Workers) -> list[Corpus]:
    """One corpus of documents, or the two sides of a bitext."""
    options = options or ReadOptions()
    items: list[Any]
    if isinstance(train, DataFrame):
        items = [list(row.values()) for row in frame_rows(train)]
    else:
        items = [train] if isinstance(train, str | os.PathLike) else list(train)
    if all(isinstance(item, str | os.PathLike) for item in items):
        paths = list(map(Path, items))
        if len(paths) == 1 and (os.path.isdir(paths[0]) or format_of(paths[0]) == ".jsonl"):  # noqa: PTH112
            return [load_corpus(paths[0], "training", options, workers=workers)]
        groups = group_bitexts(paths, options.encoding)
        items = [pair for files in groups for pair in read_bitext(files, options.encoding)]
    if not all(map(_is_pair, items)):
        raise InputError("Training text must be files, pairs of texts, or a data frame of two columns of text.")
    pairs = [pair for pair in items if all(pair)]
    sides = [Corpus.from_texts((pair[side] for pair in pairs), workers=workers) for side in (0, 1)]
    if not all(side.words for side in sides):
        raise InputError("The training bitext has no pair with words on both sides.")
    return sides


def facing(training: Sequence[Corpus], documents: Corpus) -> list[Corpus]:
    """The training text with the documents' language first."""
    ordered = sorted(training, key=lambda side: -shared_words(side, documents))
    check_language(ordered[0], documents, training)
    return ordered


def shared_words(side: Corpus, documents: Corpus) -> float:
    """How alike two texts' word frequencies are, from 0 to 1."""
    counts = np.append(side.word_counts, 0)[[side.vocabulary.get(word, -1) for word in documents.words]]
    return float(np.sqrt(counts / len(side.tokens.values) * documents.word_counts / len(documents.tokens.values)).sum())


def check_language(side: Corpus, documents: Corpus, training: Sequence[Corpus]) -> None:
    known = np.array([word in side.vocabulary for word in documents.words])
    coverage = documents.word_counts[known].sum() / len(documents.tokens.values)
    if coverage < _OTHER_LANGUAGE_COVERAGE and len({side.language, documents.language} - {UNKNOWN}) == 2:
        raise InputError(
            f"The training text is in {' and '.join(one.language for one in training)}, but documents are in "
            f"{documents.language}, and it holds {coverage:.0%} of their words. Give --train text in their language."
        )


def train_spaces(training: Sequence[Corpus | Texts], method: LatentMethod, stem: Stem, workers: Workers) -> list[Space]:
    """A space for each corpus. Two corpora hold the same texts in two languages."""
    size, across = training[0].tokens.rows, len(training) > 1
    if method.joint and not across:
        raise InputError("--joint needs a bitext. Give one with --train.")
    if method.name == "vsm" and across and size > MOST_PAIRS_AT_FULL_RANK:
        raise InputError(
            f"Across languages, vsm needs every dimension of its {size:,} training pairs, and can take "
            f"{MOST_PAIRS_AT_FULL_RANK:,}. Use --method ade, which approximates it, or give fewer pairs."
        )
    described = [_describe(corpus, method.weighting, stem) for corpus in training]
    matrices = [matrix for _, matrix in described]
    if method.name == "gvsm" or (method.name == "vsm" and not across):
        svds = [Svd(np.empty(0, np.float32), np.empty((size, 0), np.float32))] * len(training)
    elif method.joint:
        svds = _decomposed([csr_array(hstack(matrices))], method, workers) * 2
    else:
        svds = _decomposed(matrices, method, workers)
    spaces = []
    for corpus, (arrays, _), svd in zip(training, described, svds, strict=True):
        rests = {"vsm": 0.0 if across else None, "gvsm": 1.0, "lsi": 0.0}
        rest = 1 / float(svd.values[-1]) if method.name == "ade" else rests[method.name]
        settings = {"language": corpus.language, "weighting": method.weighting, "rest": rest}
        spaces.append(Space(arrays | svd._asdict(), settings, stem))
    return spaces


def _is_pair(item: object) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2 and all(isinstance(text, str | None) for text in item)


def _describe(corpus: Corpus | Texts, weighting: str, stem: Stem) -> tuple[dict[str, Any], csr_array]:
    """The arrays of a space that need no SVD, and its texts × terms matrix."""
    terms: dict[str, int] = {}
    term_of_word = number_words(terms_of(corpus.words, corpus.language, stem), terms)
    counts = term_counts(corpus.tokens, term_of_word, len(terms))
    frequencies = np.bincount(counts.indices, minlength=len(terms))
    idf = inverse_frequencies(frequencies, corpus.tokens.rows, weighting)
    stopped = FUNCTION_WORDS.get(corpus.language, frozenset())
    idf[term_of_word[[word in stopped for word in corpus.words]]] = 0
    if not idf.any():
        raise InputError("No word tells the training texts apart, so none has any weight. Give more texts.")
    matrix = weighted(counts, idf, weighting, corpus.tokens.lengths, float(corpus.tokens.lengths.mean()))
    matrix.eliminate_zeros()
    names = packed("terms", list(terms), searchable=True)
    return {**names, "idf": idf, **sparse_arrays("texts", Sparse.of(matrix))}, matrix


def _decomposed(matrices: Sequence[csr_array], method: LatentMethod, workers: Workers) -> list[Svd]:
    size = matrices[0].shape[0]
    wanted = size if method.name == "vsm" else method.dimensions or DIMENSIONS
    ceiling = min(min(matrix.shape) for matrix in matrices)
    _check_rank(method, ceiling, "at most ")
    if min(wanted, ceiling) * size > MOST_VECTOR_ENTRIES:
        raise InputError(
            f"{wanted:,} dimensions of {size:,} training texts are too many to find. "
            f"Give --dimensions {MOST_VECTOR_ENTRIES // size} or fewer, or a sample of the texts as --train."
        )
    svds = [leading_svd(matrix, wanted, workers) for matrix in matrices]
    rank = min(len(svd.values) for svd in svds)
    _check_rank(method, rank, "")
    if method.name != "vsm" and rank < wanted:
        logger.info("Using %s dimensions, which is the rank of the training text.", rank)
    return svds


def _check_rank(method: LatentMethod, rank: int, qualifier: str) -> None:
    if (method.dimensions or 0) > rank:
        raise InputError(
            f"--dimensions {method.dimensions} is above the rank of the training text, which is {qualifier}{rank}. "
            "Ask for fewer dimensions, or train on more text."
        )
