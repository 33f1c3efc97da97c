"""What the aligner believes about the two languages, and how it learns more from the pairs that it is sure of."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, Ragged, Sparse, bounds_of
from crosspair.documents.copying import Copying
from crosspair.documents.linking import Linked, Links, link
from crosspair.documents.side import Side
from crosspair.lexicon.cooccurrence import Windows, associate
from crosspair.lexicon.lexicon import Lexicon, best_of, distinct_pairs
from crosspair.workers import Workers, slices

NEAR = 0.5  # the closeness from which a link counts as a translation
_WINDOW = 8  # tokens either side of a word's expected place
_SEED_WEIGHT = 2.0  # in uses of a word
_LEAST_STRENGTH = 0.03
_MOST_TRANSLATIONS = 8
_SUREST = 0.97  # no word is always translated as expected
_TOKENS_PER_STEP = 50_000


class Expectations(NamedTuple):
    """What a translation of one side should contain, and so what its absence costs, in nats."""

    rarity: Floats  # these four are per stem
    best_strength: Floats
    missing_cost: Floats
    unshared_cost: Floats  # for having no link to itself alone
    copy_cost: Floats  # per word


@dataclass(frozen=True, slots=True)
class Evidence:
    lexicon: Lexicon  # of stems, in the order of `table`
    table: Sparse  # strengths, each source stem's strongest first
    gains: Floats  # per entry: what finding it in a pair tells, in nats
    source: Expectations
    target: Expectations
    copying: tuple[Copying, Copying]
    length_ratio: float | None  # the usual log of target tokens over source tokens


class _Tally(NamedTuple):
    """One side of the sure pairs."""

    shares: Floats  # per entry: how often it is its stem's link
    linked: Floats  # per stem: how often it has a link
    mutual: Floats
    copied: Floats  # per word


class Learner:
    """Makes `Evidence` from a seed lexicon of stems and any number of sure pairs."""

    def __init__(self, source: Side, target: Side, seed: Lexicon, workers: Workers) -> None:
        self._sides, self._workers = (source, target), workers
        self._seed = _pruned(seed)
        self._copying = Copying(source.corpus, target.corpus), Copying(target.corpus, source.corpus)

    def from_seed(self) -> Evidence:
        nothing = np.empty(0, np.int64)
        return self.from_pairs(nothing, nothing, self._seed)

    def from_pairs(self, sources: Ints, targets: Ints, previous: Lexicon) -> Evidence:
        """Find candidate word pairs by co-occurrence, let them compete for tokens, and count who wins."""
        source, target = self._sides
        tokens = source.tokens(sources), target.tokens(targets)
        words = source.words(sources), target.words(targets)
        candidates, seeded = _united(self._seed, self._associate(*tokens, previous))
        linked = self.link(*tokens, candidates)

        def tally(side: int) -> _Tally:
            stems = (candidates.sources, candidates.targets)[side]
            links = (linked.source, linked.target)[side]
            counted = _count_links(links, tokens[side], stems, seeded[side], len(self._sides[side].stems))
            return _Tally(*counted, self._copying[side].rates(words[side], words[1 - side]))

        here, there = self._workers.map(tally, (0, 1))
        lexicon = _pruned(replace(candidates, forward=here.shares, backward=there.shares))
        table = _table(lexicon)
        odds = lexicon.forward / target.chance[lexicon.targets], lexicon.backward / source.chance[lexicon.sources]
        return Evidence(
            lexicon,
            table,
            np.log1p(np.minimum(*odds)),
            _expectations(source, lexicon.sources, table.weights, here),
            _expectations(target, lexicon.targets, table.weights, there),
            self._copying,
            float(np.median(np.log(tokens[1].lengths / tokens[0].lengths))) if len(sources) else None,
        )

    def link(self, here: Ragged, there: Ragged, lexicon: Lexicon) -> Linked:
        table, target_stems = _table(lexicon), len(lexicon.target_words)
        step = max(1, _TOKENS_PER_STEP * here.rows // max(len(here.values), 1))
        parts = self._workers.map(
            lambda rows: link(here.part(rows), there.part(rows), table, target_stems), slices(here.rows, step)
        )
        source, target, expected, anchors = zip(*parts, strict=True)
        source_links, target_links = (Links(*map(np.concatenate, zip(*side, strict=True))) for side in (source, target))
        return Linked(source_links, target_links, np.concatenate(expected), np.concatenate(anchors))

    def _associate(self, here: Ragged, there: Ragged, previous: Lexicon) -> Lexicon:
        first, stop = (np.repeat(edge, here.lengths).astype(np.int32) for edge in (there.bounds[:-1], there.bounds[1:]))
        expected = first + self.link(here, there, previous).expected
        windows = Windows(np.maximum(expected - _WINDOW, first), np.minimum(expected + _WINDOW + 1, stop))
        return associate(here, there.values, windows, previous.source_words, previous.target_words, self._workers)


def _count_links(
    links: Links, tokens: Ragged, stems: Ints, seeded: Floats, stem_count: int
) -> tuple[Floats, Floats, Floats]:
    near = links.closeness >= NEAR
    wins = np.bincount(links.entries[near], minlength=len(stems))
    uses = np.bincount(tokens.values, minlength=stem_count)
    # Leaving one use out keeps a pair from vouching for itself.
    shares = (np.maximum(wins - 1, 0) + _SEED_WEIGHT * seeded) / (np.maximum(uses - 1, 0)[stems] + _SEED_WEIGHT)
    linked = np.minimum(np.bincount(stems, shares, stem_count), 1)
    mutual = np.bincount(tokens.values[near & links.mutual], minlength=stem_count)
    return shares.astype(np.float32), linked, linked * (mutual + 1) / (np.bincount(stems, wins, stem_count) + 1.3)


def _expectations(side: Side, stems: Ints, strengths: Floats, tally: _Tally) -> Expectations:
    def cost(rates: Floats) -> Floats:
        return -np.log1p(-_SUREST * rates).astype(np.float32)

    best = best_of(stems, strengths, len(side.stems))
    telling = np.sqrt(1 - side.chance)
    return Expectations(
        side.rarity, best, cost(tally.linked) * telling, cost(tally.mutual) * telling, cost(tally.copied)
    )


def _united(seed: Lexicon, learned: Lexicon) -> tuple[Lexicon, Floats]:
    """Both lexicons' entries, strongest first, and the seed's own two probabilities for the same entries."""
    sources, targets = np.concatenate([seed.sources, learned.sources]), np.concatenate([seed.targets, learned.targets])
    firsts, places = distinct_pairs(sources, targets)
    seeded, found = np.zeros((2, 2, len(firsts)), np.float32)
    seeded[:, places[: len(seed)]] = seed.forward, seed.backward
    found[:, places[len(seed) :]] = learned.forward, learned.backward
    forward, backward = np.maximum(seeded, found)
    united = replace(seed, sources=sources[firsts], targets=targets[firsts], forward=forward, backward=backward)
    order = _strongest_first(united)
    return united.keep(order), seeded[:, order]


def _pruned(lexicon: Lexicon) -> Lexicon:
    strong = lexicon.keep(_strengths(lexicon) >= _LEAST_STRENGTH)
    ordered = strong.keep(_strongest_first(strong))
    return ordered.keep(np.arange(len(ordered)) - _table(ordered).bounds[ordered.sources] < _MOST_TRANSLATIONS)


def _strengths(lexicon: Lexicon) -> Floats:
    return np.sqrt(lexicon.forward * lexicon.backward)


def _strongest_first(lexicon: Lexicon) -> Ints:
    return np.argsort(lexicon.sources - _strengths(lexicon).astype(np.float64) / 2, kind="stable")


def _table(lexicon: Lexicon) -> Sparse:
    bounds = bounds_of(np.bincount(lexicon.sources, minlength=len(lexicon.source_words)))
    return Sparse(bounds, lexicon.targets, _strengths(lexicon))
