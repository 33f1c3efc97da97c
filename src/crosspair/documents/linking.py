"""Links the words of two documents, preferring translations that stand where the order of the rest puts them."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, Sparse
from crosspair.jit import kernel

_REACH = 12.0  # in tokens: a link this far from its expected place counts half
_LEAST_ANCHOR_STRENGTH = 0.08


class Links(NamedTuple):
    """Each token's best link, for one side of some pairs."""

    entries: Ints  # into the table of translations; -1 for none
    partners: Ints  # the linked token's place in its document
    closeness: Floats  # 1 at the expected place, falling to 0
    mutual: Flags  # whether the linked token's best link comes back


class Linked(NamedTuple):
    source: Links
    target: Links
    expected: Ints  # each source token's place in its target document
    anchors: Ints  # per pair: the unambiguous links, and how many of them are in order


def link(source: Ragged, target: Ragged, table: Sparse, target_stems: int) -> Linked:
    """Link row `i` of `source` with row `i` of `target`. Each row of `table` has its strongest translation first."""
    linked = Linked(
        _no_links(source), _no_links(target), np.empty_like(source.values), np.zeros((source.rows, 2), np.int32)
    )
    per_stem = np.zeros((4, max(len(table.bounds), target_stems)), np.int32)
    per_token = np.empty((5, max(source.lengths.max(initial=0), target.lengths.max(initial=0)) + 2), np.int32)
    _link_pairs(source, target, table, per_stem, per_token, np.zeros(len(target.values), np.float32), linked)
    return linked


def _no_links(side: Ragged) -> Links:
    count = len(side.values)
    return Links(
        np.full(count, -1, np.int32), np.empty(count, np.int32), np.zeros(count, np.float32), np.zeros(count, np.bool_)
    )


@kernel
def _link_pairs(
    source: Ragged, target: Ragged, table: Sparse, per_stem: Ints, per_token: Ints, target_merit: Floats, linked: Linked
) -> None:
    # Unsigned indexes spare Numba a check for negative ones at every step.
    source_count, target_count, first, cursor = per_stem[0], per_stem[1], per_stem[2], per_stem[3]
    following, anchor_from, anchor_to = per_token[0], per_token[1], per_token[2]
    bounds, translations, strengths = table
    entries, partners, closeness, mutual = linked.source
    target_entries, target_partners, target_closeness, target_mutual = linked.target
    for pair in range(len(source.bounds) - 1):
        start, target_start = source.bounds[pair], target.bounds[pair]
        here = source.values[start : source.bounds[pair + 1]]
        there = target.values[target_start : target.bounds[pair + 1]]
        for i in range(len(here)):
            source_count[np.uint32(here[i])] += 1
        for j in range(len(there) - 1, -1, -1):
            stem = np.uint32(there[np.uint64(j)])
            following[np.uint64(j)] = first[stem] if target_count[stem] else -1
            first[stem] = cursor[stem] = j
            target_count[stem] += 1

        # A word that is as frequent as its translation anchors its nth use to the translation's nth.
        anchors = 0
        for i in range(len(here)):
            word = np.uint32(here[i])
            for entry in range(np.uint64(bounds[word]), np.uint64(bounds[word + 1])):
                stem = np.uint32(translations[entry])
                if strengths[entry] < _LEAST_ANCHOR_STRENGTH:
                    break
                if target_count[stem]:
                    if target_count[stem] == source_count[word] and cursor[stem] >= 0:
                        anchor_from[anchors], anchor_to[anchors] = i, cursor[stem]
                        cursor[stem] = following[np.uint32(cursor[stem])]
                        anchors += 1
                    break
        expected = linked.expected[start : start + len(here)]
        linked.anchors[pair, 0] = anchors
        linked.anchors[pair, 1] = _follow_anchors(anchor_from, anchor_to, anchors, len(there), per_token, expected)

        # Expected places only rise, so each stem's cursor walks its occurrences once.
        for i in range(len(here)):
            word, token, place, best = np.uint32(here[i]), np.uint64(start + i), expected[i], np.float32(0)
            for entry in range(np.uint64(bounds[word]), np.uint64(bounds[word + 1])):
                stem = np.uint32(translations[entry])
                if not target_count[stem]:
                    continue
                j = first[stem]
                while following[np.uint32(j)] >= 0 and following[np.uint32(j)] - place < place - j:
                    j = following[np.uint32(j)]
                first[stem] = j
                distance = np.float32(j - place) * np.float32(1 / _REACH)
                near = np.float32(1) / (np.float32(1) + distance * distance)
                merit, other = strengths[entry] * near, np.uint64(target_start + j)
                if merit > best:
                    best, entries[token], partners[token], closeness[token] = merit, entry, j, near
                if merit > target_merit[other]:
                    target_merit[other], target_entries[other] = merit, entry
                    target_partners[other], target_closeness[other] = i, near
        for i in range(len(here)):
            token = np.uint64(start + i)
            source_count[np.uint32(here[i])] = 0
            if entries[token] >= 0:
                other = np.uint64(target_start + partners[token])
                if target_partners[other] == i:
                    mutual[token] = target_mutual[other] = True
        for j in range(len(there)):
            target_count[np.uint32(there[j])] = 0


@kernel
def _follow_anchors(
    anchor_from: Ints, anchor_to: Ints, anchors: int, target_length: int, per_token: Ints, expected: Ints
) -> int:
    """Fill `expected` by joining the longest rising run of anchors with straight lines; return that run's length."""
    tails, previous = per_token[3], per_token[4]
    longest = 0
    for anchor in range(anchors):
        low, high = 0, longest
        if longest and anchor_to[tails[longest - 1]] < anchor_to[anchor]:
            low = longest
        while low < high:
            middle = (low + high) // 2
            if anchor_to[tails[middle]] < anchor_to[anchor]:
                low = middle + 1
            else:
                high = middle
        tails[low], previous[anchor] = anchor, tails[low - 1] if low else -1
        longest = max(longest, low + 1)

    anchor = tails[longest - 1] if longest else -1
    i_stop, j_stop = len(expected), target_length
    while i_stop > 0:
        i_start = j_start = 0
        if anchor >= 0:
            i_start, j_start = anchor_from[anchor], anchor_to[anchor]
        slope = (j_stop - j_start) / max(i_stop - i_start, 1)
        for i in range(i_start, i_stop):
            expected[i] = j_start + int((i - i_start) * slope)
        i_stop, j_stop = i_start, j_start
        anchor = previous[anchor] if anchor >= 0 else -1
    return longest
