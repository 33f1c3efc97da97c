"""Turns runs of sentences into passages with offsets, and the words that match in them."""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Ints
from crosspair.reuse.engine import Engine, Findings
from crosspair.reuse.phrases import long_copies
from crosspair.reuse.quotes import Span
from crosspair.reuse.side import Side
from crosspair.reuse.verbatim import copied_parts

_SHORTEST = 90  # letters; a shorter sentence is soon written twice
_COPY_SCORE = 0.99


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

    def shared(self, other: "Excerpt") -> int:
        return max(min(self.end, other.end) - max(self.offset, other.offset), 0)

    def joined(self, other: "Excerpt") -> "Excerpt":
        """With an excerpt that overlaps it."""
        first, second = sorted((self, other), key=lambda one: one.offset)
        shift = second.offset - first.offset
        words = {*first.words, *((start + shift, end + shift) for start, end in second.words)}
        return first._replace(text=first.text + second.text[first.end - second.offset :], words=sorted(words))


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


def with_long_copies(found: list[Match], engine: Engine, min_score: float) -> list[Match]:
    """Each long copy widens the passages that it meets, or is a passage of its own."""
    by_pair = defaultdict(list)
    for match in found:
        by_pair[match.suspicious.id, match.source.id].append(match)
    for ours, theirs in long_copies(engine) if min_score <= _COPY_SCORE else []:
        here, there, score, apart = _copy(engine.suspicious, ours), _copy(engine.source, theirs), _COPY_SCORE, []
        for match in by_pair[here.id, there.id]:
            if here.shared(match.suspicious) and there.shared(match.source):
                here, there, score = here.joined(match.suspicious), there.joined(match.source), max(score, match.score)
            else:
                apart.append(match)
        by_pair[here.id, there.id] = [*apart, Match(here, there, score)]
    return [match for own in by_pair.values() for match in own]


def without_overlaps(matches: list[Match], also_checked: Container[str] = ()) -> list[Match]:
    """Where several sources explain the same text, one that is not itself under check is kept, then the closest."""
    kept: dict[str, list[Match]] = defaultdict(list)
    for match in sorted(
        matches, key=lambda one: (one.source.id in also_checked, -one.score * len(one.suspicious.words))
    ):
        own, rivals = match.suspicious, kept[match.suspicious.id]
        if 2 * sum(own.shared(rival.suspicious) for rival in rivals) < len(own.text):
            rivals.append(match)
    return [match for own in kept.values() for match in own]


def _copy(side: Side, tokens: Ints) -> Excerpt:
    corpus = side.corpus
    document = int(np.searchsorted(corpus.tokens.bounds, tokens[0], "right")) - 1
    starts, ends = (places[tokens].tolist() for places in (corpus.starts, corpus.ends))
    whole = Excerpt(
        corpus.ids[document], corpus.language, 0, corpus.texts[document], list(zip(starts, ends, strict=True))
    )
    return whole.cut(starts[0], max(ends))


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
