"""Reviewed passages as the library's own findings, so that shares and reports follow the decisions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from crosspair.report.marking import Spans
from crosspair.web.review import Review
from crosspair.web.rows import Row

if TYPE_CHECKING:
    from crosspair.reuse.result import ReuseFindings


def findings_of(review: Review, documents: Sequence[Row], passages: Sequence[Row]) -> "ReuseFindings":
    from crosspair.reuse.passages import Excerpt, Match
    from crosspair.reuse.result import Checked, ReuseFindings

    def match(row: Row) -> Match:
        sides = zip(row.extra["excerpts"], row.sides, strict=True)
        here, there = (Excerpt(**(saved | {"text": text})) for saved, text in sides)
        return Match(here, there, row.score)

    checked = {row.source: Checked(review.text(0, row.source) or "", **row.extra) for row in documents}
    return ReuseFindings(list(map(match, passages)), checked, review.settings["sources"])


def marked_document(text: str, passages: Sequence[Row]) -> list[tuple[str, Row | None, Spans]]:
    """The whole text, cut into passages with their matching words, and what lies between them."""
    pieces: list[tuple[str, Row | None, Spans]] = []
    done = 0
    for row in passages:
        offset, words = (row.extra["excerpts"][0][name] for name in ("offset", "words"))
        start, end = max(offset, done), offset + len(row.source)
        if end > start:
            shifted = [(first + offset - start, last + offset - start) for first, last in words]
            pieces += [(text[done:start], None, []), (text[start:end], row, shifted)]
            done = end
    return [*pieces, (text[done:], None, [])]
