"""`align_sentences`: from whatever a caller has to aligned sentences."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from crosspair.arrays import Ints
from crosspair.errors import InputError, check_share
from crosspair.formats.records import ReadOptions
from crosspair.formats.skips import Skips
from crosspair.formats.table_output import one_line
from crosspair.inputs import DataFrame, Documents, load_corpus
from crosspair.resources import Lexicons, Name, Resources
from crosspair.sentences.engine import MIN_SCORE, align_paired_documents
from crosspair.sentences.pairs import Pairs, load_id_pairs
from crosspair.sentences.result import SentenceAlignment
from crosspair.text.corpus import Corpus
from crosspair.text.document import Skipped
from crosspair.workers import Progress, Workers


def align_sentences(
    source: Documents,
    target: Documents,
    *,
    pairs: Pairs | None = None,
    presplit: bool = False,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    min_score: float = MIN_SCORE,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> SentenceAlignment:
    """Align the sentences of two texts, or of the `pairs` of documents in two collections.

    A string is a path. Without `pairs`, a list or column of strings is the lines of one text. With `presplit`,
    each line is one sentence. Pairs that score below `min_score` are given as text without a partner.
    """
    check_share("--min-score", min_score)
    workers = Workers(threads, progress)
    id_pairs = None if pairs is None else load_id_pairs(pairs, "pairs", encoding)
    if id_pairs == []:
        raise InputError(f"{pairs if isinstance(pairs, str | os.PathLike) else '`pairs`'} lists no document pairs.")
    resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=workers)
    options = ReadOptions(text_field, id_field, encoding)

    def load(side: tuple[Documents, str, str | None]) -> Corpus:
        documents, role, language = side
        documents = _as_one_text(documents, role, presplit) if pairs is None else documents
        return load_corpus(documents, role, options, language, workers)

    sources, targets = workers.map(load, [(source, "source", src_lang), (target, "target", tgt_lang)])
    documents = _only_documents(sources, targets) if id_pairs is None else _locate(id_pairs, sources, targets)
    return align_paired_documents(
        sources,
        targets,
        *documents,
        resources,
        workers=workers,
        presplit=presplit,
        min_score=min_score,
        language_tags=(src_lang, tgt_lang),
    )


def _as_one_text(documents: Any, role: str, presplit: bool) -> Documents:
    if isinstance(documents, str | os.PathLike | Corpus | DataFrame | Mapping):
        return documents
    lines = ["" if line is None else line for line in documents]
    if not all(isinstance(line, str) for line in lines):
        return lines
    # A break inside a given sentence must not shift the numbers of those after it.
    return {role: "".join((line.replace("\n", " ") if presplit else line) + "\n" for line in lines)}


def _only_documents(source: Corpus, target: Corpus) -> tuple[Ints, Ints]:
    if len(source) > 1 or len(target) > 1:
        raise InputError(
            f"These are collections, of {len(source):,} and {len(target):,} documents. Say which belong together "
            "with --pairs (`crosspair docs` finds them), or let `crosspair align` do both steps."
        )
    return np.zeros(1, np.int64), np.zeros(1, np.int64)


def _numbers(corpus: Corpus) -> dict[str, int]:
    """Each document by its id, and by what becomes of that id in a TSV file."""
    exact = corpus.numbers_by_id()
    return {one_line(id_).strip(): number for id_, number in exact.items()} | exact


def _locate(pairs: list[tuple[str, str]], source: Corpus, target: Corpus) -> tuple[Ints, Ints]:
    sources, targets = map(_numbers, (source, target))
    places = np.array([(sources.get(first, -1), targets.get(second, -1)) for first, second in pairs])
    known = (places >= 0).all(1)

    def absence(pair: int) -> str:
        which = int(places[pair].argmin())
        return f"no {('source', 'target')[which]} document has the id {pairs[pair][which]!r}"

    if not known.all():
        example = absence(int(known.argmin()))
        if sum(second in sources and first in targets for first, second in pairs) > known.sum():
            raise InputError(f"The pairs seem to name the target first: {example}. Swap the two collections.")
        if not known.any():
            raise InputError(f"None of the pairs is in these collections: {example}. Check --pairs and --id-field.")
        skips = Skips("The list of pairs", "pairs")
        for pair in np.flatnonzero(~known).tolist():
            skips.add(Skipped(f"the pair {pairs[pair]}", absence(pair)))
        skips.settle(len(pairs))  # a few documents may be taken from a long list
    return places[known, 0], places[known, 1]
