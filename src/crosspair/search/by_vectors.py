"""The indexed words that lie near a query's word in a space of word vectors."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Arrays, Floats, Ints
from crosspair.lexicon.vectors import WordVectors, paired_products
from crosspair.retrieval.latent import best_in_rows
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.workers import slices

MOST_WORDS = 100_000
NEIGHBOURS = 20
SHARPNESS = 29  # the log-odds of a translation for each unit of closeness

# Products of rows of small whole numbers are exact in float32, so neither the batch nor the threads can change them.
_SCALE = 400
_BLOCK_WORDS, _BLOCK_ROWS = 512, 8192


def vector_arrays(index: SavedIndex, vectors: WordVectors) -> Arrays:
    numbers = index.commonest(MOST_WORDS)
    usable, rows, pieces = vectors.embed_vocabulary(index.words.take(numbers))
    return {
        "words": numbers[usable],
        "rows": _rounded(rows).astype(np.int8),
        "pieces": pieces,
        "chance": np.array([vectors.chance]),
        "probe": Neighbours.probe(index, vectors),
    }


@dataclass(frozen=True)
class Neighbours:
    index: SavedIndex
    arrays: Arrays
    vectors: WordVectors

    @staticmethod
    def probe(index: SavedIndex, vectors: WordVectors) -> Floats:
        """A few rows, which show whether saved arrays came from these vectors."""
        return _rounded(vectors.embed(index.words.take(index.commonest(20))))

    def near(self, asked: Floats, count: int = NEIGHBOURS) -> Hits:
        """For each unit vector, the numbers of the index's words that are nearest to it."""
        asked, rows = _rounded(asked), self.arrays["rows"]
        found = []
        for tall in slices(len(rows), _BLOCK_ROWS):
            chosen = rows[tall].astype(np.float32).T
            for part in slices(len(asked), _BLOCK_WORDS):
                hits = best_in_rows(asked[part] @ chosen, count, 1)
                found.append(Hits(hits.queries + part.start, hits.documents + tall.start, hits.scores))
        hits = Hits.join(found).best(count)
        return hits._replace(documents=self.arrays["words"][hits.documents])

    def rows_of(self, words: Ints) -> "Rows":
        row_of_word = np.full(len(self.index.words), -1)
        row_of_word[self.arrays["words"]] = np.arange(len(self.arrays["words"]))
        rows = row_of_word[words]
        saved = (self.arrays[name][rows[rows >= 0]] for name in ("rows", "pieces"))
        vectors, pieces = np.zeros((len(rows), self.arrays["rows"].shape[1]), np.float32), np.zeros(len(rows))
        vectors[rows >= 0], pieces[rows >= 0] = saved
        return Rows(vectors, pieces, float(self.arrays["chance"][0]))


class Rows(NamedTuple):
    """The vectors of some of the index's words. Closeness to them runs from chance at 0 to identity at 1."""

    vectors: Floats
    pieces: Floats
    chance: float

    def closeness(self, asked: Floats, ours: Ints, theirs: Ints) -> Floats:
        return self._scaled(paired_products(_rounded(asked), self.vectors, ours, theirs))

    def crowding(self, others: Floats, shares: Floats) -> Floats:
        """A soft maximum of each word's closeness to other words, each counted by its share. It is high for a hub."""
        others = _rounded(others).T
        blocks = (self._scaled(self.vectors[part] @ others) for part in slices(len(self.vectors), _BLOCK_WORDS))
        sums = [np.einsum("ij,j", np.exp(SHARPNESS * block), shares.astype(np.float32)) for block in blocks]
        return np.log(np.maximum(np.concatenate(sums), 1e-30)) / SHARPNESS

    def _scaled(self, products: Floats) -> Floats:
        return (products / _SCALE**2 - self.chance) / (1 - self.chance)


def _rounded(rows: Floats) -> Floats:
    return np.clip(np.round(rows * _SCALE), -127, 127)
