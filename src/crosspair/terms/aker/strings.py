"""The paper's five measures of how alike two strings are."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cpdist

from crosspair.arrays import Floats, Ints, Ragged, bounds_of
from crosspair.jit import kernel
from crosspair.text.characters import code_points

MEASURES = ("subsequence", "substring", "dice", "needleman_wunsch", "levenshtein")


class Strings:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = np.array(texts, object)
        self.codes = Ragged(bounds_of(list(map(len, texts))), code_points("".join(texts)).astype(np.int32))
        self.lengths = np.maximum(self.codes.lengths, 1).astype(np.float32)


def common_substring(left: Strings, right: Strings, rows: Ints, columns: Ints) -> Floats:
    """The length of the longest run of characters that each pair shares."""
    found = np.empty(len(rows), np.float32)
    _common_substring(left.codes, right.codes, rows.astype(np.int32), columns.astype(np.int32), found)
    return found


def common_subsequence(left: Strings, right: Strings, rows: Ints, columns: Ints) -> Floats:
    return cpdist(left.texts[rows].tolist(), right.texts[columns].tolist(), scorer=LCSseq.similarity, dtype=np.float32)


def cognate_scores(left: Strings, right: Strings, rows: Ints, columns: Ints) -> list[Floats]:
    """The `MEASURES` of each pair."""
    lengths = left.lengths[rows], right.lengths[columns]
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    substring = common_substring(left, right, rows, columns)
    edits = cpdist(
        left.texts[rows].tolist(), right.texts[columns].tolist(), scorer=Levenshtein.distance, dtype=np.float32
    )
    subsequence = common_subsequence(left, right, rows, columns)
    return [
        subsequence / longer,
        substring / longer,
        2 * substring / (shorter + longer),
        substring / shorter,
        1 - edits / longer,
    ]


@kernel
def _common_substring(left: Ragged, right: Ragged, rows: Ints, columns: Ints, found: Floats) -> None:
    """Only a run longer than the best so far matters, so each diagonal is probed at steps of that length."""
    for pair in range(len(rows)):
        start, stop = left.bounds[rows[pair]], left.bounds[rows[pair] + 1]
        other, other_stop = right.bounds[columns[pair]], right.bounds[columns[pair] + 1]
        best = 0
        for shift in range(other - stop + 1, other_stop - start):
            first, end = max(start, other - shift), min(stop, other_stop - shift)
            at = first + best
            while at < end:
                if left.values[at] == right.values[at + shift]:
                    back = at
                    while back > first and left.values[back - 1] == right.values[back - 1 + shift]:
                        back -= 1
                    while at < end and left.values[at] == right.values[at + shift]:
                        at += 1
                    best = max(best, at - back)
                at += best + 1
        found[pair] = best
