"""Which rows a page shows. Nothing here reads more of a large result than an index."""

from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple
from urllib.parse import urlencode

from pydantic import BaseModel, Field

from crosspair.web.review import Review
from crosspair.web.rows import Kind, Row
from crosspair.web.schema import ACCEPTED, ALONE, REJECTED, SUREST, connect

PAGE = 25
_FEW = 2000
PARENTS: dict[Kind, Kind] = {"sentences": "documents", "passages": "checked", "hits": "queries"}

Show = Literal["open", "below", "accepted", "rejected", "alone", "order"]
Number = Annotated[int, Field(ge=0, lt=1 << 53)]


class Place(BaseModel):
    """Where in a result the reviewer is, as the page's address says."""

    kind: Kind | None = None
    show: Show | None = None
    parent: Number = 0
    page: Number = 0
    focus: Number = 0  # a row to show among its neighbours
    find: Annotated[str, Field(max_length=200)] = ""

    def link(self, **changes: object) -> str:
        return "?" + urlencode({name: value for name, value in (self.model_dump() | changes).items() if value})


class Listing(NamedTuple):
    place: Place
    kind: Kind
    rows: list[Row]
    total: int | None  # unknown while finding text
    more: bool
    parent: Row | None = None
    focus: int = 0


def standings(review: Review, kind: Kind) -> Counter[int]:
    query = "SELECT standing, sum(count) FROM tallies WHERE kind = ? AND gate >= ? GROUP BY standing"
    return Counter(dict(review.database.execute(query, (kind, review.gate(kind)))))


def counts(review: Review, kind: Kind) -> dict[str, int]:
    tallies = standings(review, kind)
    found = {
        show: sum(tallies[at] for at in range(low, high + 1)) for show, (low, high) in _ranges(review, kind).items()
    }
    return found | {"kept": found["open"] + found["accepted"]}


def listing(review: Review, place: Place) -> Listing:
    kinds = review.settings["kinds"]
    kind: Kind = place.kind if place.kind and place.kind in kinds else kinds[0]
    show = place.show or ("order" if kind == "passages" else "open")
    if kind == "hits" or (show == "order" and kind in PARENTS):
        return _in_order(review, kind, place)
    show = "open" if show == "order" else show
    # Below the threshold, the doubtful ones are those that nearly reach it.
    order = "standing DESC, score DESC, id DESC" if show == "below" else "standing, score, id"
    condition = "kind = ? AND standing BETWEEN ? AND ? AND gate >= ?"
    values: list[object] = [kind, *_ranges(review, kind)[show], review.gate(kind)]
    total, page = None, place.page
    if place.find:
        condition += " AND (source GLOB ? OR target GLOB ?)"
        values += [containing(place.find)] * 2
        if (few := _few_holding(review.path, kind, place.find)) is not None:
            among = "SELECT value FROM json_each(?) UNION SELECT id FROM rows WHERE revision > 0"
            condition = f"+{condition} AND id IN ({among})"  # the plus turns SQLite from the index of the whole list
            values.append(few)
    else:
        total = counts(review, kind)[show]
        page = min(page, max(total - 1, 0) // PAGE)
    chosen = f"SELECT id FROM rows WHERE {condition} ORDER BY {order} LIMIT {PAGE + 1} OFFSET {page * PAGE}"
    rows = review.rows(f"id IN ({chosen}) ORDER BY {order}", *values)
    return Listing(Place(kind=kind, show=show, page=page, find=place.find), kind, rows[:PAGE], total, len(rows) > PAGE)


def containing(text: str) -> str:
    """A GLOB pattern that ignores letter case in every script, which LIKE does not."""

    def either_case(letter: str) -> str:
        cases = {form for form in (letter, letter.lower(), letter.upper()) if len(form) == 1}
        return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or letter in "*?[" else letter

    return f"*{''.join(map(either_case, text))}*"


@lru_cache(32)
def _few_holding(path: Path, kind: Kind, text: str) -> str | None:
    """The ids of the rows with a rare text, as JSON. Only the first page that finds it has to read every row."""
    query = f"SELECT id FROM rows NOT INDEXED WHERE kind = ?1 AND (source GLOB ?2 OR target GLOB ?2) LIMIT {_FEW}"
    with connect(path) as database:
        ids = [id_ for (id_,) in database.execute(query, (kind, containing(text)))]
    return str(ids) if len(ids) < _FEW else None


def _ranges(review: Review, kind: Kind) -> dict[str, tuple[int, int]]:
    threshold = review.threshold(kind)
    decided = {"accepted": ACCEPTED, "rejected": REJECTED, "alone": ALONE}
    return {"open": (threshold, SUREST), "below": (0, threshold - 1)} | {show: (at, at) for show, at in decided.items()}


def _in_order(review: Review, kind: Kind, place: Place) -> Listing:
    focused = review.rows("id = ? AND kind = ?", place.focus, kind)
    parents = review.rows("id = ? AND kind = ?", focused[0].parent if focused else place.parent, PARENTS[kind])
    if not (parent := next(iter(parents), None) or _first_parent(review, kind)):
        return Listing(Place(kind=kind, show="order"), kind, [], 0, False)

    def before(position: str) -> int:
        query = "SELECT count(*) FROM rows WHERE parent > 0 AND parent = ? AND position < ?"
        return review.database.execute(query, (parent.id, position)).fetchone()[0]

    total = before("~")
    page = min(before(focused[0].position) // PAGE if focused else place.page, max(total - 1, 0) // PAGE)
    rows = review.children(parent.id, f"ORDER BY position LIMIT {PAGE} OFFSET {page * PAGE}")
    here = Place(kind=kind, show="order", parent=parent.id or 0, page=page)
    return Listing(here, kind, rows, total, (page + 1) * PAGE < total, parent, place.focus)


def _first_parent(review: Review, kind: Kind) -> Row | None:
    """The latest query, or the first document that has any rows."""
    if kind != "hits" and (found := review.rows("id = (SELECT min(parent) FROM rows WHERE parent > 0)")):
        return found[0]
    return next(iter(review.rows("kind = ? AND status != 'alone' ORDER BY id DESC LIMIT 1", PARENTS[kind])), None)
