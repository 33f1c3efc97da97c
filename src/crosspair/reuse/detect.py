"""The library's face of `crosspair reuse detect`."""

import logging
from collections.abc import Iterator

import numpy as np

from crosspair.cluster import open_workers
from crosspair.errors import InputError, check_share
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents, load_corpus
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Lexicons, Name, Resources
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.reuse.disguise import unmasked
from crosspair.reuse.engine import Engine
from crosspair.reuse.job import judged, prepare
from crosspair.reuse.languages import are_kindred, bridges, by_language
from crosspair.reuse.passages import Match, matches_of, with_long_copies, without_overlaps
from crosspair.reuse.result import Checked, ReuseFindings
from crosspair.reuse.selves import Selves, find_selves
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
            origins = DocumentSources(resources, corpus, sources_lang, workers)
        selves = find_selves(original, origins.ids, origins.texts, suspicious, opened)
        if selves.numbers and len(origins.ids) == len(original) == 1:
            raise InputError(f"The only source is {original.ids[0]} itself. Name the texts that it may draw on.")
        result = _detect(original, suspicious_lang, origins, selves, min_score, workers)
    if result.caveat:
        logger.warning("%s", result.caveat)
    return result


def _detect(
    original: Corpus, language: str | None, origins: Sources, selves: Selves, min_score: float, workers: Workers
) -> ReuseFindings:
    checked = {id_: Checked(text, UNKNOWN, []) for id_, text in zip(original.ids, original.texts, strict=True)}
    matches, with_drafts = [], []
    for corpus in by_language(unmasked(original, language, workers), language, workers):
        ours = Side.build(corpus, workers)
        checked |= {id_: Checked(checked[id_].text, corpus.language, []) for id_ in corpus.ids}
        own_ids = {id_: origins.ids[selves.numbers[id_]] for id_ in corpus.ids if id_ in selves.numbers}
        for theirs, given in _sides(origins, ours, selves.numbers):
            found, unclear = _compare(*prepare(ours, theirs, given, workers, own_ids), origins, min_score)
            matches += found
            if not bridges(given, corpus, theirs.corpus):
                # Between kindred languages spelling finds a passage, but cannot tell it from an account of its facts.
                for id_ in unclear if are_kindred(corpus, theirs.corpus) else corpus.ids:
                    checked[id_].unbridged.append(theirs.corpus.language)
        # A draft may be another's work, so it is shown too, but apart, where it hides no other source.
        if drafts := sorted({selves.numbers[id_] for id_ in corpus.ids if id_ in selves.drafts}):
            for theirs, given in origins.sides(np.array(drafts), ours):
                found, _ = _compare(*prepare(ours, theirs, given, workers, {}), origins, min_score)
                with_drafts += [one for one in found if own_ids.get(one.suspicious.id) == one.source.id]
    kept = without_overlaps(matches, {origins.ids[number] for number in selves.numbers.values()})
    kept += without_overlaps(with_drafts)
    shown = [_as_written(match, checked[match.suspicious.id].text) for match in kept]
    return ReuseFindings(shown, checked, len(origins.ids))


def _compare(engine: Engine, seeds: Lexicon, origins: Sources, min_score: float) -> tuple[list[Match], set[str]]:
    """The passages, and the documents that have none but come close to a source on their subject."""
    findings, on_subject = judged(engine, seeds, origins.resources.encoder)
    found = with_long_copies(matches_of(findings, engine.suspicious, engine.source, min_score), engine, min_score)
    close = {engine.suspicious.corpus.ids[document] for document in on_subject.tolist()}
    return found, close - {match.suspicious.id for match in found}


def _sides(origins: Sources, ours: Side, selves: dict[str, int]) -> Iterator[tuple[Side, Lexicon]]:
    """The sources that are being checked too stand apart, since their words would blur those of the others."""
    is_checked = np.zeros(len(origins.ids), np.bool_)
    is_checked[[selves[id_] for id_ in ours.corpus.ids if id_ in selves]] = True
    if not is_checked.all():
        yield from origins.sides(origins.shortlist(ours, np.flatnonzero(~is_checked)), ours)
    if is_checked.any() and len(ours.corpus) > 1:
        yield from origins.sides(np.flatnonzero(is_checked), ours)


def _as_written(match: Match, text: str) -> Match:
    """With any look-alike letters back in place."""
    here = match.suspicious
    return match._replace(suspicious=here._replace(text=text[here.offset : here.end]))
