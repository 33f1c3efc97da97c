"""Links the words of two documents, preferring translations that stand where the order of the rest puts them."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, Sparse
from crosspair.jit import kernel

REACH = 12.0  # in tokens: a link this far from its expected place counts half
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
    source_links, target_links = (
        Links(
            np.full_like(side.values, -1),
            np.empty_like(side.values),
            np.zeros(len(side.values), np.float32),
            np.zeros(len(side.values), np.bool_),
        )
        for side in (source, target)
    )
    linked = Linked(source_links, target_links, np.empty_like(source.values), np.zeros((source.rows, 2), np.int32))
    per_stem = np.zeros((4, max(len(table.bounds), target_stems)), np.int32)
    per_token = np.empty((5, max(source.lengths.max(initial=0), target.lengths.max(initial=0)) + 2), np.int32)
    _link_pairs(source, target, table, per_stem, per_token, linked)
    return linked


@kernel
def _link_pairs(source: Ragged, target: Ragged, table: Sparse, per_stem: Ints, per_token: Ints, linked: Linked) -> None:
    source_count, target_count, first, cursor = per_stem[0], per_stem[1], per_stem[2], per_stem[3]
    following, anchor_from, anchor_to = per_token[0], per_token[1], per_token[2]
    for pair in range(len(source.bounds) - 1):
        start, target_start = source.bounds[pair], target.bounds[pair]
        here = source.values[start : source.bounds[pair + 1]]
        there = target.values[target_start : target.bounds[pair + 1]]
        for stem in here:
            source_count[stem] += 1
        for j in range(len(there) - 1, -1, -1):
            stem = there[j]
            following[j] = first[stem] if target_count[stem] else -1
            first[stem] = cursor[stem] = j
            target_count[stem] += 1

        # A word that is as frequent as its translation anchors its nth use to the translation's nth.
        anchors = 0
        for i in range(len(here)):
            for entry in range(table.bounds[here[i]], table.bounds[here[i] + 1]):
                stem = table.columns[entry]
                if table.weights[entry] < _LEAST_ANCHOR_STRENGTH:
                    break
                if target_count[stem]:
                    if target_count[stem] == source_count[here[i]] and cursor[stem] >= 0:
                        anchor_from[anchors], anchor_to[anchors] = i, cursor[stem]
                        cursor[stem] = following[cursor[stem]]
                        anchors += 1
                    break
        expected = linked.expected[start : start + len(here)]
        linked.anchors[pair, 0] = anchors
        linked.anchors[pair, 1] = _follow_anchors(anchor_from, anchor_to, anchors, len(there), per_token, expected)

        # Expected places only rise, so each stem's cursor walks its occurrences once.
        for i in range(len(here)):
            for entry in range(table.bounds[here[i]], table.bounds[here[i] + 1]):
                stem = table.columns[entry]
                if target_count[stem]:
                    j = first[stem]
                    while following[j] >= 0 and following[j] - expected[i] < expected[i] - j:
                        j = following[j]
                    first[stem] = j
                    closeness = np.float32(1 / (1 + ((j - expected[i]) / REACH) ** 2))
                    _offer(linked.source, start + i, j, entry, closeness, table.weights)
                    _offer(linked.target, target_start + j, i, entry, closeness, table.weights)
        for i in range(len(here)):
            source_count[here[i]] = 0
            j = target_start + linked.source.partners[start + i]
            if linked.source.entries[start + i] >= 0 and linked.target.partners[j] == i:
                linked.source.mutual[start + i] = linked.target.mutual[j] = True
        for stem in there:
            target_count[stem] = 0


@kernel
def _offer(links: Links, token: int, partner: int, entry: int, closeness: float, strengths: Floats) -> None:
    held = links.entries[token]
    if held < 0 or strengths[entry] * closeness > strengths[held] * links.closeness[token]:
        links.entries[token], links.partners[token], links.closeness[token] = entry, partner, closeness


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
        i_start, j_start = (np.int64(anchor_from[anchor]), np.int64(anchor_to[anchor])) if anchor >= 0 else (0, 0)
        slope = (j_stop - j_start) / max(i_stop - i_start, 1)
        for i in range(i_start, i_stop):
            expected[i] = j_start + int((i - i_start) * slope)
        i_stop, j_stop = i_start, j_start
        anchor = previous[anchor] if anchor >= 0 else -1
    return longest
