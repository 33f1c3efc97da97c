"""Finds the reused runs of sentences between two sides, each in one language.

A round retrieves source sentences for every suspicious one, compares the surroundings of the promising pairs, follows
chains through those cells, and judges each cell and then each run. The surest runs teach the next round word pairs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crosspair.arrays import Flags, Floats, Ints, ranks_within
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Features, Prior
from crosspair.reuse.cells import Cells, Retriever, along_diagonals, surroundings
from crosspair.reuse.chains import JUMP, Chains, follow_chains
from crosspair.reuse.comparison import Comparer
from crosspair.reuse.context import contenders, context_features
from crosspair.reuse.groups import highest
from crosspair.reuse.links import Links, learn_links, strongest
from crosspair.reuse.runs import Runs, gather_runs, restrained, run_features
from crosspair.reuse.side import Side
from crosspair.workers import Workers, slices

PRIORS = Path(__file__).with_name("priors")
ROUNDS = 4

_CELLS_PER_STEP = 8192
_GROWTH = (0.004, 5, 7), (0.05, 5, JUMP), (0.05, 5, JUMP)  # the chance that makes a cell an anchor, and its reaches
_TEACHING_RUN, _TEACHING_CELL = 0.3, 0.5
_LEAST_PROGRESS = 1.04  # in teaching cells, for another round to be worth its time
_NO_RIVAL = -3.0
_EXEMPT = -1.0  # the most evidence that a reference or boilerplate gives

Judge = Callable[[str, Features], Floats]
"""Gives the log-odds of "cells", of "members" of a passage, of "runs", or that their "wording" is no retelling."""


class Findings(NamedTuple):
    comparer: Comparer
    cells: Cells  # all that were compared
    evidence: Floats
    contenders: Cells
    members: Floats  # each contender's chance of lying in a passage
    runs: Runs  # of contenders
    scores: Floats  # of each run


def by_priors(kind: str, features: Features) -> Floats:
    return _prior(kind).log_odds(features)


@dataclass(frozen=True, slots=True)
class Engine:
    suspicious: Side
    source: Side
    exempt: tuple[Flags, Flags]  # the sentences of each side that are no evidence
    copies: Ints  # for each source sentence, the first with the same words
    selves: Ints  # the source that each suspicious document itself is, or -1
    workers: Workers
    judge: Judge = by_priors

    def find(self, seeds: Lexicon, rounds: int = ROUNDS) -> Findings:
        """`seeds` is a lexicon between the sides' stems."""
        retriever = Retriever(self.suspicious, self.source, self.exempt, self.copies, self.selves)
        lexicon, stretch, taught = seeds, 0.05, 1.0
        known = np.empty(0, np.int64)
        for later in reversed(range(rounds)):
            links = Links.of(lexicon, self.suspicious, self.source)
            hits = retriever.search(links, self.workers)
            comparer = Comparer(self.suspicious, self.source, links, stretch)
            findings = self.conclude(comparer, *self._explore(comparer, hits, known))
            teachers, passages = _teachers(findings)
            if not later or len(passages) <= _LEAST_PROGRESS * taught:
                break
            taught, known = len(passages), findings.runs.cells.keys
            lexicon = strongest(seeds, learn_links(self.suspicious, self.source, *teachers, passages, self.workers))
            ratios = np.log(self.suspicious.lengths[teachers.rows] / self.source.lengths[teachers.columns])
            stretch = float(np.median(ratios)) * len(ratios) / (len(ratios) + 5)
        return findings

    def conclude(self, comparer: Comparer, cells: Cells, evidence: Floats) -> Findings:
        sides = self.suspicious, self.source
        chains = follow_chains(cells, evidence, *sides)
        places = contenders(cells, evidence, chains)
        chosen, chains = cells.take(places), Chains(*(column[places] for column in chains))
        own = comparer.features(chosen) | {"evidence": evidence[places]}
        own["rival"] = _rivals(cells, evidence, self.source)[chosen.rows]
        own["background"] = _background(cells, evidence, chosen, *sides)
        own["member"] = expit(self.judge("members", context_features(chosen, own, chains, *sides)))
        runs = gather_runs(chosen, own["member"], *sides)
        odds: Floats = np.empty(0)
        if len(runs.places):
            odds = restrained(self.judge("runs", run_features(runs, own, *sides)), runs, own)
        return Findings(comparer, cells, evidence, chosen, own["member"], runs, expit(odds))

    def _explore(self, comparer: Comparer, hits: Cells, known: Ints) -> tuple[Cells, Floats]:
        """Compare the hits, and then more and more cells around those that look like part of a passage."""
        sides = self.suspicious, self.source
        cells = Cells.of(np.append(along_diagonals(hits, *sides), known))
        evidence = self._weigh(comparer, cells)
        for least, *reaches in _GROWTH:
            chances = follow_chains(cells, evidence, *sides).chances
            near = Cells.of(surroundings(cells.take(chances > least), *sides, *reaches))
            fresh = near.take(cells.find(near.keys) < 0)
            if not len(fresh.rows):
                break
            places = np.searchsorted(cells.keys, fresh.keys)
            evidence = np.insert(evidence, places, self._weigh(comparer, fresh))
            cells = Cells(*(np.insert(old, places, new) for old, new in zip(cells, fresh, strict=True)))
        return cells, evidence

    def _weigh(self, comparer: Comparer, cells: Cells) -> Floats:
        def weigh(part: slice) -> Floats:
            return self.judge("cells", comparer.features(cells.take(part)))

        evidence = np.concatenate([*self.workers.spread(weigh, slices(len(cells.rows), _CELLS_PER_STEP), "Comparing")])
        exempt = self.exempt[0][cells.rows] | self.exempt[1][cells.columns]
        return np.where(exempt, np.minimum(evidence, _EXEMPT), evidence)


