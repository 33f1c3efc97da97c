"""What spelling, a lexicon, vectors and an encoder say about a pair of words, weighed by a small network."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import Lexicon, best_of
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import Stems, between_stems
from crosspair.matching.calibration import Features, Prior
from crosspair.terms.neighbours import Neighbours
from crosspair.terms.side import Side
from crosspair.terms.similarity import Pairs, as_bytes, gram_vectors, looked_up, overlap, united
from crosspair.workers import Workers, slices

SPACES = ("vectors", "encoder")

_NEIGHBOURS = 6
_EVEN_ODDS = 3.5  # the log-likelihood ratio at which two words count as half explained
_LEAST_STRENGTH = 0.1
_BLOCK = 100_000
_VOWELS = str.maketrans("", "", "aeiouh")


class Embedder(Protocol):
    """Word vectors, or an encoder."""

    def embed(self, texts: Sequence[str], /) -> Floats: ...


class WordPairs:
    """Evidence that stays the same in every round. The lexicon runs from source to target, and may hold any words."""

    def __init__(
        self, source: Side, target: Side, lexicon: Lexicon, embedders: Mapping[str, Embedder], workers: Workers
    ) -> None:
        self.sides = sides = source, target
        sizes = len(source.words), len(target.words)
        self._workers = workers
        self._sounds = [as_bytes(side.sounds) for side in sides]
        self._consonants = [as_bytes([sound.translate(_VOWELS) for sound in side.sounds]) for side in sides]
        self._is_word = [np.array([sound.isalpha() for sound in side.sounds]) for side in sides]
        numbers = [{word: number for number, word in enumerate(side.words)} for side in sides]
        self._twins = np.array([numbers[1].get(word, -1) for word in source.words])

        exact = lexicon.over(*numbers)
        pooled = (
            between_stems(lexicon, Stems(lexicon.source_words), Stems(lexicon.target_words))
            if len(lexicon)
            else lexicon
        )
        pooled = pooled.over(*({name: number for number, name in enumerate(side.stems.names)} for side in sides))
        self._exact = [exact.matrix(np.sqrt(values)) for values in (exact.forward, exact.backward)]
        self._pooled = [pooled.matrix(np.sqrt(values)) for values in (pooled.forward, pooled.backward)]
        self._listed = [
            best_of(stems, np.sqrt(pooled.forward * pooled.backward), len(side.stems))[side.stems.of_word]
            for side, stems in zip(sides, (pooled.sources, pooled.targets), strict=True)
        ]

        self.rows = {name: [embedder.embed(side.words) for side in sides] for name, embedder in embedders.items()}
        self._spaces = dict.fromkeys(SPACES, Neighbours.absent(*sizes))
        self._spaces |= {name: Neighbours.dense(left, right, _NEIGHBOURS) for name, (left, right) in self.rows.items()}
        spelled = spelling_lexicon(source.words, target.words)
        firm = pooled.keep(pooled.forward * pooled.backward > 1e-3)
        self._proposed = united(
            [
                (spelled.sources, spelled.targets),
                Neighbours.sparse(*gram_vectors(source.sounds, target.sounds), _NEIGHBOURS, workers).pairs,
                self.between_words(firm.matrix(firm.forward)).tocoo().coords,
                *(space.pairs for space in self._spaces.values()),
            ]
        )

    def between_words(self, by_stem: csr_array) -> csr_array:
        """A matrix over stems as one over words."""
        return by_stem[self.sides[0].stems.of_word][:, self.sides[1].stems.of_word]

    def features(self, sources: Ints, targets: Ints) -> Features:
        source, target = self.sides
        words = self._is_word[0][sources] & self._is_word[1][targets]
        letters = overlap(self._sounds[0], self._sounds[1], sources, targets)
        consonants = overlap(self._consonants[0], self._consonants[1], sources, targets)
        stems = source.stems.of_word[sources], target.stems.of_word[targets]
        columns = {
            "spelling": letters.ratio * words,
            "contained": letters.subsequence / np.maximum(letters.shorter, 1) * words,
            "prefix": np.minimum(letters.prefix, 8) * words,
            "consonants": consonants.ratio * words,
            "consonants_contained": consonants.subsequence / np.maximum(consonants.shorter, 1) * words,
            "consonant_prefix": np.minimum(consonants.prefix, 5) * words,
            "shorter": np.minimum(letters.shorter, 12),
            "longer": np.minimum(letters.longer, 20),
            "same": self._twins[sources] == targets,
        }
        either_way = {
            "entry": [looked_up(table, sources, targets) for table in self._exact],
            "stem_entry": [looked_up(table, *stems) for table in self._pooled],
            "listed": [self._listed[0][sources], self._listed[1][targets]],
            "rarity": [source.rarity[sources], target.rarity[targets]],
            "function_word": [source.is_function[sources], target.is_function[targets]],
        }
        for name, space in self._spaces.items():
            columns |= {name: space.cosines(sources, targets), f"has_{name}": np.full(len(sources), name in self.rows)}
            either_way[f"{name}_nearest"] = [space.best[0][sources], space.best[1][targets]]
            either_way[f"{name}_crowd"] = [space.crowd[0][sources], space.crowd[1][targets]]
        for name, both in either_way.items():
            columns |= {f"least_{name}": np.minimum(*both), f"most_{name}": np.maximum(*both)}
        return columns

    def table(self, network: Prior) -> csr_array:
        """The strength of every pair of words that is worth retrieving terms by."""

        def strengths(part: slice) -> Floats:
            return strength(network.log_odds(self.features(sources[part], targets[part])))

        sources, targets = self._proposed
        found = np.concatenate(self._workers.map(strengths, slices(len(sources), _BLOCK)))
        kept = found >= _LEAST_STRENGTH
        pairs: Pairs = sources[kept], targets[kept]
        return csr_array((found[kept], pairs), (len(self.sides[0].words), len(self.sides[1].words)))


def strength(log_ratios: Floats) -> Floats:
    """From 0 to 1. The ratio is of meeting two such words in equivalent terms, against meeting them in any two."""
    return expit(log_ratios - np.float32(_EVEN_ODDS))
