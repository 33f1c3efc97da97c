"""Gathers what the dialogs about one row show."""

from typing import Any, NamedTuple

from crosspair.errors import InputError
from crosspair.pipeline.corrections import sentences_in
from crosspair.report.marking import matching_words, occurrences
from crosspair.web.jobs import CANDIDATES
from crosspair.web.lists import containing
from crosspair.web.review import Review
from crosspair.web.rows import Row
from crosspair.web.searching import indexed_text
from crosspair.web.views import Shown, document_text, shown
from crosspair.web.workspace import Project

_EXAMPLES = 5
_READ = 50_000  # characters


class Candidate(NamedTuple):
    shown: Shown
    partner: str  # what it is paired with now, if anything


def details_of(project: Project, review: Review, row: Row, dialog: str) -> dict[str, Any]:
    match row.kind, dialog:
        case "documents" | "terms", "pick":
            return {"candidates": _candidates(review, row), "compared": review.settings.get("compared")}
        case "terms", "edit":
            return {"texts": row.sides, "examples": _examples(review, row)}
        case "sentences", "edit":
            return {"texts": row.sides}
        case "sentences", "split":
            sides = zip(row.sides, review.languages, strict=True)
            return {"texts": ["\n".join(sentences_in([text], language)) for text, language in sides]}
        case "documents", "read":
            source, target = (document_text(review, row, side, _READ) for side in (0, 1))
            marks = matching_words([(source, target)], review.lexicon_for)[0]
            return {"whole": Shown(row, (source, target), marks), "most": _READ}
        case "hits", "read":
            start = max(row.extra["start"] - _READ // 2, 0)
            text, shift = indexed_text(project, row.target)[start : start + _READ], row.extra["start"] - start
            spans = [(first + shift, end + shift) for first, end in row.extra["marks"]]
            return {"whole": Shown(row, ("", text), ([], spans)), "most": _READ}
    raise InputError(f"That cannot be done to {row.kind}.")


def _candidates(review: Review, row: Row) -> list[Candidate]:
    if row.kind != review.settings["kinds"][0]:
        return []
    own, other = ("source", "target") if row.source else ("target", "source")
    query = f"SELECT * FROM candidates WHERE {own} = ? ORDER BY score DESC LIMIT {CANDIDATES}"
    found = review.database.execute(query, (getattr(row, own),))
    rows = [Row(row.kind, source, target, score, "open") for source, target, score in found]
    holders = (review.rows(f"parent = 0 AND {other} = ? AND +kind = ?", getattr(one, other), row.kind) for one in rows)
    return list(map(Candidate, shown(review, rows), (getattr(held[0], own) if held else "" for held in holders)))


def _examples(review: Review, row: Row) -> list[Shown]:
    condition = f"kind = 'sentences' AND standing >= 0 AND source GLOB ? AND target GLOB ? LIMIT {_EXAMPLES}"
    found = [
        Shown(one, one.sides, (occurrences(one.source, [row.source]), occurrences(one.target, [row.target])))
        for one in review.rows(condition, *map(containing, row.sides))
    ]
    return found or [one for one in shown(review, [row]) if any(one.texts)]