def _teachers(findings: Findings) -> tuple[Cells, Ints]:
    """The surest cells of the surest runs, in order of run, and the run of each."""
    runs = findings.runs
    entries = runs.leading[np.argsort(runs.numbers[runs.leading], kind="stable")]
    entries = entries[findings.scores[runs.numbers[entries]] > _TEACHING_RUN]
    entries = entries[findings.members[runs.places[entries]] > _TEACHING_CELL]
    return runs.cells.take(entries), runs.numbers[entries]


def _rivals(cells: Cells, evidence: Floats, source: Side) -> Floats:
    """For each row, the evidence of its third best source document. A high one marks words that match anything."""
    strong = np.flatnonzero(evidence > _NO_RIVAL)
    rows, documents = cells.rows[strong], source.documents[cells.columns[strong]]
    firsts = np.flatnonzero((np.diff(rows, prepend=-1) > 0) | (np.diff(documents, prepend=-1) != 0))
    rows, best = rows[firsts], np.maximum.reduceat(evidence[strong], firsts)
    third = ranks_within(rows, best) == 2
    rivals = np.full(cells.rows.max(initial=0) + 1, _NO_RIVAL, np.float32)
    rivals[rows[third]] = np.minimum(best[third], 4)
    return rivals


def _background(cells: Cells, evidence: Floats, chosen: Cells, suspicious: Side, source: Side) -> Floats:
    """The mean evidence between each chosen cell's row and its source document, and between its column and its
    suspicious document. It is high where the two texts share a subject, so that everything matches a little."""
    means = []
    for ours, theirs, side in (0, 1, source), (1, 0, suspicious):
        keys = [one[ours].astype(np.int64) << 32 | side.documents[one[theirs]] for one in (cells, chosen)]
        distinct, groups = np.unique(keys[0], return_inverse=True)
        values = np.clip(evidence, -8, 3)
        mean = (np.bincount(groups, values) - highest(groups, values) - 8) / (np.bincount(groups) + 1)
        means.append(mean[np.searchsorted(distinct, keys[1])])
    return (means[0] + means[1]) / 2


@cache
def _prior(kind: str) -> Prior:
    return Prior.load(PRIORS / f"{kind}.json")
