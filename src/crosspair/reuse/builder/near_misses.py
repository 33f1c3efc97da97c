"""Wrong sentence pairs to train the scorer on, made from right ones."""

import numpy as np

from crosspair.arrays import Ints, Ragged, spans
from crosspair.reuse.builder.likeness import WordIndex, counts_of
from crosspair.workers import Workers

KINDS = {"similar": 0.35, "random": 0.15, "cut": 0.15, "spliced": 0.15, "extended": 0.15, "copied": 0.05}
SAME_MEANING = 0.8  # the share of common words above which another sentence may well be a right translation too


def near_misses(
    source: Ragged, target: Ragged, words: int, random: np.random.Generator, workers: Workers
) -> tuple[Ragged, Ragged]:
    """A wrong pair for each right one, in which either side is replaced as one of `KINDS` says."""
    rows = np.arange(source.rows)
    changes_source = random.random(source.rows) < 0.5
    sides = []
    for own, other, changed in (source, target, changes_source), (target, source, ~changes_source):
        both = Ragged.join([own, _spoiled(own, other, words, random, workers)])
        sides.append(both.take(rows + changed * len(rows)))
    return sides[0], sides[1]


def _spoiled(own: Ragged, other: Ragged, words: int, random: np.random.Generator, workers: Workers) -> Ragged:
    """Each row is a head of its own tokens, followed by the tail of a donor."""
    count = own.rows
    drawn = random.choice(len(KINDS), count, p=list(KINDS.values()))
    similar, _, cut, spliced, extended, copied = (drawn == kind for kind in range(len(KINDS)))
    rows = np.arange(count)
    strangers = (rows + random.integers(1, count, count)) % count
    donors = np.where(copied, rows + count, strangers)
    donors[similar] = _most_similar(own, rows[similar], strangers[similar], words, workers)
    pool = Ragged.join([own, other])
    share = random.uniform(0.3, 0.6, count)
    heads = np.ceil(own.lengths * np.select([cut | spliced, extended], [share, 1], 0)).astype(np.int64)
    tails = np.ceil(pool.lengths[donors] * np.select([cut, spliced], [0, 1 - share], 1)).astype(np.int64)
    starts = np.column_stack([own.bounds[:-1], pool.bounds[donors + 1] - tails]).ravel()
    values = pool.values[spans(starts, np.column_stack([heads, tails]).ravel())]
    return Ragged(np.append(0, np.cumsum(heads + tails)), values)


def _most_similar(tokens: Ragged, rows: Ints, otherwise: Ints, words: int, workers: Workers) -> Ints:
    counts = counts_of(tokens, words)
    hits = WordIndex(counts).nearest(counts[rows], 5, workers)
    asked, found = (counts[numbers].astype(np.bool_) for numbers in (rows[hits.queries], hits.documents))
    hits = hits.take(asked.multiply(found).sum(1) < SAME_MEANING * np.maximum(asked.sum(1), found.sum(1)))
    hits, chosen = hits.take(hits.ranks() == 0), otherwise.copy()
    chosen[hits.queries] = hits.documents
    return chosen
