"""Which sentence pairs belong in a translation memory."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Ints, bounds_of
from crosspair.documents.copying import copied_words, twins
from crosspair.sentences.rows import SentencePair
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers, in_batches

_COPIED_SHARE = 0.9  # of the words on both sides; a list of names in a translated sentence stays below it
_PAIRS_PER_STEP = 30_000


class Memory(NamedTuple):
    units: Ints  # indexes into the sentences
    repeats: int
    untranslated: int


def build_memory(sentences: Iterable[SentencePair], workers: Workers) -> Memory:
    """Each distinct pair once, where it first stands and with its best score, unless one side copies the other."""
    slots: dict[int, int] = {}  # by the hash of a pair's texts, which need then not be held
    units, scores, total = array("q"), array("d"), 0

    def distinct() -> Iterator[SentencePair]:
        nonlocal total
        for number, pair in enumerate(sentences):
            if pair.source and pair.target:
                total += 1
                slot = slots.setdefault(
                    hash((" ".join(pair.source.split()), " ".join(pair.target.split()))), len(slots)
                )
                if slot == len(units):
                    units.append(number)
                    scores.append(pair.score)
                    yield pair
                elif pair.score > scores[slot]:
                    units[slot], scores[slot] = number, pair.score

    steps = in_batches(distinct(), lambda _: 1, _PAIRS_PER_STEP)
    copied = np.concatenate([np.empty(0, np.bool_), *workers.stream(_untranslated, steps)])
    return Memory(np.array(units, np.int64)[~copied], total - len(units), int(copied.sum()))


def _untranslated(pairs: list[SentencePair]) -> Flags:
    source, target = (Corpus.from_texts((pair[:2][side] for pair in pairs), workers=Workers(1)) for side in range(2))
    return _mostly_copied(source, target) & _mostly_copied(target, source)


def _mostly_copied(side: Corpus, other: Corpus) -> Flags:
    """Numbers do not count, so a row of nothing else is a copy."""
    worded = np.array([not word.isdigit() for word in side.words], np.bool_)[side.tokens.values]
    copied = copied_words(side.tokens, other.tokens, twins(side, other), len(other.words)) & worded
    copies, words = (np.diff(bounds_of(flags)[side.tokens.bounds]) for flags in (copied, worded))
    return copies >= _COPIED_SHARE * words
