"""Corrections to aligned sentences. Merging, moving and realigning keep all the text, in its order."""

from collections.abc import Sequence
from itertools import takewhile, zip_longest

from crosspair.errors import InputError
from crosspair.pipeline.corrections import joined, realign, sentences_in
from crosspair.results import counted
from crosspair.text.tokenise import tokenise
from crosspair.web.review import Change, Review
from crosspair.web.rows import Row, position_of, status_of

REACH = 50  # rows that realigning takes in, each way, where no accepted row is nearer


def rewrite(row: Row, source: str, target: str) -> Change:
    """Each line becomes a row, beside the same line of the other side."""
    lines = ([" ".join(line.split()) for line in text.split("\n")] for text in (source, target))
    rows = [_by_hand(sides) for sides in zip_longest(*lines, fillvalue="") if any(sides)]
    if not rows:
        raise InputError("Both sides are empty. To leave a pair out, reject it.")
    if [one.sides for one in rows] == [row.sides]:
        raise InputError("Nothing was changed. To split the row, put a line break where it should be cut.")
    return _replaced("Edited a row" if len(rows) == 1 else f"Split a row into {len(rows)}", [row], rows)


def merge(review: Review, row: Row) -> Change:
    following = _neighbour(review, row, down=True)
    merged = _by_hand(list(map(joined, zip(row.sides, following.sides, strict=True))))
    return _replaced("Merged two rows", [row, following], [merged])


def move(review: Review, row: Row, side: int, down: bool) -> Change:
    """Give one side's last sentence to the row below, or its first to the row above."""
    if not (sentences := sentences_in([row.sides[side]], review.languages[side])):
        raise InputError("This side has no sentence to move.")
    other = _neighbour(review, row, down)
    giver, taker = list(row.sides), list(other.sides)
    taker[side] = joined([sentences.pop(), taker[side]] if down else [taker[side], sentences.pop(0)])
    giver[side] = joined(sentences)
    changed = ((row, giver), (other, taker))
    added = [_by_hand(sides)._replace(parent=old.parent, position=old.position, id=old.id) for old, sides in changed]
    return Change(
        f"Moved a sentence {'down' if down else 'up'}", [row, other], [one for one in added if any(one.sides)]
    )


def realign_around(review: Review, row: Row) -> Change:
    if row.status == "accepted":
        raise InputError("Accepted rows stay as they are. Choose a row between two of them.")
    above, below = (
        list(takewhile(lambda one: one.status != "accepted", _beside(review, row, down, REACH)))
        for down in (False, True)
    )
    old = [*reversed(above), row, *below]
    # A pair that comes back keeps what was decided about it.
    known = {one.sides: one for one in old if one.status != "alone"}
    found = _aligned(review, [one.source for one in old], [one.target for one in old])
    new = [known.get(one.sides, one) for one in found]
    if [one.sides for one in new] == [one.sides for one in old]:
        raise InputError("Realigning gives the same rows. Correct one by hand, accept it, and try again.")
    return _replaced(f"Realigned {counted(len(old), 'row')} into {len(new)}", old, new)


def align_pair(review: Review, pair: Row) -> list[Row]:
    """The sentences of two documents that a reviewer has paired."""
    source, target = review.text(0, pair.source), review.text(1, pair.target)
    if source is None or target is None:
        raise InputError("The original documents are not at hand, so their sentences cannot be aligned.")
    rows = _aligned(review, [source], [target])
    return [row._replace(parent=pair.id or 0, position=position_of(number)) for number, row in enumerate(rows)]


def _aligned(review: Review, source: list[str], target: list[str]) -> list[Row]:
    found = realign(source, target, review.languages, review.lexicon_for(tokenise(source).words))
    return [Row("sentences", *link, status_of(*link[:2])) for link in found]


def _by_hand(sides: Sequence[str]) -> Row:
    """Such a pair passes any threshold, but holds realignment only once it is accepted."""
    source, target = sides
    status = status_of(source, target)
    if status == "alone":
        return Row("sentences", source, target, 0, status)
    return Row("sentences", source, target, 1, status, extra={"edited": True})


def _beside(review: Review, row: Row, down: bool, count: int) -> list[Row]:
    rest = "AND position > ? ORDER BY position" if down else "AND position < ? ORDER BY position DESC"
    return review.children(row.parent, f"{rest} LIMIT {count}", row.position)


def _neighbour(review: Review, row: Row, down: bool) -> Row:
    if not (found := _beside(review, row, down, 1)):
        raise InputError(f"This is the {'last' if down else 'first'} row of the text.")
    return found[0]


def _replaced(label: str, old: list[Row], new: list[Row]) -> Change:
    """The new rows take the old ones' places, and share the last of them if there are more."""
    positions = [row.position for row in old]
    if len(new) > len(old):
        positions[-1:] = [f"{positions[-1]}.{number:07}" for number in range(len(new) - len(old) + 1)]
    ids = [row.id for row in old] + [None] * len(new)
    placed = zip(new, positions, ids, strict=False)
    return Change(label, old, [row._replace(parent=old[0].parent, position=at, id=id_) for row, at, id_ in placed])
