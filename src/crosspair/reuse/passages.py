"""Turns runs of sentences into passages with offsets, and the words that match in them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Ints
from crosspair.reuse.engine import Findings
from crosspair.reuse.quotes import Span
from crosspair.reuse.side import Side
from crosspair.reuse.verbatim import copied_parts

_SHORTEST = 90  # letters; a shorter sentence is soon written twice


class Excerpt(NamedTuple):
    """One side of a passage."""

    id: str
    language: str
    offset: int
    text: str
    words: list[Span]  # those that match the other side, counted from `offset`

    @property
    def end(self) -> int:
        return self.offset + len(self.text)

    def cut(self, start: int, end: int) -> "Excerpt":
        words = [(first - start, stop - start) for first, stop in self.words if start <= first and stop <= end]
        return self._replace(offset=self.offset + start, text=self.text[start:end], words=words)


class Match(NamedTuple):
    suspicious: Excerpt
    source: Excerpt
    score: float


def matches_of(findings: Findings, suspicious: Side, source: Side, min_score: float) -> list[Match]:
    """A passage starts and ends with sentences whose words match: a like length alone is nothing to show a reader."""
    runs = findings.runs
    cells, *tokens = findings.comparer.partners(runs.cells)
    linked = np.flatnonzero(np.bincount(cells))
    shown = runs._replace(numbers=runs.numbers[linked])
    letters = [
        np.bincount(shown.numbers, side.lengths[sentences], len(findings.scores))
        for side, sentences in zip((suspicious, source), runs.cells.take(linked), strict=True)
    ]
    wanted = np.flatnonzero((findings.scores >= min_score) & (np.minimum(*letters) >= _SHORTEST))
    sides = (
        _excerpts(side, wanted, *shown.extent(sentences), runs.numbers[cells], own)
        for side, sentences, own in zip((suspicious, source), runs.cells.take(linked), tokens, strict=True)
    )
    return list(map(_trimmed, *sides, findings.scores[wanted].tolist()))


def without_overlaps(matches: list[Match]) -> list[Match]:
    """Where sources in several languages explain the same text, the one that matches more of its words is kept."""
    kept: dict[str, list[Match]] = defaultdict(list)
    for match in sorted(matches, key=lambda one: -one.score * len(one.suspicious.words)):
        own, rivals = match.suspicious, kept[match.suspicious.id]
        shared = sum(max(min(own.end, other.end) - max(own.offset, other.offset), 0) for other, _, _ in rivals)
        if 2 * shared < len(own.text):
            rivals.append(match)
    return [match for own in kept.values() for match in own]


def _trimmed(here: Excerpt, there: Excerpt, score: float) -> Match:
    ours, theirs = copied_parts(here.text, there.text)
    return Match(here.cut(*ours), there.cut(*theirs), score)


def _excerpts(side: Side, wanted: Ints, firsts: Ints, lasts: Ints, owners: Ints, tokens: Ints) -> Iterator[Excerpt]:
    """`tokens` are the linked ones, and `owners` their runs."""
    corpus, keys = side.corpus, np.unique(owners.astype(np.int64) << 32 | tokens)
    bounds = np.searchsorted(keys, np.arange(len(firsts) + 1) << 32)
    document, text = -1, ""
    for run in wanted.tolist():
        if side.documents[firsts[run]] != document:
            document = int(side.documents[firsts[run]])
            text = corpus.texts[document]
        start, end = int(side.starts[firsts[run]]), int(side.ends[lasts[run]])
        own = keys[bounds[run] : bounds[run + 1]] & 0xFFFFFFFF
        words = zip(
            *((places[own].clip(start, end) - start).tolist() for places in (corpus.starts, corpus.ends)), strict=True
        )
        yield Excerpt(corpus.ids[document], corpus.language, start, text[start:end], list(words))
