"""Spends a sentence encoder on the cells that words leave in doubt: unsure runs, and the edges of sure ones."""

from typing import TYPE_CHECKING

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, ranks_within
from crosspair.reuse.cells import Cells
from crosspair.reuse.engine import Engine, Findings
from crosspair.reuse.groups import highest
from crosspair.reuse.side import Side

if TYPE_CHECKING:
    from crosspair.encoder import Encoder

_ROUNDS = 3  # a passage may grow by a sentence in each
_DOUBTFUL_CELL = 0.03, 0.9
_SURE_RUN = 0.98
_SAMPLE_OF_RUN = 3
_MOST_TOKENS = 96
# Closeness runs from unrelated sentences at 0 to identity at 1.
_EVEN, _STEEPNESS, _LIMITS = 0.48, 15.0, (-6.0, 8.0)
_USUAL_COSINE, _USUAL_WEIGHT = 0.18, 200  # of unrelated sentences, and the pairs that this counts for
_PARTIAL = 0.18  # a sentence lies further from the translation of only a part of it
_WORDS_KEPT = 0.9  # the encoder sees the same words, so the two do not add up in full
_BACKGROUND = 300


class _Embeddings:
    def __init__(self, side: Side, encoder: "Encoder") -> None:
        self._side, self._encoder = side, encoder
        self.places = np.full(len(side), -1)
        self.rows: Floats = np.empty((0, 0), np.float32)

    def add(self, sentences: Ints) -> int:
        fresh = np.unique(sentences[self.places[sentences] < 0])
        if len(fresh):
            self.places[fresh] = len(self.rows) + np.arange(len(fresh))
            made = self._encoder.embed(self._side.texts(fresh), _MOST_TOKENS)
            self.rows = np.concatenate([self.rows, made]) if len(self.rows) else made
        return len(fresh)


def settle_doubts(engine: Engine, by_words: Findings, encoder: "Encoder") -> Findings:
    ours, theirs = _Embeddings(engine.suspicious, encoder), _Embeddings(engine.source, encoder)
    findings, cells = by_words, by_words.cells
    for _ in range(_ROUNDS):
        asked = _doubtful(findings)
        if not ours.add(asked.rows) + theirs.add(asked.columns):
            break
        known = (ours.places[cells.rows] >= 0) & (theirs.places[cells.columns] >= 0)
        known &= ~engine.exempt[0][cells.rows] & ~engine.exempt[1][cells.columns]
        pairs = cells.take(known)
        mismatch = np.abs(np.log(engine.suspicious.lengths[pairs.rows] / engine.source.lengths[pairs.columns]))
        even = _EVEN - _PARTIAL * np.minimum(mismatch, np.log(2))
        support = np.clip(_STEEPNESS * (_closeness(ours, theirs, pairs) - even), *_LIMITS)
        evidence = by_words.evidence.copy()
        evidence[known] = _WORDS_KEPT * evidence[known] + support
        findings = engine.conclude(by_words.comparer, cells, evidence)
    return findings


def _doubtful(findings: Findings) -> Cells:
    runs, members, cells = findings.runs, findings.members, findings.contenders
    asked = (members > _DOUBTFUL_CELL[0]) & (members < _DOUBTFUL_CELL[1]) & (ranks_within(cells.rows, members) < 2)
    # What lies well inside a sure run is part of it either way.
    sure = np.flatnonzero(findings.scores[runs.numbers] > _SURE_RUN)
    firm = sure[members[runs.places[sure]] >= _DOUBTFUL_CELL[1]]
    asked &= ~_enclosed(cells, runs.cells.take(firm), runs.numbers[firm])
    numbers, places = runs.numbers[runs.leading], runs.places[runs.leading]
    sampled = (findings.scores[numbers] <= _SURE_RUN) & (ranks_within(numbers, members[places]) < _SAMPLE_OF_RUN)
    asked[places[sampled]] = True
    return cells.take(asked)


def _enclosed(cells: Cells, firm: Cells, numbers: Ints) -> Flags:
    """Which cells lie within the rows and the columns that the firm cells of one run span."""
    if not len(numbers):
        return np.zeros(len(cells.rows), np.bool_)
    run = numbers[np.minimum(np.searchsorted(firm.rows, cells.rows), len(numbers) - 1)]
    inside = [
        (asked >= -highest(numbers, -own)[run]) & (asked <= highest(numbers, own)[run])
        for asked, own in zip(cells, firm, strict=True)
    ]
    return inside[0] & inside[1]


def _closeness(ours: _Embeddings, theirs: _Embeddings, cells: Cells) -> Floats:
    cosines = np.einsum("ij,ij->i", ours.rows[ours.places[cells.rows]], theirs.rows[theirs.places[cells.columns]])
    background = np.einsum("ik,jk->ij", ours.rows[:_BACKGROUND], theirs.rows[:_BACKGROUND])
    weight = background.size / (background.size + _USUAL_WEIGHT)
    unrelated = min(weight * np.median(background) + (1 - weight) * _USUAL_COSINE, 0.9)
    return (cosines - unrelated) / (1 - unrelated)
