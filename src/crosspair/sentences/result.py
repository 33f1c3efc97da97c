"""Aligned sentences, with what stayed unaligned, as rows and as files."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints
from crosspair.errors import OutputError
from crosspair.formats.aligned_text import aligned_text_paths, write_aligned_text
from crosspair.formats.files import format_of
from crosspair.formats.links import Link, write_links
from crosspair.formats.output import check_writable
from crosspair.formats.tmx_output import Unit, write_tmx
from crosspair.results import Table
from crosspair.sentences.beads import Runs
from crosspair.sentences.rows import SentencePair, SentenceRows
from crosspair.sentences.texts import Split

_EXTENSIONS = ("", ".tsv", ".jsonl", ".parquet", ".xlsx", ".links", ".tmx", ".txt")


class SentenceCounts(NamedTuple):
    """Blank lines are not counted."""

    pairs: int
    source_sentences: int
    target_sentences: int
    unaligned_source: int
    unaligned_target: int


class _Layout(NamedTuple):
    """Every pair and every sentence without a partner, in text order. A missing side is an empty run."""

    documents: Ints
    runs: tuple[Runs, Runs]
    scores: Floats


class SentenceAlignment(Table[SentencePair]):
    """All the text of the paired documents, in order: sentence pairs, and a row for each sentence without a partner."""

    row_type = SentencePair

    def __init__(
        self,
        texts: tuple[Split, Split],
        runs: tuple[Runs, Runs],
        scores: Floats,
        language_tags: tuple[str | None, str | None],
    ) -> None:
        self._texts = texts
        self._tags = language_tags
        alone = [np.flatnonzero(~_covered(side, one)) for side, one in zip(texts, runs, strict=True)]
        self._layout = _in_order(texts, runs, alone, scores)
        totals = [int(side.filled.sum()) for side in texts]
        unaligned = [int(side.filled[numbers].sum()) for side, numbers in zip(texts, alone, strict=True)]
        self.counts = SentenceCounts(len(scores), *totals, *unaligned)

    @cached_property
    def rows(self) -> SentenceRows:  # type: ignore[override]
        documents, offsets, lengths = np.stack([self._places(0), self._places(1)], axis=1)
        corpora, scores = (self._texts[0].corpus, self._texts[1].corpus), self._layout.scores.astype(float).round(4)
        return SentenceRows(corpora, documents, offsets, lengths, scores).take(lengths.any(axis=0))

    @property
    def pairs(self) -> list[SentencePair]:
        """The rows that have both sides."""
        return list(self._paired)

    @property
    def languages(self) -> tuple[str, str]:
        """The two language tags, as given or else detected."""
        source, target = (tag or side.corpus.language for tag, side in zip(self._tags, self._texts, strict=True))
        return source, target

    def links(self) -> Iterator[Link]:
        """Sentence numbers within each document, from 0. With `presplit` they are line numbers; each occurs once."""
        ids = zip(self._ids(0), self._ids(1), strict=True)
        return map(Link, self._numbers(0), self._numbers(1), self._layout.scores.tolist(), ids)

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Write the format that the extension names, or TSV to standard output."""
        if path is None:
            return super().write()
        path = Path(path)
        extension = _checked_extension(path)
        if extension == ".links":
            return write_links(path, self.links(), headed=len(self._texts[0].documents) > 1)
        if extension == ".tmx":
            return write_tmx(path, map(as_unit, self._paired), *self.languages)
        if extension == ".txt":
            return write_aligned_text(path, [pair[:2] for pair in self._paired])
        return super().write(path)

    @property
    def _paired(self) -> SentenceRows:
        return self.rows.take(self.rows.paired)

    def _ids(self, which: int) -> list[str]:
        side = self._texts[which]
        return [side.corpus.ids[document] for document in side.documents[self._layout.documents].tolist()]

    def _places(self, which: int) -> Ints:
        side, runs = self._texts[which], self._layout.runs[which]
        present = runs.stops > runs.starts
        starts, ends = np.full((2, len(present)), -1)
        starts[present] = side.sentences.starts[runs.starts[present]]
        ends[present] = side.sentences.ends[runs.stops[present] - 1]
        return np.array([side.documents[self._layout.documents], starts, ends - starts], np.int32)

    def _numbers(self, which: int) -> list[tuple[int, ...]]:
        side, runs = self._texts[which], self._layout.runs[which]
        firsts = side.sentences.bounds[self._layout.documents]
        spelled_out = cache(lambda start, stop: tuple(range(start, stop)))  # documents repeat the same few runs
        numbers = list(map(spelled_out, (runs.starts - firsts).tolist(), (runs.stops - firsts).tolist()))
        blank = ~side.filled
        for row in np.flatnonzero((runs.sums(blank) > 0) & (runs.stops - runs.starts > 1)).tolist():
            numbers[row] = tuple(number for number in numbers[row] if not blank[firsts[row] + number])
        return numbers


def as_unit(pair: SentencePair) -> Unit:
    properties = {"x-score": f"{pair.score:.3f}", "x-source-id": pair.source_id, "x-target-id": pair.target_id}
    return Unit(pair.source, pair.target, properties)


def check_sentence_output(path: Path | None, inputs: Iterable[Path] = ()) -> None:
    """Fail now, before the work, if `SentenceAlignment.write` could not write to `path`."""
    if path is not None:
        inputs = list(inputs)
        for file in aligned_text_paths(path) if _checked_extension(path) == ".txt" else [path]:
            check_writable(file, inputs)


def _checked_extension(path: Path) -> str:
    if format_of(path) not in _EXTENSIONS:
        raise OutputError(f"Cannot write {path}: the extension must be one of{' '.join(_EXTENSIONS)}.")
    return format_of(path)


def _covered(side: Split, runs: Runs) -> Flags:
    covered = np.zeros(len(side.sentences.starts), np.bool_)
    covered[runs.sentences()] = True
    return covered & side.filled


def _in_order(texts: tuple[Split, Split], runs: tuple[Runs, Runs], alone: list[Ints], scores: Floats) -> _Layout:
    """Before each pair come the lone source sentences that precede it, then the lone target ones."""
    owners = [side.sentences.owners() for side in texts]
    documents = np.concatenate([owners[0][alone[0]], owners[1][alone[1]], owners[0][runs[0].starts]])
    following = [np.searchsorted(one.starts, numbers) for one, numbers in zip(runs, alone, strict=True)]
    order = np.lexsort((np.concatenate([*following, np.arange(len(scores))]), documents))
    nothing = [np.zeros_like(numbers) for numbers in alone]

    def column(*parts: Ints) -> Ints:
        return np.concatenate(parts)[order]

    source = Runs(column(alone[0], nothing[1], runs[0].starts), column(alone[0] + 1, nothing[1], runs[0].stops))
    target = Runs(column(nothing[0], alone[1], runs[1].starts), column(nothing[0], alone[1] + 1, runs[1].stops))
    return _Layout(documents[order], (source, target), np.append(np.zeros(len(order) - len(scores)), scores)[order])
