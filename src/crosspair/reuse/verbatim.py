"""Trims a passage to the word-for-word copy in it, which need not start or end where sentences do."""

from crosspair.reuse.quotes import Span

_ANCHOR = 40  # characters that are the same in both texts
_REACH = 400  # from either end
_LEAST_CUT, _LEAST_COPY = 25, 150


def copied_parts(ours: str, theirs: str) -> tuple[Span, Span]:
    """Both texts, less an opening or an ending that has no counterpart beside a word-for-word copy."""
    starts, ends = _lead_in(ours, theirs), _lead_in(ours[::-1], theirs[::-1])
    if any(len(text) - start - end < _ANCHOR for text, start, end in zip((ours, theirs), starts, ends, strict=True)):
        starts = ends = 0, 0
    return (starts[0], len(ours) - ends[0]), (starts[1], len(theirs) - ends[1])


def _lead_in(ours: str, theirs: str) -> tuple[int, int]:
    """The lengths of what comes before the first shared stretch, where that is not the same thing reworded."""
    head = theirs[: _REACH + _ANCHOR]
    for here in range(min(_REACH, len(ours) - _ANCHOR)):
        there = head.find(ours[here : here + _ANCHOR])
        if there >= 0 and ours[here].isalnum() and not ours[here - 1 : here].isalnum():
            is_copy = ours[here : here + _LEAST_COPY] == theirs[there : there + _LEAST_COPY]
            leads = [set(lead.casefold().split()) for lead in (ours[:here], theirs[:there])]
            unrelated = 4 * len(leads[0] & leads[1]) <= min(map(len, leads)) + 2
            return (here, there) if is_copy and unrelated and max(here, there) >= _LEAST_CUT else (0, 0)
    return 0, 0
