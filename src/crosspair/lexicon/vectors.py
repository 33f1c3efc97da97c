"""A vector for any word, from a table of words or word pieces. No model runs."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, bounds_of
from crosspair.errors import InputError
from crosspair.formats.word_vectors import CONTINUES, VectorTable, cached_copy, read_vectors
from crosspair.text.characters import HAN, code_points, kinds_of
from crosspair.text.normalise import normalise
from crosspair.text.tokenise import number_words
from crosspair.workers import slices

DIMENSIONS = 512
LONGEST_PIECE = 12  # inside a word
LONGEST_WORD = 60
CENTRING_WORDS = 50  # a vocabulary of this size is moved half way to its own centre
_SAMPLE_ROWS = 50_000
_BLOCK_ROWS = 20_000
_CACHED_ROWS = 256  # as many as stay in the processor's cache
_CHANCE_ROWS = 1000
_USUAL_CHANCE = 0.3


class WordVectors:
    """The vectors in a model's folder or a text file. They are loaded on first use."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self._encoding = encoding

    def embed(self, words: Sequence[str]) -> Floats:
        """A unit-length row for each word, or zeros where the table cannot spell it."""
        return self.embed_with_pieces(words)[0]

    def embed_with_pieces(self, words: Sequence[str]) -> tuple[Floats, Ints]:
        """Also gives the number of pieces in each word."""
        spelled = [self._spell(normalise(word)) for word in words]
        lengths = np.array([len(pieces) for pieces in spelled], np.int64)
        pieces = np.fromiter(chain.from_iterable(spelled), np.int64)
        weights = csr_array(
            (np.ones(len(pieces), np.float32), pieces, bounds_of(lengths)), (len(words), len(self._table.rows))
        )
        return unit_rows(_mixed(weights, self._table.rows)), lengths

    def holds(self, piece: str) -> bool:
        """Whether the table has a row for this normalised word."""
        return piece in self._numbers

    def embed_vocabulary(self, words: Sequence[str]) -> tuple[Ints, Floats, Ints]:
        """The places of the words that can be translated, their unit rows about their own centre, and their pieces."""
        rows, pieces = self.embed_with_pieces(words)
        # Numbers lie close together, yet none translates another.
        places = np.flatnonzero(rows.any(1) & np.array([not word[0].isdigit() for word in words])).astype(np.int32)
        rows = rows[places]
        rows -= rows.sum(0) / (len(rows) + CENTRING_WORDS)
        return places, unit_rows(rows), pieces[places]

    @cached_property
    def chance(self) -> float:
        """The cosine that one pair of unrelated words in a thousand reaches. It makes tables comparable."""
        rows = self._table.rows
        if len(rows) < _CHANCE_ROWS:
            return _USUAL_CHANCE
        sample = unit_rows(rows[:: len(rows) // _CHANCE_ROWS].astype(np.float64))
        return min(0.9, round(float(np.quantile(sample[::2] @ sample[1::2].T, 0.999)), 3))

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


def paired_products(left: Floats, right: Floats, rows: Ints, columns: Ints) -> Floats:
    """The dot product of each `left[rows[i]]` and `right[columns[i]]`."""
    found = np.empty(len(rows), np.float32)
    for part in slices(len(rows), _CACHED_ROWS):
        found[part] = np.einsum("ij,ij->i", left[rows[part]], right[columns[part]])
    return found


def _compact(table: VectorTable) -> VectorTable:
    """One short row of bytes for each normalised piece, which is the mean of its forms."""
    pieces = [normalise(piece) for piece in table.pieces]
    texts = [piece.removeprefix(CONTINUES) for piece in pieces]
    rows = [row for row, text in enumerate(texts) if text and text.isprintable()]
    if not rows:
        raise InputError("The word vectors are for no word.")
    keys = [pieces[row] for row in rows]
    # In scripts without spaces, a token may start or end anywhere in a word.
    unspaced = np.flatnonzero(kinds_of(code_points("".join(texts[row][0] for row in rows))) >= HAN)
    for at in unspaced.tolist():
        keys.append(texts[rows[at]] if keys[at].startswith(CONTINUES) else CONTINUES + keys[at])
        rows.append(rows[at])
    vocabulary: dict[str, int] = {}
    numbers = number_words(keys, vocabulary)
    shares = (1 / np.bincount(numbers)[numbers]).astype(np.float32)
    forms = csr_array((shares, (numbers, rows)), (len(vocabulary), len(pieces)))
    sample = np.asarray(table.rows[rows[:: max(1, len(rows) // _SAMPLE_ROWS)]], np.float32)
    mean, axes = _main_axes(sample)
    scale = 127 / max(float(np.quantile(np.abs((sample - mean) @ axes).max(1), 0.99)), 1e-12)
    compact = np.empty((len(vocabulary), axes.shape[1]), np.int8)
    for part in slices(len(vocabulary), _BLOCK_ROWS):
        projected = (_mixed(forms[part], table.rows) - mean) @ (axes * scale)
        compact[part] = (projected * (127 / np.maximum(np.abs(projected).max(1, keepdims=True), 127))).round()
    return VectorTable(list(vocabulary), compact)


def _mixed(weights: csr_array, rows: Floats) -> Floats:
    """`weights @ rows`, reading only the rows that are used."""
    used, columns = np.unique(weights.indices, return_inverse=True)
    narrow = csr_array((weights.data, columns, weights.indptr), (weights.shape[0], len(used)))
    return narrow @ np.asarray(rows[used], np.float32)


def _main_axes(sample: Floats) -> tuple[Floats, Floats]:
    """The centre of some rows, and their principal axes as columns, widest first."""
    if len(sample) < _CHANCE_ROWS:  # too few to estimate either from
        return np.zeros(sample.shape[1], np.float32), np.eye(sample.shape[1], dtype=np.float32)
    axes = np.linalg.eigh(np.cov(sample.T))[1]
    return sample.mean(0), axes[:, ::-1][:, :DIMENSIONS].astype(np.float32)
