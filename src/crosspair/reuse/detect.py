"""The library's face of `crosspair reuse detect`."""

import logging
import os
from pathlib import Path

import numpy as np

from crosspair.cluster import open_workers
from crosspair.errors import InputError, check_share
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents, load_corpus
from crosspair.resources import Lexicons, Name, Resources
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.reuse.disguise import unmasked
from crosspair.reuse.doubts import settle_doubts
from crosspair.reuse.job import prepare
from crosspair.reuse.languages import bridges, by_language
from crosspair.reuse.passages import Match, matches_of, without_overlaps
from crosspair.reuse.result import Checked, ReuseFindings
from crosspair.reuse.side import Side
from crosspair.reuse.sources import DocumentSources, OpenIndex, Sources, index_or_documents
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)


def detect_reuse(
    suspicious: Documents,
    sources: Documents | OpenIndex,
    *,
    suspicious_lang: str | None = None,
    sources_lang: str | None = None,
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    min_score: float = 0.5,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> ReuseFindings:
    """Find the passages of suspicious documents that are translated or copied from sources.

    The sources are documents in one language or several, or a saved index. Where the evidence is too thin to judge,
    the result's `caveat` says so, and a warning is logged.
    """
    check_share("--min-score", min_score)
    options = ReadOptions(text_field, id_field, encoding)
    with open_workers(threads, progress, scheduler) as workers:
        resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=workers)
        if isinstance(index_or_documents(suspicious), SavedIndex):
            raise InputError(f"{suspicious} is an index. Name the documents to check first, and the index second.")
        original = load_corpus(suspicious, "suspicious", options, suspicious_lang, workers)
        origins: Sources
        if isinstance(opened := index_or_documents(sources), SavedIndex):
            from crosspair.reuse.shortlist import IndexedSources
            from crosspair.search.word_search import Evidence

            origins = IndexedSources(opened, Evidence(lexicon, vectors, encoder, encoding), sources_lang, workers)
        else:
            corpus = load_corpus(opened, "source", options, sources_lang, workers)
            corpus = _without_own_files(corpus, suspicious, opened, workers)
            origins = DocumentSources(resources, corpus, sources_lang, workers)
        result = _detect(original, suspicious_lang, origins, min_score, workers)
    if result.caveat:
        logger.warning("%s", result.caveat)
    return result


def _without_own_files(corpus: Corpus, suspicious: object, sources: object, workers: Workers) -> Corpus:
    """A document among its own sources would match itself, and that would hide where it really comes from."""
    if not (isinstance(suspicious, str | os.PathLike) and isinstance(sources, str | os.PathLike)):
        return corpus
    checked, folder = Path(suspicious).resolve(), Path(sources).resolve()
    if folder.is_relative_to(checked):
        raise InputError(
            f"The sources are among the documents to check, {suspicious}, so each would match itself. "
            "Name one document at a time, or keep the sources in another folder."
        )
    if not checked.is_relative_to(folder):
        return corpus
    name = checked.relative_to(folder)
    others = [at for at, id_ in enumerate(corpus.ids) if not Path(id_).is_relative_to(name)]
    if not others:
        raise InputError(f"{sources} holds no sources but {suspicious} itself.")
    logger.info("Left %s out of its own sources.", suspicious)
    return corpus.reordered(np.array(others), workers)


def _detect(
    original: Corpus, language: str | None, origins: Sources, min_score: float, workers: Workers
) -> ReuseFindings:
    checked = {id_: Checked(text, UNKNOWN, []) for id_, text in zip(original.ids, original.texts, strict=True)}
    matches = []
    for corpus in by_language(unmasked(original, language, workers), language, workers):
        ours, unbridged = Side.build(corpus, workers), []
        for theirs, given in origins.sides_for(ours):
            engine, seeds = prepare(ours, theirs, given, workers)
            findings = engine.find(seeds)
            if origins.resources.encoder is not None:
                findings = settle_doubts(engine, findings, origins.resources.encoder)
            matches += matches_of(findings, ours, theirs, min_score)
            if not bridges(given, corpus, theirs.corpus):
                unbridged.append(theirs.corpus.language)
        checked |= {id_: Checked(checked[id_].text, corpus.language, unbridged) for id_ in corpus.ids}
    shown = [_as_written(match, checked[match.suspicious.id].text) for match in without_overlaps(matches)]
    return ReuseFindings(shown, checked, origins.count)


def _as_written(match: Match, text: str) -> Match:
    """With any look-alike letters back in place."""
    here = match.suspicious
    return match._replace(suspicious=here._replace(text=text[here.offset : here.end]))
