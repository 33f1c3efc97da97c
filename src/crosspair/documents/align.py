"""`align_documents`: reads two collections, and pairs their documents by one of the methods."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from crosspair.cluster import open_workers
from crosspair.documents import auto
from crosspair.documents.address_evidence import with_addresses
from crosspair.documents.duplicates import Duplicates
from crosspair.documents.matches import COPY, LIKELY, TRANSLATION
from crosspair.documents.method import METHODS, Method
from crosspair.documents.published.fada import FadaSettings
from crosspair.documents.result import DocumentPairs, Workings
from crosspair.documents.scope import Limits, Scope, scope_of
from crosspair.errors import check_count, check_share, checked_choice
from crosspair.formats.records import LINE, URL, ReadOptions
from crosspair.formats.translator import translate
from crosspair.inputs import Documents, load_both
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Lexicons, Name, Resources, listed
from crosspair.workers import Progress, Workers

if TYPE_CHECKING:
    from crosspair.retrieval.training import Training

logger = logging.getLogger(__name__)


def align_documents(
    source: Documents,
    target: Documents | None = None,
    *,
    min_score: float | None = None,
    top: int | None = None,
    group_by: str | None = None,
    date_window: int | None = None,
    date_field: str = "date",
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    translate_with: str | Sequence[str] | None = None,
    method: str = "auto",
    fada: FadaSettings | None = None,
    train: "Training | None" = None,
    dimensions: int | None = None,
    weighting: str | None = None,
    joint: bool = False,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    line_numbers: bool = False,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> DocumentPairs:
    """Pair each source with at most one target, best first, leaving out pairs less likely than `min_score` (0.5).

    With `top`, or by a published `method`, each source gets its best candidates instead, however poor.
    A string is a path; texts come in lists. Without a `target`, the `source` is split by language.
    `line_numbers` keeps what is needed to write docalign's format.
    """
    method = checked_choice("--method", method, METHODS)
    chosen = Method(method, fada or FadaSettings(), train, dimensions, weighting, joint)
    chosen.check(bool(listed(lexicon)), vectors is not None, encoder is not None, translate_with is not None)
    check_count("--top", top)
    if chosen.name == "auto":
        check_share("--min-score", min_score)
    with open_workers(threads, progress, scheduler) as workers:
        resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=workers)
        limits = Limits(group_by, date_window, date_field)
        options = ReadOptions(text_field, id_field, encoding, (URL, *limits.fields(), *[LINE] * line_numbers))
        sources, targets = load_both(source, target, options, (src_lang, tgt_lang), workers)
        if translate_with is not None:
            sources = sources.rewritten(translate(sources.texts, translate_with), tgt_lang, workers)
        scope = scope_of(sources, targets, limits, workers)

        if chosen.name == "auto":
            pairs = pair_documents(scope, resources, workers, min_score, top, translated=translate_with is not None)
        else:
            found = chosen.published(scope, resources, top or 1, options, workers)
            kept = found if min_score is None else found.keep(found.scores >= min_score)
            pairs = DocumentPairs(kept.best_first(), Workings(scope, None, found, Lexicon.empty(), Workers(threads)))
    if doubt := pairs.doubt():
        logger.warning(doubt)
    return pairs


def pair_documents(
    scope: Scope,
    resources: Resources,
    workers: Workers,
    min_score: float | None = None,
    top: int | None = None,
    *,
    translated: bool = False,
) -> DocumentPairs:
    """The default method. If the sources are machine `translated`, a word-for-word match is no mere copy."""
    given = resources.lexicon_for(scope.source, scope.target)
    duplicates = Duplicates.of(scope, workers)
    candidates = auto.score_candidates(scope, duplicates, given, resources, top or 1, workers)
    candidates = with_addresses(candidates, scope, duplicates)
    if translated:
        candidates = candidates._replace(kinds=np.where(candidates.kinds == COPY, TRANSLATION, candidates.kinds))
    chosen = auto.top(candidates, duplicates, top) if top else auto.one_to_one(candidates, duplicates)
    least = min_score if min_score is not None else 0.0 if top else LIKELY
    workings = Workings(scope, duplicates, candidates, given, Workers(workers.threads))
    return DocumentPairs(chosen.keep(chosen.scores >= least).best_first(), workings)
