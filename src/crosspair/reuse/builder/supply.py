"""The bitext as a supply of scored sentences, sorted by cluster and score band."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats, Ints, ranks_within
from crosspair.errors import InputError
from crosspair.formats.bitext import Pair
from crosspair.formats.pages import read_scores
from crosspair.reuse.builder.filtering import facing
from crosspair.reuse.builder.fragments import Sentence
from crosspair.reuse.builder.obfuscation import HIGH, bands_of, make_variants
from crosspair.reuse.builder.pages import SplitTexts, cleaned, lengths_of
from crosspair.reuse.builder.scorer import SentenceScorer
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

Scores = str | os.PathLike[str] | Iterable[float]
Shelves = dict[tuple[int, int], list[Sentence]]

OBFUSCATIONS = ("mixed", "natural", "artificial")
SHUFFLE = 0.3  # how far chance lowers a sentence's fit, so that seeds differ
SPARE_PAIRS = 100  # beyond what a cluster's pages could hold


def given_scores(scores: Scores, bitexts: list[list[Pair]], encoding: str | None) -> Floats:
    """A score for each pair that has text, from one for each such pair or for each line."""
    values = np.array(read_scores(Path(scores), encoding) if isinstance(scores, str | os.PathLike) else list(scores))
    filled = np.array([any(pair) for pairs in bitexts for pair in pairs])
    if len(values) not in (len(filled), filled.sum()):
        raise InputError(f"There are {len(values):,} scores for {filled.sum():,} sentence pairs. Give one for each.")
    if values.dtype.kind not in "fiu" or not ((values >= 0) & (values <= 1)).all():
        raise InputError("Every score must be a number from 0 to 1.")
    return (values[filled] if len(values) == len(filled) else values).astype(np.float64)


@dataclass(frozen=True, slots=True)
class Supply:
    """The pairs that have text, the suspicious language first."""

    sides: list[SplitTexts]
    scorer: SentenceScorer
    own_scores: Floats
    scores: Floats  # the user's, if there are any

    @staticmethod
    def of(
        bitexts: list[list[Pair]], scores: Floats | None, pages: tuple[Corpus, Corpus], workers: Workers
    ) -> "Supply":
        pairs = [pair for part in bitexts for pair in facing(part, *pages) if any(pair)]
        sides = []
        for texts, language in zip(zip(*pairs, strict=True), (side.language for side in pages), strict=True):
            lines = (" ".join(filter(None, cleaned(text, language).replace("\n", " ").split(" "))) for text in texts)
            sides.append(SplitTexts.of(Corpus.from_texts(lines, language, workers), workers))
        scorer = SentenceScorer(sides[0].corpus, sides[1].corpus, workers)
        own = scorer.scores()
        return Supply(sides, scorer, own, own if scores is None else scores)

    def shelves(
        self, clusters: Ints, fits: Floats, room: Ints, obfuscation: str, floor: float, seed: int, workers: Workers
    ) -> Shelves:
        """Sentences by cluster and band, with those to use first at the end: natural ones that fit their topic well.

        `room` is how many characters each cluster's pages have.
        """
        random = np.random.default_rng(seed)
        texts, sources = (list(side.corpus.texts) for side in self.sides)
        bands = bands_of(self.scores, floor)
        rows = np.flatnonzero((clusters >= 0) & (bands >= 0))
        rows = rows[np.argsort(fits[rows] * random.uniform(1 - SHUFFLE, 1, len(rows)), kind="stable")]
        shelves: Shelves = defaultdict(list)
        if obfuscation != "natural":
            good = rows[bands[rows] == HIGH]
            needed = room / lengths_of(texts).mean() + SPARE_PAIRS * (room > 0)
            good = good[ranks_within(clusters[good], np.arange(len(good), dtype=np.float64)) < needed[clusters[good]]]
            scales = self.scores[good] / np.maximum(self.own_scores[good], 1e-6)
            variants = make_variants(texts, good, scales, self.scorer, floor, seed, workers)
            for (row, band), (text, score) in sorted(variants.items(), key=lambda item: fits[item[0][0]]):
                shelves[int(clusters[row]), band].append(Sentence(row, text, sources[row], score, band, True))
        natural = rows[bands[rows] == HIGH] if obfuscation == "artificial" else rows
        for row, cluster, band, score in zip(
            *(a.tolist() for a in (natural, clusters[natural], bands[natural], self.scores[natural])), strict=True
        ):
            shelves[cluster, band].append(Sentence(row, texts[row], sources[row], score, band, False))
        return dict(shelves)
