"""Scores candidates, learns from the surest of them, and scores again."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.documents.candidates import Candidates, Effort, Finder
from crosspair.documents.evidence import Evidence, Learner
from crosspair.documents.features import pair_features, with_context, with_overlap
from crosspair.documents.side import Side
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Features, Prior
from crosspair.matching.one_to_one import choose
from crosspair.spill import GrowingArray
from crosspair.workers import Workers, slices

PRIOR = Path(__file__).with_name("translation_prior.json")
FINAL_PRIOR = Path(__file__).with_name("final_prior.json")
HANDFUL_PRIOR = Path(__file__).with_name("handful_prior.json")
HANDFUL = 10  # documents a side; so few have hardly any rivals, and leading them means little

_LEARNABLE = 0.2  # less likely pairs never teach
_FEWEST_TEACHERS = 3  # unrelated collections stay below this, and so cannot train on their own mistakes
_SETTLED = 0.9  # a source with a likelier partner is not searched again
_ENOUGH_SETTLED, _HOPELESS = 200, 0.01  # an also-ran with less overlap than all but this share of them is passed over
_CROWD = 100_000  # targets
_MOST_ROUNDS = 7
_LEAST_GROWTH = 1.02
_FIRST_SAMPLE_TOKENS = 150_000
_FIRST_SAMPLE_DOCUMENTS = 300
_ENOUGH_TOKENS = 350_000  # more text than this barely improves the lexicon
_TOKENS_PER_STEP = _CANDIDATES_PER_STEP = 100_000

Described = tuple[Candidates, Features]


@dataclass(frozen=True, slots=True)
class Round:
    """Every candidate of the sources searched, judged by one state of the evidence."""

    evidence: Evidence
    candidates: Candidates
    features: Features
    log_odds: Floats  # of each candidate alone
    probabilities: Floats
    counts: tuple[int, float]  # the sources searched, and the same share of the targets

    def surest(self) -> Candidates:
        """As many of the best pairs as are expected to be right."""
        chosen = choose(self.candidates.sources, self.candidates.targets, self.probabilities)
        chosen = chosen[: round(self.probabilities[chosen].sum())]
        return self.candidates.keep(chosen[self.probabilities[chosen] >= _LEARNABLE])


class Engine:
    """`ranges` limits each source to a run of targets; `fewest` candidates are compared for every source."""

    def __init__(
        self, source: Side, target: Side, seed: Lexicon, ranges: Ints, prior: Prior, workers: Workers, fewest: int = 2
    ) -> None:
        self.source, self.target, self.prior, self._workers = source, target, prior, workers
        self._ranges = ranges
        self._finder = Finder(source, target, ranges, workers)
        self.learner = Learner(source, target, seed, workers)
        self._partners = np.full(len(source), -1)  # in the pairs that the evidence was learned from
        postings = max(1500, round(7 * len(target) ** 0.5))
        # Among many targets, those that share a source's rarest words outnumber the places, and length must choose.
        crowded = self._crowded = len(target) > _CROWD
        self._glance = Effort(postings, max(12, fewest), max(2, fewest), max(6, fewest), 4.0 * crowded)
        self._scrutiny = Effort(12_000 + 4 * postings, max(40, fewest), max(2, fewest), max(24, fewest), 1.5 * crowded)

    def run(self) -> Round:
        """Where few documents have a partner, a near miss is mostly a sibling; where most do, a free translation.

        Only the final verdict knows that share, because a learning round that did would feed on its own estimate.
        """
        last, final = deque(self.rounds(), maxlen=1)[0], Prior.load(FINAL_PRIOR)
        features = with_overlap(last.features, last.log_odds, last.probabilities, last.counts)
        log_odds = final.log_odds(features)
        # It learned low overlap mostly among near-duplicates, and alone it is too wary of collections without them.
        first = last.log_odds + self.prior.overlap_weight * features["paired"]
        log_odds += np.maximum(first - log_odds, 0) / 2
        if max(len(self.source), len(self.target)) <= HANDFUL:
            log_odds = (log_odds + Prior.load(HANDFUL_PRIOR).log_odds(features)) / 2
        scores = final.probabilities(last.candidates.sources, last.candidates.targets, log_odds, last.counts)
        return replace(last, features=features, log_odds=log_odds, probabilities=scores)

    def rounds(self) -> Iterator[Round]:
        """Learn on a growing sample of the sources. The last round covers them all."""
        order = np.random.default_rng(0).permutation(len(self.source))
        tokens = np.cumsum(self.source.lengths[order])
        size = max(_FIRST_SAMPLE_DOCUMENTS, int(np.searchsorted(tokens, _FIRST_SAMPLE_TOKENS)))
        evidence, best_share = self.learner.from_seed(), 0.0
        for number in range(1, _MOST_ROUNDS + 1):
            sample = np.sort(order[:size])
            described = self._describe(evidence, sample, self._glance, f"Learning words, round {number}")
            latest = self._judge(evidence, described, len(sample))
            yield latest
            sure = latest.surest()
            share = len(sure.sources) / len(sample)
            teaches, settled = len(sure.sources) >= _FEWEST_TEACHERS, number > 2 and share < best_share * _LEAST_GROWTH
            if len(sample) == len(order) and (settled or not teaches or number == _MOST_ROUNDS):
                yield self._judge(evidence, self._look_again(latest, described), len(order))
                return
            if teaches:
                evidence = self.learner.from_pairs(sure.sources, sure.targets, evidence.lexicon)
                self._partners[:] = -1
                self._partners[sure.sources] = sure.targets
            if number > 1 and len(sample) < len(order) and self.source.lengths[sure.sources].sum() > _ENOUGH_TOKENS:
                break
            size, best_share = 4 * size, max(best_share, share)
        described = self._describe(evidence, np.arange(len(order)), self._glance, "Comparing documents")
        described = self._look_again(self._judge(evidence, described, len(order)), described)
        yield self._judge(evidence, described, len(order))

    def _look_again(self, latest: Round, described: Described) -> Described:
        """Search harder for the sources still in doubt."""
        candidates, features = described
        settled = np.zeros(len(self.source), np.bool_)
        settled[candidates.sources[latest.probabilities >= _SETTLED]] = True
        evidence, effort = latest.evidence, self._scrutiny
        if self._crowded and settled.sum() >= _ENOUGH_SETTLED:
            overlaps = candidates.overlap[latest.probabilities >= _SETTLED]
            effort = effort._replace(least_overlap=float(np.quantile(overlaps, _HOPELESS)))
        del latest  # its features are the largest thing in memory
        kept = np.flatnonzero(settled[candidates.sources])
        earlier = (
            (candidates.keep(kept[part]), {name: values[kept[part]] for name, values in features.items()})
            for part in slices(len(kept), _CANDIDATES_PER_STEP)
        )
        return _together(chain(earlier, self._steps(evidence, np.flatnonzero(~settled), effort, "Searching harder")))

    def _describe(self, evidence: Evidence, sources: Ints, effort: Effort, stage: str) -> Described:
        return _together(self._steps(evidence, sources, effort, stage))

    def _steps(self, evidence: Evidence, sources: Ints, effort: Effort, stage: str) -> Iterator[Described]:
        finder, source, target = self._finder, self.source, self.target
        translations = finder.translations(evidence)

        def describe(rows: Ints) -> Described:
            found = finder.find(translations, evidence.length_ratio, rows, effort)
            return found, pair_features(source, target, evidence, found)

        step = max(1, int(_TOKENS_PER_STEP / source.lengths.mean()))
        # Sources of one group go together, so that a step reads few of the index's shards.
        sources = sources[np.argsort(self._ranges[sources, 0], kind="stable")]
        return self._workers.spread(describe, [sources[part] for part in slices(len(sources), step)], stage)

    def _judge(self, evidence: Evidence, described: Described, searched: int) -> Round:
        candidates, features = described
        features = with_context(features, candidates, self._partners[candidates.sources] == candidates.targets)
        log_odds, counts = self.prior.log_odds(features), (searched, len(self.target) * searched / len(self.source))
        scores = self.prior.probabilities(candidates.sources, candidates.targets, log_odds, counts)
        return Round(evidence, candidates, features, log_odds, scores, counts)


def _together(parts: Iterable[Described]) -> Described:
    found: list[Candidates] = []
    columns: dict[str, GrowingArray] = defaultdict(lambda: GrowingArray(np.float32))
    for candidates, features in parts:
        found.append(candidates)
        for name, values in features.items():
            columns[name].append(values)
    features = {name: column.finish() for name, column in columns.items()}
    return Candidates(*map(np.concatenate, zip(*found, strict=True))), features
