"""Word translation probabilities by EM with a diagonal prior, both directions at once.

A link counts by the product of its posteriors in the two directions, so a rare word cannot collect what the other
direction explains better. Kernels visit a block by source word, with that word's row of the table spread over a
dense array: a look-up then stays in the processor's cache, where a hash table of all pairs would not.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, Sparse, bounds_of
from crosspair.jit import kernel
from crosspair.lexicon.lexicon import Lexicon
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

ROUNDS = 5
TENSION = 2.0  # how fast the prior falls away from the diagonal; the product of two posteriors doubles it
NULL_ODDS = 0.08  # of a word that translates nothing
REACH = 150  # tokens either side of the diagonal, which keeps a very long pair linear in time
MIN_SHARE = 0.002  # of a word's count, for a pair to stay in the table
MIN_PROBABILITY = 0.01
MAX_PAIRS = 20_000_000
DOUBT = 0.5  # occurrences held back from each word, so that one chance meeting gives no certainty
LINK_POSTERIOR = 0.1
BLOCK_TOKENS = 400_000

Block = tuple[Ragged, Ragged]


class Model(NamedTuple):
    """P(target | source) is a pair's count over `source_totals`, and the reverse is over `target_totals`."""

    counts: Sparse
    source_totals: Floats
    target_totals: Floats
    unseen: float  # the count of a pair that the table lacks


class _Side(NamedTuple):
    """What kernels need of each token."""

    bounds: Ints
    words: Ints
    rising: Floats  # exp(TENSION * relative position); the prior is the smaller ratio of two of these
    falling: Floats
    sums: Floats  # starts as the weight of translating nothing, gains that of each link, and is then inverted


class _Places(NamedTuple):
    """Where each source word occurs."""

    bounds: Ints
    tokens: Ints
    pairs: Ints


class WordAligner:
    """Trains on blocks of aligned rows, which `blocks()` gives anew for each round."""

    def __init__(
        self, blocks: Callable[[], Iterable[Block]], words: tuple[Sequence[str], Sequence[str]], workers: Workers
    ) -> None:
        self._words = words
        self._shape = len(words[0]), len(words[1])
        counts = [np.zeros(size) for size in self._shape]
        pairs = 0
        for block in blocks():
            pairs += int(np.count_nonzero(block[0].lengths * block[1].lengths))
            for total, side in zip(counts, block, strict=True):
                total += np.bincount(side.values, minlength=len(total))
        self._rates = [total / max(total.sum(), 1) for total in counts]
        # An entry of a word list leaves nothing to chance.
        self._doubt = DOUBT * (1 - pairs / max(min(total.sum() for total in counts), 1))
        ones = (np.ones(size, np.float32) for size in self._shape)
        self._model = Model(Sparse.of(csr_array(self._shape, dtype=np.float32)), next(ones), next(ones), 1.0)
        for done in range(ROUNDS):
            workers.report("Learning word pairs", done, ROUNDS)
            table = csr_array(self._shape, dtype=np.float32)
            for part in workers.spread(self._count, blocks()):
                table = table + part
                if table.nnz > MAX_PAIRS:
                    table.data[table.data <= np.median(table.data)] = 0
                    table.eliminate_zeros()
            self._model = self._estimate(table)
        workers.report("Learning word pairs", ROUNDS, ROUNDS)

    def lexicon(self) -> Lexicon:
        counts, source_totals, target_totals, _ = self._model
        sources, targets = Ragged(counts.bounds, counts.columns).owners(), counts.columns
        forward = counts.weights / (source_totals[sources] + np.float32(self._doubt))
        backward = counts.weights / (target_totals[targets] + np.float32(self._doubt))
        lexicon = Lexicon(*self._words, sources, targets, np.minimum(forward, 1), np.minimum(backward, 1))
        return lexicon.keep(np.maximum(forward, backward) >= MIN_PROBABILITY)

    def links(self, block: Block) -> tuple[Ints, Ints]:
        """The linked tokens of a block, as indexes into each side's values."""
        source, target, places = self._prepare(block, self._model)
        linked = np.empty((2, int(min(len(source.words), len(target.words)) / LINK_POSTERIOR) + 1), np.int32)
        count = _find_links(self._model, source, target, places, np.zeros(self._shape[1], np.float32), linked)
        return linked[0, :count], linked[1, :count]

    def _estimate(self, table: csr_array) -> Model:
        totals = (np.maximum(table.sum(axis), 1e-6).astype(np.float32) for axis in (1, 0))
        return Model(Sparse.of(table), next(totals), next(totals), 0.0)

    def _prepare(self, block: Block, model: Model) -> tuple[_Side, _Side, _Places]:
        source = _side(block[0], block[1].lengths, self._rates[0])
        target = _side(block[1], block[0].lengths, self._rates[1])
        by_word = csr_array(
            (block[0].owners(), source.words, np.arange(len(source.words) + 1)), (len(source.words), self._shape[0])
        ).tocsc()
        places = _Places(by_word.indptr.astype(np.int64), by_word.indices.astype(np.int32), by_word.data)
        _sum_posteriors(model, source, target, places, np.full(self._shape[1], model.unseen, np.float32))
        for side, totals in (source, model.source_totals), (target, model.target_totals):
            # Both divisors of a link's two posteriors that belong to this token, as one factor.
            np.reciprocal(side.sums * totals[side.words], out=side.sums)
        return source, target, places

    def _count(self, block: Block) -> csr_array:
        model = self._model
        source, target, places = self._prepare(block, model)
        floors = (MIN_SHARE * np.bincount(target.words, minlength=self._shape[1])).astype(np.float32)
        cells = int(block[0].lengths @ np.minimum(block[1].lengths, 2 * REACH + 1))
        found = Sparse(np.zeros(self._shape[0] + 1, np.int64), np.empty(cells, np.int32), np.empty(cells, np.float32))
        row, sums = np.full(self._shape[1], model.unseen, np.float32), np.zeros(self._shape[1], np.float32)
        met = np.empty(self._shape[1] + 1, np.int32)
        count = _count_pairs(model, source, target, places, floors, row, sums, met, found)
        part = Sparse(found.bounds, found.columns[:count].copy(), found.weights[:count].copy()).matrix(self._shape[1])
        return part.tocsc().tocsr()  # sorts each row in linear time


