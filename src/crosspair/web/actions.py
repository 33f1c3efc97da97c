"""What a reviewer can do. Each action works out a change, and the review applies it."""

import re
from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from crosspair.errors import InputError
from crosspair.report.pages import direction_of
from crosspair.web import sentence_edits
from crosspair.web.lists import PAGE, Number
from crosspair.web.review import Change, Outcome, Review
from crosspair.web.rows import Kind, Row, Status, status_of
from crosspair.web.searching import search
from crosspair.web.workspace import Project

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,4}")
_QUOTED_CHARACTERS = 40
_DECISIONS: dict[str, tuple[Status, str]] = {
    "accept": ("accepted", "Accepted"),
    "reject": ("rejected", "Rejected"),
    "clear": ("open", "Cleared the decision on"),
}

Text = Annotated[str, Field(max_length=1_000_000)]


class Action(BaseModel):
    name: Literal[
        "accept", "reject", "clear", "pick", "edit", "merge", "move", "realign",
        "threshold", "languages", "search", "undo", "redo",
    ]  # fmt: skip
    revision: Number  # of the page that the reviewer acted on
    rows: Annotated[list[Number], Field(max_length=PAGE)] = []
    source: Text = ""
    target: Text = ""
    side: Annotated[int, Field(ge=0, le=1)] = 0
    down: bool = False
    kind: Kind = "documents"
    value: Annotated[int, Field(ge=0, le=100)] = 0


def perform(project: Project, review: Review, action: Action) -> Outcome:
    match action.name:
        case "undo" | "redo":
            return review.step(redo=action.name == "redo")
        case "search":
            return search(project, review, " ".join(action.source.split()), checked_language(action.target))
        case "threshold" if (name := f"threshold {action.kind}") in review.settings:
            change = Change(f"Set the threshold to {action.value / 100:.2f}", settings={name: action.value})
        case "languages" if review.settings["languages"]:
            tags = zip((action.source, action.target), review.languages, strict=True)
            change = Change(
                "Changed the languages", settings={"languages": [checked_language(a) or b for a, b in tags]}
            )
        case _:
            change = _change_of_rows(review, action, [review.row(id_) for id_ in dict.fromkeys(action.rows)])
    return review.apply(change)


def checked_language(tag: str) -> str:
    if (tag := tag.strip()) and not _LANGUAGE_TAG.fullmatch(tag):
        raise InputError(f"{tag[:40]!r} is not a language code. Use one such as fr or pt-BR.")
    return tag


def _change_of_rows(review: Review, action: Action, rows: list[Row]) -> Change:
    if not rows or any(row.kind not in review.settings["kinds"] for row in rows):
        raise InputError("Choose a row first.")
    if action.name in _DECISIONS:
        return _decide(rows, *_DECISIONS[action.name])
    row = rows[0]
    edits: dict[tuple[Kind, str], Callable[[], Change]] = {
        ("documents", "pick"): lambda: _pick(review, row, action.target),
        ("terms", "pick"): lambda: _pick(review, row, action.target),
        ("terms", "edit"): lambda: _edit_term(
            row, *(" ".join(text.split()) for text in (action.source, action.target))
        ),
        ("sentences", "edit"): lambda: sentence_edits.rewrite(row, action.source, action.target),
        ("sentences", "merge"): lambda: sentence_edits.merge(review, row),
        ("sentences", "move"): lambda: sentence_edits.move(review, row, action.side, action.down),
        ("sentences", "realign"): lambda: sentence_edits.realign_around(review, row),
    }
    if (row.kind, action.name) not in edits:
        raise InputError(f"That cannot be done to {row.kind}.")
    return edits[row.kind, action.name]()


def _decide(rows: list[Row], status: Status, verb: str) -> Change:
    if not (paired := [row for row in rows if row.status != "alone"]):
        raise InputError("This row has no partner, so there is no pair to decide on.")
    first = paired[0]
    what = f"{len(paired)} rows" if len(paired) > 1 else _quoted(first.target if first.kind == "hits" else first.source)
    if status == "rejected" and first.kind == "passages":
        verb = "Dismissed"
    return Change(f"{verb} {what}", paired, [row._replace(status=status) for row in paired])


def _edit_term(row: Row, source: str, target: str) -> Change:
    if not (source and target):
        raise InputError("Give a term in both languages.")
    edited = row._replace(source=source, target=target, score=1, status="accepted", extra={**row.extra, "edited": True})
    return Change(f"Edited {_quoted(source)}", [row], [edited])


def _pick(review: Review, row: Row, partner: str) -> Change:
    """Give a row another partner. Whatever loses its own by that stays, alone."""
    source, target = (row.source, partner) if row.source else (partner, row.target)
    if (source, target) == row.sides:
        return _decide([row], *_DECISIONS["accept"])
    column = "target" if row.source else "source"
    holders = review.rows(f"parent = 0 AND {column} = ? AND +kind = ?", partner, row.kind) if partner else []
    if (
        not holders
        and not review.database.execute(
            "SELECT 1 FROM candidates WHERE source = ? AND target = ?", (source, target)
        ).fetchone()
    ):
        raise InputError(f"Nothing on the other side is called {_quoted(partner)}.")
    removed = [row, *holders]
    pair = Row(row.kind, source, target, 1, "accepted", extra={"edited": True}, id=review.next_id())
    left = [(one.source, "") for one in removed if one.source != source]
    left += [("", one.target) for one in removed if one.target != target]
    added = [pair, *(Row(row.kind, *sides, 0, status_of(*sides)) for sides in left if any(sides))]
    if row.kind == "documents":
        added += sentence_edits.align_pair(review, pair)
        removed += [sentence for one in removed for sentence in review.children(one.id)]
    return Change(f"Paired {_quoted(source)} with {_quoted(target)}", removed, added)


def _quoted(text: str) -> str:
    """Isolated, so that right-to-left text does not reorder the message around it."""
    isolate = "\u2067" if direction_of(text) == "rtl" else "\u2066"
    return f"“{isolate}{text[:_QUOTED_CHARACTERS]}{'…' * (len(text) > _QUOTED_CHARACTERS)}\u2069”"
