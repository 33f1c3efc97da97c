"""A vector for any word, from a table of words or word pieces. No model runs."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, bounds_of
from crosspair.formats.word_vectors import CONTINUES, VectorTable, cached_copy, read_vectors
from crosspair.text.characters import HAN, code_points, kinds_of
from crosspair.text.normalise import normalise
from crosspair.text.tokenise import number_words
from crosspair.workers import slices

DIMENSIONS = 256
WHITENING = 0.5
LONGEST_PIECE = 24
LONGEST_WORD = 60
_SAMPLE_ROWS = 50_000
_BLOCK_ROWS = 20_000


class WordVectors:
    """The vectors in a model's folder or a text file. They are loaded on first use."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self._encoding = encoding

    def embed(self, words: Sequence[str]) -> Floats:
        """A unit-length row for each word, or zeros where the table cannot spell it."""
        return self.embed_with_pieces(words)[0]

    def embed_with_pieces(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """Also gives the number of pieces in each word."""
        spelled = [self._spell(normalise(word)) for word in words]
        lengths = np.array([len(pieces) for pieces in spelled], np.int64)
        used, columns = np.unique(np.fromiter(chain.from_iterable(spelled), np.int64), return_inverse=True)
        weights = np.ones(len(columns), np.float32)
        sums = csr_array((weights, columns, bounds_of(lengths)), (len(words), len(used)))
        return unit_rows(sums @ self._table.rows[used].astype(np.float32)), lengths.astype(np.float32)

    @cached_property
    def _table(self) -> VectorTable:
        return cached_copy(self.path, lambda: _compact(read_vectors(self.path, self._encoding)))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self._table.pieces, range(len(self._table.pieces)), strict=True))

    def _spell(self, word: str) -> list[int]:
        """The longest pieces from the left. Unlike the model's own tokenizer, this finds them in any letter case."""
        number_of = self._numbers.get
        pieces: list[int] = []
        start, mark = 0, ""
        while start < len(word) <= LONGEST_WORD:
            for end in range(len(word) if not start else min(len(word), start + LONGEST_PIECE), start, -1):
                if (number := number_of(mark + word[start:end])) is not None:
                    break
            else:
                return []
            pieces.append(number)
            start, mark = end, CONTINUES
        return pieces


def unit_rows(matrix: Floats) -> Floats:
    return matrix / np.maximum(np.sqrt(np.einsum("ij,ij->i", matrix, matrix)), 1e-12)[:, None]


def _compact(table: VectorTable) -> VectorTable:
    """One short row of bytes for each normalised piece, which is the mean of its forms."""
    pieces = [normalise(piece) for piece in table.pieces]
    texts = [piece.removeprefix(CONTINUES) for piece in pieces]
    rows = [row for row, text in enumerate(texts) if text and text.isprintable()]
    keys = [pieces[row] for row in rows]
    # In scripts without spaces, a token may start or end anywhere in a word.
    unspaced = np.flatnonzero(kinds_of(code_points("".join(texts[row][0] for row in rows))) >= HAN)
    for at in unspaced.tolist():
        keys.append(texts[rows[at]] if keys[at].startswith(CONTINUES) else CONTINUES + keys[at])
        rows.append(rows[at])
    vocabulary: dict[str, int] = {}
    numbers = number_words(keys, vocabulary)
    shares = (1 / np.bincount(numbers)[numbers]).astype(np.float32)
    folded = csr_array((shares, (numbers, rows)), (len(vocabulary), len(pieces))) @ _projected(table.rows)
    folded *= 127 / max(np.quantile(np.abs(folded).max(1), 0.99), 1e-12)
    return VectorTable(list(vocabulary), np.clip(folded.round(), -127, 127).astype(np.int8))


def _projected(rows: Floats) -> Floats:
    """Centred, and with the main directions evened out, so that a cosine means the same for every table."""
    sample = np.asarray(rows[:: max(1, len(rows) // _SAMPLE_ROWS)], np.float32)
    if len(sample) < 10 * sample.shape[1]:  # too few to estimate directions from
        return np.asarray(rows, np.float32)
    mean = sample.mean(0)
    variances, directions = np.linalg.eigh(((sample - mean).T @ (sample - mean)).astype(np.float64))
    variances = np.maximum(variances, 1e-4 * variances[-1] + 1e-30)
    projection = (directions / variances**WHITENING)[:, ::-1][:, :DIMENSIONS].astype(np.float32)
    return np.concatenate(
        [(rows[part].astype(np.float32) - mean) @ projection for part in slices(len(rows), _BLOCK_ROWS)]
    )