def learn_from_tokens(
    source: Ragged,
    target: Ragged,
    source_words: Sequence[str],
    target_words: Sequence[str],
    workers: Workers | None = None,
) -> Lexicon:
    """Learn from token arrays whose row `i` translate each other. The lexicon is numbered as the given words."""
    if source.rows != target.rows:
        raise ValueError(f"{source.rows} source rows cannot be aligned with {target.rows} target rows")
    filled = np.flatnonzero((source.lengths > 0) & (target.lengths > 0))
    if not len(filled):
        return Lexicon.empty(source_words, target_words)
    numbers = bounds_of((source.lengths + target.lengths)[filled])[:-1] // BLOCK_TOKENS
    blocks = [(source.take(rows), target.take(rows)) for rows in np.split(filled, np.flatnonzero(np.diff(numbers)) + 1)]
    return WordAligner(lambda: blocks, (source_words, target_words), workers or Workers()).lexicon()


def learn_from_corpora(source: Corpus, target: Corpus, workers: Workers | None = None) -> Lexicon:
    """Learn from two corpora whose document `i` translate each other. The lexicon is numbered as they are."""
    return learn_from_tokens(source.tokens, target.tokens, source.words, target.words, workers)


def _side(tokens: Ragged, other_lengths: Ints, rates: Floats) -> _Side:
    lengths = tokens.lengths
    offsets = np.arange(len(tokens.values)) - np.repeat(tokens.bounds[:-1], lengths)
    rising = np.exp(TENSION * (offsets + 0.5) / np.repeat(lengths, lengths)).astype(np.float32)
    falling = 1 / rising
    # The prior's sum over the other side, as an integral.
    prior = (2 - falling - rising * np.float32(np.exp(-TENSION))) / TENSION
    reached = np.repeat(np.clip(other_lengths, 1, 2 * REACH + 1), lengths)
    null = (NULL_ODDS * prior * reached * rates[tokens.values]).astype(np.float32)
    return _Side(tokens.bounds, tokens.values, rising, falling, null)


