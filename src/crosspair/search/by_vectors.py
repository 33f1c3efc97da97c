"""The indexed words that lie near a query's word in a space of word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crosspair.arrays import Arrays, Floats, Ints
from crosspair.lexicon.vectors import WordVectors, paired_products
from crosspair.retrieval.latent import best_in_rows
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.search.by_spelling import HAN
from crosspair.workers import slices

MOST_WORDS = 100_000
NEIGHBOURS = 20

# Products of rows of small whole numbers are exact in float32, so neither the batch nor the threads can change them.
_SCALE = 400
_BLOCK_WORDS, _BLOCK_ROWS = 512, 8192


def vector_arrays(index: SavedIndex, vectors: WordVectors) -> Arrays:
    numbers = np.argsort(-index.word_counts, kind="stable")[:MOST_WORDS].astype(np.int32)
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
        return _rounded(vectors.embed(index.words.take(np.argsort(-index.word_counts, kind="stable")[:20])))

    def near(self, words: Sequence[str]) -> Hits:
        """For each word, the numbers of the index's words that are nearest to it."""
        asked, rows = _rounded(self.vectors.embed(words)), self.arrays["rows"]
        found = []
        for tall in slices(len(rows), _BLOCK_ROWS):
            chosen = rows[tall].astype(np.float32).T
            for part in slices(len(words), _BLOCK_WORDS):
                hits = best_in_rows(asked[part] @ chosen, NEIGHBOURS, 1)
                found.append(Hits(hits.queries + part.start, hits.documents + tall.start, hits.scores))
        hits = Hits.join(found).best(NEIGHBOURS)
        return hits._replace(documents=self.arrays["words"][hits.documents])

    def features(self, words: Sequence[str], ours: Ints, theirs: Ints) -> list[Floats]:
        """First, how close pairs of our words and the index's are, from chance at 0 to identity at 1."""
        asked, pieces = self.vectors.embed_with_pieces(words)
        row_of_word = np.full(len(self.index.words), -1)
        row_of_word[self.arrays["words"]] = np.arange(len(self.arrays["words"]))
        used, places = np.unique(row_of_word[theirs], return_inverse=True)
        rows, their_pieces = np.zeros((len(used), asked.shape[1]), np.float32), np.zeros(len(used))
        rows[used >= 0], their_pieces[used >= 0] = (self.arrays[name][used[used >= 0]] for name in ("rows", "pieces"))
        chance = float(self.arrays["chance"][0])

        def closeness(vectors: Floats) -> Floats:
            return (paired_products(vectors, rows, ours, places) / _SCALE**2 - chance) / (1 - chance)

        features = [closeness(_rounded(asked)), np.log1p(pieces[ours]), np.log1p(their_pieces[places])]
        is_han = np.array([HAN.match(word) is not None for word in words])
        if not is_han.any():
            return features + [np.zeros(len(ours))] * 3
        # A table may know only single Han characters. Each then counts as far as it is among a word's nearest.
        ends = [closeness(_rounded(self.vectors.embed([word[end] for word in words]))) for end in (0, -1)]
        nearest = np.concatenate([(rows[part] @ self._han.T).max(1, initial=0) for part in slices(len(rows), 512)])
        best = (nearest[places] / _SCALE**2 - chance) / (1 - chance)
        return features + [feature * is_han[ours] for feature in (np.maximum(*ends), np.minimum(*ends), best)]

    @cached_property
    def _han(self) -> Floats:
        """The common characters, as the first level of GB 2312 lists them."""
        codes = bytes(byte for row in range(0xB0, 0xD7) for cell in range(0xA1, 0xFF) for byte in (row, cell))
        return _rounded(self.vectors.embed(list(codes.decode("gb2312"))))


def _rounded(rows: Floats) -> Floats:
    return np.clip(np.round(rows * _SCALE), -127, 127)
