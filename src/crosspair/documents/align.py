"""`align_documents`: reads two collections, and pairs their documents by one of the methods."""

import logging

from crosspair.documents import auto
from crosspair.documents.duplicates import Duplicates
from crosspair.documents.result import DocumentPairs, Workings
from crosspair.documents.scope import Limits, Scope, scope_of
from crosspair.errors import InputError
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents, load_corpus
from crosspair.resources import Lexicons, Name, Resources
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)

LIKELY = 0.5


def align_documents(
    source: Documents,
    target: Documents,
    *,
    min_score: float | None = None,
    top: int | None = None,
    group_by: str | None = None,
    date_window: int | None = None,
    date_field: str = "date",
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> DocumentPairs:
    """Pair each source with at most one target, best first, leaving out pairs less likely than `min_score` (0.5).

    With `top`, give each source's best few candidates instead, however unlikely. A string is a path; texts come in lists.
    """
    if top is not None and top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    workers = Workers(threads, progress)
    resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=workers)
    limits = Limits(group_by, date_window, date_field)
    options = ReadOptions(text_field, id_field, encoding, limits.fields())
    sides = (source, "source", options, src_lang), (target, "target", options, tgt_lang)
    corpora = workers.map(lambda side: load_corpus(*side, workers), sides)
    scope = scope_of(*corpora, limits, workers)
    pairs = pair_documents(scope, resources, workers, min_score, top)
    if doubt := pairs.doubt():
        logger.warning(doubt)
    return pairs


def pair_documents(
    scope: Scope, resources: Resources, workers: Workers, min_score: float | None = None, top: int | None = None
) -> DocumentPairs:
    given = resources.lexicon_for(scope.source, scope.target)
    duplicates = Duplicates.of(scope)
    candidates = auto.score_candidates(scope, duplicates, given, resources, top or 1, workers)
    chosen = auto.top(candidates, duplicates, top) if top else auto.one_to_one(candidates, duplicates)
    least = min_score if min_score is not None else 0.0 if top else LIKELY
    return DocumentPairs(
        chosen.keep(chosen.scores >= least).best_first(), Workings(scope, duplicates, candidates, given, workers)
    )