@kernel
def _band(source_bounds: Ints, target_bounds: Ints, pair: int, token: int) -> tuple[np.uint64, np.uint64]:
    """The target tokens that a source token may translate. Unsigned indexes spare Numba's test for negative ones."""
    first, stop = target_bounds[pair], target_bounds[pair + 1]
    if stop - first > 2 * REACH:
        centre = first + (token - source_bounds[pair]) * (stop - first) // (
            source_bounds[pair + 1] - source_bounds[pair]
        )
        first, stop = max(first, centre - REACH), min(stop, centre + REACH + 1)
    return np.uint64(first), np.uint64(stop)


@kernel
def _spread(model: Model, word: int, row: Floats, clear: bool) -> None:
    for at in range(model.counts.bounds[word], model.counts.bounds[word + 1]):
        row[model.counts.columns[at]] = 0 if clear else model.counts.weights[at]


@kernel
def _sum_posteriors(model: Model, source: _Side, target: _Side, places: _Places, row: Floats) -> None:
    bounds, tokens, pairs = places
    words, rising, falling, sums = target.words, target.rising, target.falling, target.sums
    shares = np.float32(1) / model.target_totals
    for word in range(len(bounds) - 1):
        if bounds[word] == bounds[word + 1]:
            continue
        _spread(model, word, row, False)
        share = np.float32(1) / model.source_totals[word]
        for at in range(bounds[word], bounds[word + 1]):
            token = tokens[at]
            up, down, total = source.rising[token], source.falling[token], np.float32(0)
            first, stop = _band(source.bounds, target.bounds, pairs[at], token)
            for other in range(first, stop):
                translation = np.uint32(words[other])
                weight = row[translation] * min(up * falling[other], down * rising[other])
                sums[other] += weight * share
                total += weight * shares[translation]
            source.sums[token] += total
        _spread(model, word, row, True)


@kernel
def _count_pairs(
    model: Model,
    source: _Side,
    target: _Side,
    places: _Places,
    floors: Floats,
    row: Floats,
    sums: Floats,
    met: Ints,
    found: Sparse,
) -> int:
    bounds, tokens, pairs = places
    words, rising, falling, factors = target.words, target.rising, target.falling, target.sums
    count, uniform = 0, model.unseen > 0
    for word in range(len(bounds) - 1):
        found.bounds[word + 1] = count
        if bounds[word] == bounds[word + 1]:
            continue
        _spread(model, word, row, False)
        distinct = np.uint64(0)
        for at in range(bounds[word], bounds[word + 1]):
            token = tokens[at]
            up, down, factor = source.rising[token], source.falling[token], source.sums[token]
            first, stop = _band(source.bounds, target.bounds, pairs[at], token)
            for other in range(first, stop):
                translation = np.uint32(words[other])
                weight = row[translation] * min(up * falling[other], down * rising[other])
                # Under a uniform table, the product would square the prior and nothing else.
                link = weight * min(factor, factors[other]) if uniform else weight * factor * weight * factors[other]
                met[distinct] = translation
                distinct += np.uint64((sums[translation] == 0) & (link > 0))
                sums[translation] += link
        floor = 0.0
        for translation in met[:distinct]:
            floor += MIN_SHARE * sums[translation]
        for translation in met[:distinct]:
            if sums[translation] >= min(floor, floors[translation]):
                found.columns[count], found.weights[count] = translation, sums[translation]
                count += 1
            sums[translation] = 0
        found.bounds[word + 1] = count
        _spread(model, word, row, True)
    return count


@kernel
def _find_links(model: Model, source: _Side, target: _Side, places: _Places, row: Floats, linked: Ints) -> int:
    count = 0
    for word in range(len(places.bounds) - 1):
        _spread(model, word, row, False)
        for at in range(places.bounds[word], places.bounds[word + 1]):
            token = places.tokens[at]
            up, down = source.rising[token], source.falling[token]
            first, stop = _band(source.bounds, target.bounds, places.pairs[at], token)
            for other in range(first, stop):
                weight = row[target.words[other]] * min(up * target.falling[other], down * target.rising[other])
                if weight * source.sums[token] * weight * target.sums[other] > LINK_POSTERIOR:
                    linked[0, count], linked[1, count] = token, other
                    count += 1
        _spread(model, word, row, True)
    return count
