"""MAP, MRR, nDCG and recall of a ranking, as trec_eval defines them."""

import logging
import os
from collections.abc import Iterable, Mapping
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from crosspair.errors import InputError
from crosspair.formats.trec import ByQuery, read_qrels, read_run, trec_id
from crosspair.inputs import DataFrame, frame_rows

if TYPE_CHECKING:
    from crosspair.search.result import SearchResult

logger = logging.getLogger(__name__)

Values = str | os.PathLike[str] | Mapping[str, Mapping[str, float]]
"""A file, or a score or grade for each document of each query."""


class SearchScores(NamedTuple):
    """Means over the judged queries. Numbers in names are cut-offs."""

    map: float
    mrr: float
    mrr10: float
    ndcg: float
    ndcg10: float
    recall: float
    recall10: float
    queries: int


def evaluate_search(
    result: "Values | SearchResult | DataFrame", gold: Values, *, encoding: str | None = None
) -> SearchScores:
    """Hits count in order of score, with ties by id from the highest. A judged query without hits scores 0."""
    if isinstance(result, str | os.PathLike):
        run = read_run(Path(result), encoding)
    elif isinstance(result, Mapping):
        run = _with_trec_ids(result)
    else:
        run = {}
        for query, document, score in _hits(result):
            run.setdefault(trec_id(str(query)), {})[trec_id(str(document))] = score
    grades = read_qrels(Path(gold), encoding) if isinstance(gold, str | os.PathLike) else _with_trec_ids(gold)
    if not grades:
        raise InputError("The judgements are empty.")
    if run and not run.keys() & grades.keys():
        raise InputError(
            f"The run and the judgements have no query in common: one has ids such as {next(iter(run))!r}, "
            f"the other such as {next(iter(grades))!r}."
        )
    if missing := len(grades.keys() - run.keys()):
        logger.warning("%s of the %s judged queries have no hits, and score 0.", f"{missing:,}", f"{len(grades):,}")
    means = np.mean([_measures(run.get(query, {}), judged) for query, judged in grades.items()], axis=0)
    return SearchScores._make([*means.tolist(), len(grades)])


def _hits(result: "SearchResult | DataFrame") -> Iterable[tuple[Any, Any, Any]]:
    if isinstance(result, DataFrame):
        return map(itemgetter("query_id", "document_id", "score"), frame_rows(result))
    return map(itemgetter(0, 2, 3), result.ranking())


def _with_trec_ids(values: Mapping[str, Mapping[str, float]]) -> ByQuery:
    return {trec_id(str(query)): {trec_id(str(id_)): row[id_] for id_ in row} for query, row in values.items()}


def _measures(scores: dict[str, float], grades: dict[str, float]) -> list[float]:
    ideal = np.sort([grade for grade in grades.values() if grade > 0])[::-1]
    ranked = sorted(scores, key=lambda id_: (scores[id_], id_), reverse=True)
    gains = np.maximum([grades.get(id_, 0) for id_ in ranked], 0)
    ranks = np.flatnonzero(gains) + 1
    if not len(ranks):
        return [0.0] * 7
    found, best = (values / np.log2(np.arange(len(values)) + 2) for values in (gains, ideal))
    return [
        (np.arange(1, len(ranks) + 1) / ranks).sum() / len(ideal),
        *(1 / ranks[0], (ranks[0] <= 10) / ranks[0]),
        *(found.sum() / best.sum(), found[:10].sum() / best[:10].sum()),
        *(len(ranks) / len(ideal), (ranks <= 10).sum() / len(ideal)),
    ]
