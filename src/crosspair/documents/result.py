"""What document alignment returns."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Ints, ranks_within
from crosspair.documents.duplicates import Duplicates
from crosspair.documents.matches import COPY, KINDS, LIKELY, UNSAID, Matches
from crosspair.documents.scope import UNDATED, Scope
from crosspair.documents.support import Support
from crosspair.formats.crawl_output import is_crawl_output, write_crawl_pairs
from crosspair.lexicon.lexicon import Lexicon
from crosspair.results import Table, counted
from crosspair.workers import Workers

_UNRELATED_SHARE = 0.01


class DocumentPair(NamedTuple):
    source_id: str
    target_id: str
    score: float  # with the default method, the estimated probability that the pair is right
    kind: str  # translation, comparable or copy; the published methods do not say


class ExplainedPair(NamedTuple):
    source_id: str
    target_id: str
    score: float
    kind: str
    words: str  # the most telling word pairs, as in "bibliothèque=library noyau=kernel"


class Unpaired(NamedTuple):
    side: str
    id: str
    reason: str
    nearest_id: str | None
    nearest_score: float | None


@dataclass(frozen=True, slots=True)
class Workings:
    """What a result was made from, for the parts of it that are worked out only on request."""

    scope: Scope
    duplicates: Duplicates | None
    candidates: Matches
    given: Lexicon
    workers: Workers


class DocumentPairs(Table[DocumentPair]):
    """Pairs, best first. `source` and `target` are the corpora, and `matches` the same pairs as indexes into them."""

    def __init__(self, matches: Matches, workings: Workings) -> None:
        self.source, self.target = workings.scope.source, workings.scope.target
        self.matches, self._workings = matches, workings
        source_ids, target_ids = self.source.ids, self.target.ids
        columns = (column.tolist() for column in matches)
        rows = [DocumentPair(source_ids[s], target_ids[t], p, KINDS[k]) for s, t, p, k in zip(*columns, strict=True)]
        super().__init__(DocumentPair, rows)

    @cached_property
    def unpaired(self) -> Table[Unpaired]:
        """Every document that is in no pair, with the reason."""
        return Table(Unpaired, [*self._unpaired_on(0), *self._unpaired_on(1)])

    @cached_property
    def lexicon(self) -> Lexicon:
        """The word translations that the likely pairs show."""
        return self._support.lexicon()

    def explained(self) -> Table[ExplainedPair]:
        """The pairs, each with the words that support it."""
        words = (" ".join(map("=".join, pairs)) for pairs in self._support.words())
        return Table(ExplainedPair, [ExplainedPair(*pair, shown) for pair, shown in zip(self, words, strict=True)])

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Also writes `.docalign` and `.wmt16`."""
        if path is None or not is_crawl_output(Path(path)):
            return super().write(path)
        scored = zip(*(column.tolist() for column in self.matches[:3]), strict=True)
        return write_crawl_pairs(Path(path), self.source, self.target, list(scored))

    def summary(self) -> str:
        kinds = Counter(pair.kind for pair in self)
        of_kinds = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common() if kind)
        sides = (
            f"{len(np.unique(paired)):,} of {len(corpus):,} {role} documents ({corpus.language})"
            for role, corpus, paired in (
                ("source", self.source, self.matches.sources),
                ("target", self.target, self.matches.targets),
            )
        )
        skipped = len(self.source.skipped) + len(self.target.skipped)
        return "".join(
            [
                counted(len(self), "pair"),
                f" ({of_kinds})" if set(kinds) - {"", "translation"} else "",
                f", with {' and '.join(sides)}.",
                f" {skipped:,} skipped as unreadable." if skipped else "",
            ]
        )

    def doubt(self) -> str | None:
        """Why there are hardly any pairs, if so."""
        smaller = min(len(self.source), len(self.target))
        if len(self) >= _UNRELATED_SHARE * smaller:
            return None
        candidates = self._workings.candidates
        if self._workings.duplicates is None and not len(candidates.scores):
            return "No source shares a word with a target. Try --method auto, which learns the words."
        if self._workings.duplicates is None or (candidates.scores >= LIKELY).sum() >= _UNRELATED_SHARE * smaller:
            return "Hardly any pair reaches --min-score."
        return (
            f"{'Under 1% of the' if self else 'No'} documents found a partner: the collections look unrelated. "
            "Whole documents are paired, so cut both sides into the same chapters. "
            "If they share few names or numbers, add --lexicon or --vectors."
        )

    @cached_property
    def _support(self) -> Support:
        matches, workings = self.matches, self._workings
        best = ranks_within(matches.sources, matches.scores) == 0
        sure: Flags = best & (matches.kinds != COPY) & ((matches.scores >= LIKELY) | (matches.kinds == UNSAID))
        return Support(self.source, self.target, matches, sure, workings.given, workings.workers)

    def _unpaired_on(self, side: int) -> Iterator[Unpaired]:
        scope, duplicates, candidates = self._workings.scope, self._workings.duplicates, self._workings.candidates
        corpus, other = ((self.source, self.target), (self.target, self.source))[side]
        keys, lengths = (scope.source_keys, scope.target_keys)[side], corpus.tokens.lengths
        originals: Ints = duplicates.originals[side] if duplicates else np.arange(len(corpus))
        best = candidates.keep(ranks_within(candidates.ends[side], candidates.scores) == 0)
        nearest = dict(
            zip(
                best.ends[side].tolist(),
                zip(best.ends[1 - side].tolist(), best.scores.tolist(), strict=True),
                strict=True,
            )
        )
        for index in np.setdiff1d(np.arange(len(corpus)), self.matches.ends[side]).tolist():
            partner, score = nearest.get(index, (None, None))
            if not lengths[index]:
                reason = "no words"
            elif keys[index] == UNDATED:
                reason = "no date"
            elif originals[index] != index:
                reason = f"duplicate of {corpus.ids[originals[index]]}"
            else:
                reason = "no candidate" if partner is None else "no likely partner"
            nearest_id = None if partner is None else other.ids[partner]
            yield Unpaired(("source", "target")[side], corpus.ids[index], reason, nearest_id, score)
