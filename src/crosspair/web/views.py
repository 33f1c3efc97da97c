"""Gathers what the review page shows."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from crosspair.pipeline.corrections import joined
from crosspair.report.marking import Spans, matching_words, occurrences
from crosspair.web.downloads import offered
from crosspair.web.lists import PAGE, Listing, counts, standings
from crosspair.web.passages import findings_of, marked_document
from crosspair.web.review import Review
from crosspair.web.rows import Row
from crosspair.web.schema import SUREST
from crosspair.web.workspace import Project

_BINS = 20
_OPENING = 220  # characters of a document
_LISTED = 200  # queries or checked documents


class Shown(NamedTuple):
    """A row with the two texts that stand for it, and their marked words."""

    row: Row
    texts: tuple[str, str]
    marks: tuple[Spans, Spans]


def view_of(project: Project, review: Review, listing: Listing) -> dict[str, Any]:
    kind, tallies, width = listing.kind, standings(review, listing.kind), SUREST // _BINS
    bins = [sum(tallies[at] for at in range(low, low + width)) for low in range(0, SUREST, width)]
    bins[-1] += tallies[SUREST]
    values = {
        "project": project,
        "review": review,
        "listing": listing,
        "page_size": PAGE,
        "counts": {one: counts(review, one) for one in review.settings["kinds"]},
        "bins": bins,
        "shown": shown(review, listing.rows),
        "downloads": offered(review),
    }
    if kind == "hits":
        values["queries"] = review.rows(f"kind = 'queries' ORDER BY id DESC LIMIT {_LISTED}")
    elif kind == "passages":
        values |= _checked_documents(review, listing.parent)
    elif listing.parent:
        values["neighbours"] = [_next_pair(review, listing.parent, later) for later in (False, True)]
    return values


def shown(review: Review, rows: Sequence[Row]) -> list[Shown]:
    kind = rows[0].kind if rows else None
    if kind == "terms":
        return list(map(_term, rows))
    if kind == "passages":
        return [Shown(row, row.sides, tuple(side["words"] for side in row.extra["excerpts"])) for row in rows]
    if kind == "hits":
        return [Shown(row, row.sides, (row.extra["marks"], [])) for row in rows]
    texts = [_openings(review, row) if kind == "documents" else row.sides for row in rows]
    return list(map(Shown, rows, texts, matching_words(texts, review.lexicon_for)))


def document_text(review: Review, row: Row, side: int, most: int) -> str:
    """Without the original, a paired document is known by its sentences."""
    if (text := review.text(side, row.sides[side], most)) is None:
        text = joined(one.sides[side] for one in review.children(row.id, f"ORDER BY position LIMIT {most // 40}"))
    return text[:most]


def _openings(review: Review, row: Row) -> tuple[str, str]:
    source, target = (_in_one_line(document_text(review, row, side, _OPENING)) for side in (0, 1))
    return source, target


def _in_one_line(opening: str) -> str:
    line = " · ".join(" ".join(part.split()) for part in re.split(r"\s*\n\s*(?![a-z])\b", opening.strip()))
    return line if len(opening) < _OPENING else re.sub(r" \S{0,20}$", "", line) + "…"


def _term(row: Row) -> Shown:
    source, target = (row.extra.get(f"{side}_example", "") for side in ("source", "target"))
    first, second = (
        occurrences(example, [term, *row.extra.get(f"{side}_forms", "").split(";")])
        for side, term, example in (("source", row.source, source), ("target", row.target, target))
    )
    return Shown(row, (source, target), (first, second))


def _next_pair(review: Review, parent: Row, later: bool) -> int | None:
    nearest = "min(parent) FROM rows WHERE parent > ?" if later else "max(parent) FROM rows WHERE parent < ?"
    query = f"SELECT {nearest} AND parent > 0"
    return review.database.execute(query, (parent.id,)).fetchone()[0]


def _checked_documents(review: Review, parent: Row | None) -> dict[str, Any]:
    query = f"""
        SELECT document.id, document.source, count(passage.id) FROM rows AS document
        LEFT JOIN rows AS passage ON passage.parent > 0 AND passage.parent = document.id AND passage.standing >= ?
        WHERE document.kind = 'checked' GROUP BY document.id ORDER BY count(passage.id) = 0, document.id LIMIT {_LISTED}
    """
    values: dict[str, Any] = {"checked": review.database.execute(query, (review.threshold("passages"),)).fetchall()}
    values["checked_count"] = counts(review, "checked")["kept"]
    if parent:
        passages = review.children(parent.id)
        findings = findings_of(review, [parent], list(filter(review.keeps, passages)))
        values["summary"] = findings.documents[0]
        values["document"] = marked_document(findings.checked[parent.source].text, passages)
    return values
