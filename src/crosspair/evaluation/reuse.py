"""PAN's measures of reuse detection (Potthast, Stein, Barrón-Cedeño and Rosso, 2010), averaged over cases."""

import math
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from crosspair.errors import InputError
from crosspair.formats.pan import Case, read_cases
from crosspair.inputs import DataFrame, frame_rows
from crosspair.results import Table

Cases = str | os.PathLike[str] | DataFrame | Iterable[Sequence[Any]]
"""A table, a PAN XML file or a folder of them; or a data frame or rows that start with the six columns of a passage."""

_KIND_FIELDS = ("kind", "obfuscation", "type")


class ReuseScores(NamedTuple):
    kind: str
    precision: float
    recall: float
    granularity: float
    plagdet: float
    cases: int
    detections: int
    innocent_flagged: int | None  # documents with a detection and no case; only in the row `all`


def evaluate_reuse(result: Cases, gold: Cases, *, encoding: str | None = None) -> Table[ReuseScores]:
    """A row for `all` cases, then one for each kind of case that the gold names.

    A kind is scored on the detections that meet one of its cases, so wholly false detections count only in `all`.
    """
    found, cases = _cases(result, encoding), _cases(gold, encoding)
    if not cases:
        raise InputError("The gold list has no cases.")
    innocent = {passage.suspicious_id for passage in found} - {case.suspicious_id for case in cases}
    rows = [_scores("all", found, cases, len(innocent))]
    for kind in sorted(set(map(_kind, cases)) - {""}):
        own = [case for case in cases if _kind(case) == kind]
        meeting = [passage for passage, met in zip(found, _meetings(found, own), strict=True) if met]
        rows.append(_scores(kind, meeting, own, None))
    return Table(ReuseScores, rows)


def _cases(given: Cases, encoding: str | None) -> list[Case]:
    if isinstance(given, DataFrame):
        given = [list(row.values()) for row in frame_rows(given)]
    rows = read_cases(Path(given), encoding) if isinstance(given, str | os.PathLike) else given
    cases = (row if isinstance(row, Case) else Case(*row[:6]) for row in rows)
    named = (case._replace(suspicious_id=_name(case.suspicious_id), source_id=_name(case.source_id)) for case in cases)
    return list({case[:6]: case for case in named}.values())


def _name(id_: object) -> str:
    """PAN's references name a file with or without its extension."""
    return str(id_).removesuffix(".txt")


def _kind(case: Case) -> str:
    return next((case.attributes[field] for field in _KIND_FIELDS if case.attributes.get(field)), "")


def _scores(kind: str, found: list[Case], cases: list[Case], innocent: int | None) -> ReuseScores:
    detections = _meetings(cases, found)
    precision = fmean(map(_covered, found, _meetings(found, cases))) if found else 0.0
    recall = fmean(map(_covered, cases, detections))
    granularity = fmean([len(met) for met in detections if met] or [1])
    plagdet = 2 * precision * recall / (precision + recall or 1) / math.log2(1 + granularity)
    return ReuseScores(kind, precision, recall, granularity, plagdet, len(cases), len(found), innocent)


def _meetings(passages: list[Case], others: list[Case]) -> list[list[Case]]:
    """For each passage, the others that overlap it in both documents."""
    by_pair = defaultdict(list)
    for other in others:
        by_pair[other.suspicious_id, other.source_id].append(other)
    return [
        [other for other in by_pair[one.suspicious_id, one.source_id] if all(_shared(one, [other]))] for one in passages
    ]


def _covered(passage: Case, met: list[Case]) -> float:
    return sum(_shared(passage, met)) / max(passage.this_length + passage.source_length, 1)


def _shared(passage: Case, others: list[Case]) -> tuple[int, int]:
    """How many of a passage's characters the others cover, in the suspicious document and in the source."""
    return (
        _length_within(passage[1:3], [other[1:3] for other in others]),
        _length_within(passage[4:6], [other[4:6] for other in others]),
    )


def _length_within(span: tuple[int, int], others: list[tuple[int, int]]) -> int:
    total, reached, end = 0, span[0], sum(span)
    for offset, length in sorted(others):
        start, stop = max(offset, reached), min(offset + length, end)
        if stop > start:
            total, reached = total + stop - start, stop
    return total
