"""Long copies within one language, word for word or lightly edited, as chains of shared phrases."""

from collections.abc import Iterator

import numpy as np

from crosspair.arrays import Flags, Ints, spans
from crosspair.jit import kernel
from crosspair.reuse.engine import Engine
from crosspair.reuse.exemptions import FEWEST_WORDS
from crosspair.reuse.side import Side

# In words: a phrase, the longest step to the next, and those of a copy that are shared, and not exempt on either side.
_PHRASE, _STEP, _LONG_COPY, _OWN_WORDS = 4, 14, 40, 25
_TOKENS_PER_UNSPACED_WORD = 3
_MOST_PLACES = 4  # that one phrase is looked for in


def long_copies(engine: Engine) -> Iterator[tuple[Ints, Ints]]:
    """The shared tokens of each copy on either side, however the two texts are cut into lines and sentences."""
    sides = engine.suspicious, engine.source
    if sides[0].corpus.language != sides[1].corpus.language:
        return
    starts, ends = sides[0].corpus.starts, sides[0].corpus.ends
    overlapping = (starts[1:] < ends[:-1]) & (starts[1:] >= starts[:-1])
    word = _TOKENS_PER_UNSPACED_WORD if 5 * overlapping.sum() > len(starts) else 1
    documents = [np.repeat(side.documents, side.tokens.lengths) for side in sides]
    here, there = _shared_phrases(*sides, word * _PHRASE)
    others = documents[1][there] != engine.selves[documents[0][here]]
    here, there = here[others], there[others]
    pairs = documents[0][here].astype(np.int64) << 32 | documents[1][there]
    shared, roots = np.empty((2, len(here)), np.int64)
    _chain(here, there, pairs, word * _PHRASE, word * _STEP, shared, roots)

    # Prose that was broken into very short lines is not the list that it looks like.
    counted: list[Flags] = [
        np.repeat(own, side.tokens.lengths)
        for own, side in zip(
            (~engine.exempt[0] | (sides[0].tokens.lengths < FEWEST_WORDS), ~engine.exempt[1]), sides, strict=True
        )
    ]
    members = np.flatnonzero(np.isin(roots, roots[shared >= word * _LONG_COPY]))
    members = members[np.argsort(roots[members], kind="stable")]
    for chain in np.split(members, np.flatnonzero(np.diff(roots[members])) + 1) if len(members) else ():
        last = chain[shared[chain].argmax()]
        within = chain[(here[chain] <= here[last]) & (there[chain] <= there[last])]
        ours, theirs = (np.unique(places[within, None] + np.arange(word * _PHRASE)) for places in (here, there))
        if min(counted[0][ours].sum(), counted[1][theirs].sum()) >= word * _OWN_WORDS:
            yield ours, theirs


def _shared_phrases(suspicious: Side, source: Side, size: int) -> tuple[Ints, Ints]:
    """The first tokens of equal phrases, in the order of the suspicious text."""
    (here, ours), (there, theirs) = _phrases(suspicious, size), _phrases(source, size)
    order = np.argsort(theirs, kind="stable")
    first, stop = (np.searchsorted(theirs[order], ours, side) for side in ("left", "right"))
    counts = np.minimum(stop - first, _MOST_PLACES)
    return np.repeat(here, counts), there[order[spans(first, counts)]]


def _phrases(side: Side, size: int) -> tuple[Ints, np.ndarray]:
    """The first token and the hash of each phrase that lies within a document."""
    tokens = side.corpus.tokens
    starts = np.flatnonzero(np.arange(len(tokens.values)) + size <= np.repeat(tokens.bounds[1:], tokens.lengths))
    spellings, hashes = side.words.spellings.astype(np.uint64), np.zeros(len(starts), np.uint64)
    for step in range(size):
        hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + spellings[starts + step]
    return starts, hashes


@kernel
def _chain(here: Ints, there: Ints, pairs: Ints, size: int, step: int, shared: Ints, roots: Ints) -> None:
    """For each phrase, the most tokens that a chain ending in it shares, and that chain's first phrase."""
    for last in range(len(here)):
        shared[last], roots[last] = size, last
        for before in range(last - 1, -1, -1):
            down, across = here[last] - here[before], there[last] - there[before]
            if down > step:
                break
            if down and 0 < across <= step and pairs[before] == pairs[last]:
                total = shared[before] + min(down, across, size)
                if total > shared[last]:
                    shared[last], roots[last] = total, roots[before]
