"""Artificial obfuscation: damages the words of a good translation until it scores in a lower band."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, bounds_of, spans
from crosspair.reuse.builder.scorer import SentenceScorer
from crosspair.text.characters import HAN, HIRAGANA, KATAKANA, code_points, kinds_of
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers, slices

HIGH, MIDDLE, LOW = BANDS = range(3)
BAND_NAMES = ("high", "middle", "low")
HIGH_FROM, MIDDLE_FROM = 0.85, 0.65

# At full strength: the share of words that are dropped, and that run into the next; how far words move.
DROPPED, MERGED, MOVED = 0.7, 0.3, 10
ROUNDS = 5
_ROWS_PER_STEP = 10_000


class Variant(NamedTuple):
    text: str
    score: float


def bands_of(scores: Floats, floor: float) -> Ints:
    """Each score's band, or -1 below the floor."""
    return np.select([scores >= HIGH_FROM, scores >= MIDDLE_FROM, scores >= floor], list(BANDS), -1)


def make_variants(
    texts: Sequence[str], rows: Ints, scales: Floats, scorer: SentenceScorer, floor: float, seed: int, workers: Workers
) -> dict[tuple[int, int], Variant]:
    """Damaged versions of these rows, by row and band. `scales` turn the scorer's scores into those in use.

    Each row's strength is bisected towards one of the two lower bands, and whatever lands in either is kept.
    """
    variants = {}
    for part in slices(len(rows), _ROWS_PER_STEP) if len(rows) else []:
        workers.report("Obfuscating sentences", part.start, len(rows))
        own = rows[part]
        originals = [texts[row] for row in own.tolist()]
        aims = np.where(np.arange(len(own)) % 2, (HIGH_FROM + MIDDLE_FROM) / 2, (MIDDLE_FROM + floor) / 2)
        strengths = np.full(len(own), 0.5)
        for round_ in range(ROUNDS):
            damaged = damage(originals, strengths, np.random.default_rng([seed, part.start]))
            scores = scorer.rescored(Corpus.from_texts(damaged, workers=workers), own) * scales[part]
            bands = bands_of(scores, floor)
            for at in np.flatnonzero(bands > HIGH).tolist():
                variants[int(own[at]), int(bands[at])] = Variant(damaged[at], float(scores[at]))
            strengths += np.sign(scores - aims) / 2 ** (round_ + 2)
    workers.report("Obfuscating sentences", len(rows), len(rows))
    return variants


def damage(texts: Sequence[str], strengths: Floats, random: np.random.Generator) -> list[str]:
    """Drop, reorder and merge the words of each text, by a strength from 0 to 1. Its first and last words stay."""
    codes = code_points("".join(texts))
    text_bounds = bounds_of([len(text) for text in texts])
    kinds, spaces = kinds_of(codes), codes == ord(" ")
    opens = np.roll(spaces, 1) | (kinds >= HAN) | (kinds == KATAKANA) | (kinds == HIRAGANA)
    starts = np.union1d(np.flatnonzero(opens), text_bounds[:-1])
    ends = np.append(starts[1:], len(codes))
    owners = np.searchsorted(text_bounds, starts, "right") - 1
    first, last = starts == text_bounds[owners], ends == text_bounds[owners + 1]
    dropping, merging, moving = random.random((3, len(starts)))
    strength = strengths[owners]
    ends -= spaces[ends - 1] & (merging < MERGED * strength) & ~first
    places = np.select([first, last], [-np.inf, np.inf], np.arange(len(starts)) + moving * MOVED * strength)
    order = np.lexsort((places, owners))
    order = order[(first | last | (dropping >= DROPPED * strength))[order]]
    joined = codes[spans(starts[order], (ends - starts)[order])].tobytes().decode("utf-32-le")
    bounds = bounds_of(np.bincount(owners[order], (ends - starts)[order], len(texts)))
    return [joined[start:end] for start, end in pairwise(bounds.tolist())]
