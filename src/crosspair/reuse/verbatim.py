"""Word-for-word copies, which need not start or end where sentences do."""

import numpy as np

from crosspair.arrays import Flags, Ints
from crosspair.reuse.engine import Engine
from crosspair.reuse.quotes import Span
from crosspair.reuse.side import Side

_ANCHOR = 40  # characters that are the same in both texts
_REACH = 400  # from either end
_LEAST_CUT, _LEAST_COPY = 25, 150
_PHRASE = 10  # tokens
_LONG_COPY, _OWN_WORDS = 40, 25  # tokens, and those of them that are not exempt on either side


def long_copies(engine: Engine) -> list[tuple[range, range]]:
    """The tokens of each long copy on either side, however the two texts are cut into lines and sentences."""
    sides = engine.suspicious, engine.source
    if sides[0].corpus.language != sides[1].corpus.language:
        return []
    (here, ours), (there, theirs) = map(_phrases, sides)
    if not (len(here) and len(there)):
        return []
    documents = [np.repeat(side.documents, side.tokens.lengths) for side in sides]
    order = np.argsort(theirs, kind="stable")
    first, last = (np.searchsorted(theirs[order], ours, side) for side in ("left", "right"))
    here, first, last = here[first < last], there[order[first[first < last]]], there[order[last[first < last] - 1]]
    selves = engine.selves[documents[0][here]]
    there = np.where(documents[1][first] == selves, last, first)
    here, there = (places[documents[1][there] != selves] for places in (here, there))
    starts = np.flatnonzero((np.diff(here, prepend=-2) != 1) | (np.diff(there, prepend=-2) != 1))
    sizes = np.diff(starts, append=len(here)) + _PHRASE - 1
    counted: list[Flags] = [
        np.repeat(~own, side.tokens.lengths) for own, side in zip(engine.exempt, sides, strict=True)
    ]
    long = (column[sizes >= _LONG_COPY].tolist() for column in (here[starts], there[starts], sizes))
    return [
        (range(start, start + size), range(origin, origin + size))
        for start, origin, size in zip(*long, strict=True)
        if (counted[0][start : start + size] & counted[1][origin : origin + size]).sum() >= _OWN_WORDS
    ]


def _phrases(side: Side) -> tuple[Ints, np.ndarray]:
    """The first token and the hash of each phrase that lies within a document."""
    tokens = side.corpus.tokens
    starts = np.flatnonzero(np.arange(len(tokens.values)) + _PHRASE <= np.repeat(tokens.bounds[1:], tokens.lengths))
    spellings, hashes = side.words.spellings.astype(np.uint64), np.zeros(len(starts), np.uint64)
    for step in range(_PHRASE):
        hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + spellings[starts + step]
    return starts, hashes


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
