"""How alike two strings or two sparse rows are, for many chosen pairs at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, Sparse, bounds_of, spans
from crosspair.jit import kernel
from crosspair.lexicon.grams import letter_grams
from crosspair.retrieval.top_k import InvertedIndex, dot_products
from crosspair.retrieval.weighting import unit_length
from crosspair.workers import Workers, slices

_LONGEST = 63  # bytes of a string that count, so that a row of the comparison fits one machine word
_MIXER = 0x2545F4914F6CDD1D
_BUDGET = 2000
_QUERIES = 4000

Pairs = tuple[Ints, Ints]


class Overlap(NamedTuple):
    subsequence: Floats
    prefix: Floats
    shorter: Floats
    longer: Floats

    @property
    def ratio(self) -> Floats:
        return 2 * self.subsequence / np.maximum(self.shorter + self.longer, 1)


def as_bytes(texts: Sequence[str]) -> Ragged:
    encoded = [text.encode("utf-8", "replace")[:_LONGEST] for text in texts]
    return Ragged(bounds_of(list(map(len, encoded))), np.frombuffer(b"".join(encoded), np.uint8).astype(np.int32))


def overlap(left: Ragged, right: Ragged, rows: Ints, columns: Ints) -> Overlap:
    """The longest common subsequence and prefix of each pair of byte strings, and the two lengths."""
    found = np.empty((4, len(rows)), np.float32)
    _overlap(left, right, rows.astype(np.int32), columns.astype(np.int32), np.zeros(256, np.int64), found)
    return Overlap(*found)


def gram_vectors(left: Sequence[str], right: Sequence[str]) -> tuple[csr_array, csr_array]:
    """Unit-length rows of weighted trigrams, for two lists of strings."""
    grams = letter_grams([text[:_LONGEST] for text in (*left, *right)], 3)
    grams.sum_duplicates()
    _, columns, uses = np.unique(grams.indices, return_inverse=True, return_counts=True)
    grams = unit_length(csr_array((np.log((grams.shape[0] + 100) / uses)[columns], columns, grams.indptr)))
    return grams[: len(left)], grams[len(left) :]


def sparse_products(left: csr_array, right: csr_array, rows: Ints, columns: Ints) -> Floats:
    return dot_products(left[rows], right, columns.astype(np.int32)[:, None])[:, 0]


def best_rows(queries: csr_array, rows: csr_array, count: int, workers: Workers) -> tuple[Ints, Ints, Floats]:
    """Each query's `count` rows of highest dot product, best first: the query, the row and the product."""
    index = InvertedIndex(rows)

    def search(part: slice) -> tuple[Ints, Ints, Floats]:
        hits = index.top_k(queries[part], count, _BUDGET)
        return hits.queries + part.start, hits.documents, hits.scores

    asked, found, scores = map(
        np.concatenate, zip(*workers.map(search, slices(queries.shape[0], _QUERIES)), strict=True)
    )
    return asked, found, scores


def united(pairs: Sequence[Pairs]) -> Pairs:
    """Each pair once, in order."""
    keys = np.sort(np.concatenate([rows.astype(np.int64) << 32 | columns for rows, columns in pairs]))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def crossed(left: Ragged, right: Ragged) -> Pairs:
    """Each value of a left row with each value of the same right row, as indexes into the values."""
    owners = left.owners()
    widths = right.lengths[owners]
    return np.repeat(np.arange(len(owners)), widths), spans(right.bounds[owners], widths)


def numbered(rows: Ints, columns: Ints) -> tuple[Ints, Ints]:
    """As `distinct_pairs`, but in order of first use, which spares a sort."""
    firsts, numbers = np.empty((2, len(rows)), np.int32)
    slots = np.full(2 << len(rows).bit_length(), -1, np.int32)
    count = _number(rows.astype(np.int64) << 32 | columns, slots, firsts, numbers)
    return firsts[:count], numbers


def looked_up(table: csr_array, rows: Ints, columns: Ints) -> Floats:
    """`table[rows, columns]`, which SciPy would find by reading each row through."""
    found = np.zeros(len(rows), np.float32)
    if table.nnz:
        entries = Sparse.of(table if table.has_sorted_indices else table.sorted_indices())
        _look_up(entries, rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False), found)
    return found


@kernel
def _number(keys: Ints, slots: Ints, firsts: Ints, numbers: Ints) -> int:
    count, mask = 0, len(slots) - 1
    for at in range(len(keys)):
        slot = (keys[at] ^ keys[at] >> 17) * _MIXER >> 32 & mask
        while slots[slot] >= 0 and keys[firsts[slots[slot]]] != keys[at]:
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot], firsts[count] = count, at
            count += 1
        numbers[at] = slots[slot]
    return count


@kernel
def _look_up(table: Sparse, rows: Ints, columns: Ints, found: Floats) -> None:
    for at in range(len(rows)):
        low = table.bounds[rows[at]]
        size = table.bounds[rows[at] + 1] - low
        while size > 1:
            half = size >> 1
            low += half * (table.columns[np.uint64(low + half)] <= columns[at])
            size -= half
        if size and table.columns[low] == columns[at]:
            found[at] = table.weights[low]


@kernel
def _overlap(left: Ragged, right: Ragged, rows: Ints, columns: Ints, masks: NDArray[np.int64], found: Floats) -> None:
    """The subsequence is found a row at a time, with a bit for each byte of the left string."""
    for pair in range(len(rows)):
        start, other = left.bounds[rows[pair]], right.bounds[columns[pair]]
        length, other_length = left.bounds[rows[pair] + 1] - start, right.bounds[columns[pair] + 1] - other
        for at in range(length):
            masks[left.values[start + at]] |= 1 << at
        state = -1
        for at in range(other_length):
            matched = state & masks[right.values[other + at]]
            state = (state + matched) | (state - matched)
        common = prefix = 0
        for at in range(length):
            masks[left.values[start + at]] = 0
            common += 1 - (state >> at & 1)
        while prefix < min(length, other_length) and left.values[start + prefix] == right.values[other + prefix]:
            prefix += 1
        found[0, pair], found[1, pair] = common, prefix
        found[2, pair], found[3, pair] = min(length, other_length), max(length, other_length)
