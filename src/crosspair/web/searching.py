"""A search is kept with its hits, so that they can be judged and downloaded."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import crosspair
from crosspair.errors import InputError
from crosspair.results import counted
from crosspair.web.lists import PAGE
from crosspair.web.messages import request_notes
from crosspair.web.review import Change, Outcome, Review
from crosspair.web.rows import Row, position_of
from crosspair.web.workspace import Project

if TYPE_CHECKING:
    from crosspair.search.index import Index

_LONGEST_QUERY = 2000  # characters


def search(project: Project, review: Review, query: str, language: str) -> Outcome:
    if "hits" not in review.settings["kinds"]:
        raise InputError("This job has no documents to search.")
    if len(query) > _LONGEST_QUERY:
        raise InputError(f"A query has at most {_LONGEST_QUERY:,} characters. For a whole text, check for reuse.")
    if earlier := review.rows("parent = 0 AND source = ? AND target = ?", query, language):
        return Outcome("You searched for this before, and your decisions are kept.", earlier[0])
    hits, parent = _index(project.index).search(query, top=PAGE, query_lang=language or None), review.next_id()
    rows = [Row("queries", query, language, 1, "accepted", extra={"notes": request_notes.get([])}, id=parent)]
    for number, (_, rank, name, score) in enumerate(hits.ranking()):
        snippet = hits.snippet(number)
        extra = {"rank": rank, "marks": snippet.marks, "start": snippet.start}
        rows.append(Row("hits", snippet.text, name, score, "open", parent, position_of(rank), extra))
    return review.apply(Change(f"Found {counted(len(hits), 'document')}", added=rows))


def indexed_text(project: Project, name: str) -> str:
    saved = _index(project.index).saved
    return saved.texts[list(saved.ids).index(name)]


@lru_cache(4)
def _index(path: Path) -> "Index":
    return crosspair.Index(path)
