"""Sentence pairs that share rare words, and the best chain of them. They say where to search, and decide nothing."""

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Sparse
from crosspair.jit import kernel
from crosspair.sentences.side import KEPT_MARKS, Side

_SMALL_DOCUMENT = 12  # sentences; such a pair is searched whole
_MOST_PLACES = 40  # that a word may have in the other document and still vote
_RIVALS = 24  # kept for each sentence, which matters where a text repeats itself
_MARKS = len(KEPT_MARKS)  # punctuation is too common to vote
_KNOWN_VOTES = 10.0
_NEAR = 20  # sentences
_COMPANY = 4


def find_anchors(source: Side, target: Side, corners: Ints, partners: Sparse, known: Ints, open_rows: Flags) -> Ints:
    """Rising (row, column) pairs. `partners` translates source stems; only `open_rows` vote, beside `known` pairs."""
    points, votes = np.empty((_RIVALS * source.size, 2), np.int64), np.empty(_RIVALS * source.size, np.float32)
    word_count = max(int(target.words.max(initial=0)), int(partners.columns.max(initial=0))) + 1
    index = np.zeros((word_count, 2), np.int32), np.empty((len(target.words), 2), np.int32)
    tally = np.zeros(target.size, np.float32), np.empty(target.size, np.int32)
    count = _vote(source, target, corners, partners, open_rows, *index, *tally, points, votes)
    points = np.concatenate([points[:count], known])
    votes = np.concatenate([votes[:count], np.full(len(known), _KNOWN_VOTES, np.float32)])
    order = np.argsort(points[:, 0] * (target.size + 1) - points[:, 1], kind="stable")
    chosen = np.zeros(len(order), np.bool_)
    tree = np.full(target.size + 1, -1)
    _best_chain(points[order, 1], votes[order], tree, np.empty(len(order)), np.empty(len(order), np.int64), chosen)
    return _supported(points[order[chosen]])


def _supported(chain: Ints) -> Ints:
    """The anchors that lie with some near neighbours on about one diagonal, which chance seldom arranges."""
    steps = np.diff(chain, axis=0, prepend=chain[:1])
    longer = steps.max(1, initial=0)
    groups = np.cumsum((longer > _NEAR) | (np.abs(steps[:, 0] - steps[:, 1]) > 2 + longer // 3))
    return chain[np.bincount(groups)[groups] >= _COMPANY]


@kernel
def _vote(
    source: Side,
    target: Side,
    corners: Ints,
    partners: Sparse,
    open_rows: Flags,
    of_word: Ints,
    of_token: Ints,
    tally: Floats,
    met: Ints,
    points: Ints,
    votes: Floats,
) -> int:
    places, last_token, sentence_of, previous = 0, 1, 0, 1
    count, first_mark = 0, len(partners.bounds) - 1 - _MARKS
    for pair in range(len(corners) - 1):
        top, left, bottom, right = corners[pair, 0], corners[pair, 1], corners[pair + 1, 0], corners[pair + 1, 1]
        if min(bottom - top, right - left) <= _SMALL_DOCUMENT or not open_rows[top:bottom].any():
            continue
        for column in range(left, right):
            for token in range(target.bounds[column], target.bounds[column + 1]):
                word = target.words[token]
                of_token[token, sentence_of], of_token[token, previous] = column, of_word[word, last_token]
                of_word[word, places] += 1
                of_word[word, last_token] = token
        most, least_votes = min(_MOST_PLACES, (right - left) // 6), 0.6 * np.log(right - left)
        for row in range(top, bottom):
            if not open_rows[row]:
                continue
            met_count, best = 0, np.float32(0)
            for token in range(source.bounds[row], source.bounds[row + 1]):
                word = source.words[token]
                if word >= first_mark:
                    continue
                for entry in range(partners.bounds[word], partners.bounds[word + 1]):
                    other = partners.columns[entry]
                    if not 0 < of_word[other, places] <= most:
                        continue
                    vote = np.log1p(partners.weights[entry] * (right - left) / of_word[other, places])
                    place, before = of_word[other, last_token], -1
                    for _ in range(of_word[other, places]):
                        column, place = of_token[place, sentence_of], of_token[place, previous]
                        if column != before:
                            if tally[column] == 0:
                                met[met_count] = column
                                met_count += 1
                            tally[column] += vote
                            best, before = max(best, tally[column]), column
            room = count + _RIVALS
            for column in met[:met_count]:
                if count < room and tally[column] >= max(0.85 * best, least_votes):
                    points[count, 0], points[count, 1], votes[count] = row, column, tally[column]
                    count += 1
                tally[column] = 0
        for token in range(target.bounds[left], target.bounds[right]):
            of_word[target.words[token], places] = 0
    return count


@kernel
def _best_chain(columns: Ints, votes: Floats, tree: Ints, totals: Floats, previous: Ints, chosen: Flags) -> None:
    """The heaviest run of rising columns. `tree` is a Fenwick tree of the best point left of each column."""
    last = -1
    for point in range(len(columns)):
        best, at = -1, columns[point]
        while at > 0:
            if tree[at] >= 0 and (best < 0 or totals[tree[at]] > totals[best]):
                best = tree[at]
            at -= at & -at
        previous[point], totals[point] = best, votes[point] + (totals[best] if best >= 0 else 0.0)
        at = columns[point] + 1
        while at < len(tree):
            if tree[at] < 0 or totals[point] > totals[tree[at]]:
                tree[at] = point
            at += at & -at
        if last < 0 or totals[point] > totals[last]:
            last = point
    while last >= 0:
        chosen[last], last = True, previous[last]
