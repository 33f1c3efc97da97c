"""VSM, GVSM, LSI and ADE (Jiang and Littman): one map, with four weightings of the singular dimensions.

With A = U Σ Vᵀ the terms × texts training matrix, a text d maps to V W Uᵀ d. That is Aᵀ d with each of the first k
dimensions divided by its singular value, and all the others multiplied by one number: 0 for LSI, 1 / σ_k for ADE,
and 1 for GVSM, which has k = 0. So a language needs only its sparse A and k columns of V.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Arrays, Floats, Ints, Ragged, Sparse
from crosspair.formats.index_folder import sparse_in
from crosspair.jit import kernel
from crosspair.retrieval.terms import Stem, term_counts, terms_of
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.weighting import inverse_roots, rarity, saturated, scaled_rows, squared_lengths, unit_length
from crosspair.text.strings import Strings
from crosspair.workers import Workers, slices

_BLOCK_QUERIES, _BLOCK_SCORES, _BLOCK_COLUMNS = 64, 1 << 24, 64
_ROUNDING = 1e-6  # a cosine below this may well be 0


def inverse_frequencies(frequencies: Ints, texts: int, weighting: str) -> Floats:
    """The idf of Okapi, of SMART's ntc, or of `tfidf`, which is smoothed as in scikit-learn."""
    if weighting == "okapi":
        return rarity(frequencies, texts)
    idf = np.log(texts / frequencies) if weighting == "ntc" else 1 + np.log((1 + texts) / (1 + frequencies))
    return idf.astype(np.float32)


def weighted(counts: csr_array, idf: Floats, weighting: str, lengths: Ints, mean_length: float | Ints) -> csr_array:
    """`tfidf` takes the logarithms of the counts, `ntc` the counts themselves, and `okapi` saturates them."""
    if weighting == "okapi":
        counts = saturated(counts, lengths, mean_length)
    frequencies = 1 + np.log(counts.data) if weighting == "tfidf" else counts.data
    matrix = csr_array((frequencies * idf[counts.indices], counts.indices, counts.indptr), counts.shape)
    return matrix if weighting == "okapi" else unit_length(matrix)


@dataclass(frozen=True)
class Space:
    """The map of one language. Its arrays are `terms`, `idf`, `texts` (Aᵀ), `values` (σ) and `vectors` (V)."""

    arrays: Arrays
    settings: Mapping[str, Any]  # `language`, `weighting`, and `rest`, which is None where a text maps to itself
    stem: Stem

    @cached_property
    def terms(self) -> Strings:
        return Strings("terms", self.arrays)

    @cached_property
    def texts(self) -> csr_array:
        return sparse_in(self.arrays, "texts").matrix(len(self.terms))

    def term_numbers(self, words: Sequence[str]) -> Ints:
        """Each word's term, or -1 where the training text lacks it."""
        return self.terms.find(terms_of(words, self.settings["language"], self.stem))

    def weigh(self, tokens: Ragged, term_of_word: Ints, mean_length: float | Ints) -> csr_array:
        counts = term_counts(tokens, term_of_word, len(self.terms))
        return weighted(counts, self.arrays["idf"], self.settings["weighting"], tokens.lengths, mean_length)

    def normalised(self, rows: csr_array, workers: Workers) -> csr_array:
        """Weighted texts, scaled so that their images have a length of 1. No image is formed."""
        rest = self.settings["rest"]
        if rest is None:
            return unit_length(rows)
        squares = np.zeros(rows.shape[0])
        if rest:
            matrices = map(Sparse.of, (self.texts, self.texts.T.tocsr(), rows, rows.T.tocsr()))
            _add_squared_images(*matrices, np.zeros(len(self.terms)), squares)  # type: ignore[call-arg, arg-type]
            squares *= rest**2
        vectors, gains = self.arrays["vectors"], self.arrays["values"].astype(np.float64) ** -2 - rest**2

        def leading(part: slice) -> Floats:
            return np.einsum("ij,j->i", np.square(rows @ (self.texts.T @ vectors[:, part])), gains[part])

        squares += sum(workers.stream(leading, slices(len(gains), _BLOCK_COLUMNS), "Measuring documents"))
        # What is left of a text that lies outside the kept dimensions is rounding error, with no direction.
        return scaled_rows(rows, inverse_roots(squares * (squares > _ROUNDING**2 * squared_lengths(rows))))

    def images(self, rows: csr_array) -> Floats:
        """A unit-length column for each weighted text."""
        columns = rows.T.toarray()
        images = columns if self.settings["rest"] is None else self._equalised(self.texts @ columns)
        squares = np.einsum("ij,ij->j", images, images)
        return images * inverse_roots(squares * (squares > _ROUNDING**2 * squared_lengths(rows)))

    def carried_back(self, images: Floats) -> Floats:
        """The term weights whose product with a text is the product of its image with these."""
        return images if self.settings["rest"] is None else self.texts.T @ self._equalised(images)

    def _equalised(self, columns: Floats) -> Floats:
        vectors, rest = self.arrays["vectors"], self.settings["rest"]
        return rest * columns + vectors @ ((1 / self.arrays["values"] - rest)[:, None] * (vectors.T @ columns))


def nearest_documents(
    queries: csr_array,
    documents: csr_array,
    spaces: tuple[Space, Space],
    k: int,
    workers: Workers,
    ranges: Ints | None = None,
) -> Hits:
    """The `k` highest positive cosines of each weighted query with `normalised` documents.

    `spaces` are those of the queries and the documents. `ranges` limits each query to the documents `start:stop`.
    """
    limits = np.tile([0, documents.shape[0]], (queries.shape[0], 1)) if ranges is None else ranges
    order = np.argsort(limits[:, 0], kind="stable")

    def block(part: slice) -> Hits:
        chosen = order[part]
        start, stop = limits[chosen, 0].min(initial=documents.shape[0]), limits[chosen, 1].max(initial=0)
        within = documents if stop - start == documents.shape[0] else documents[start:stop]
        cosines = np.ascontiguousarray((within @ spaces[1].carried_back(spaces[0].images(queries[chosen]))).T)
        if ranges is not None:
            numbers = np.arange(start, stop)
            cosines *= (numbers >= limits[chosen, :1]) & (numbers < limits[chosen, 1:])
        rows, columns, scores = best_in_rows(cosines, k, _ROUNDING)
        return Hits(chosen[rows], columns + start, np.minimum(scores, 1))

    size = int(np.clip(_BLOCK_SCORES // max(documents.shape), 1, _BLOCK_QUERIES))
    found = Hits.join(workers.map(block, slices(len(order), size), "Searching"))
    return found.take(np.argsort(found.queries, kind="stable"))


def best_in_rows(scores: Floats, k: int, floor: float) -> Hits:
    """The `k` highest scores above `floor` in each row. Ties go to the earlier column."""
    cutoffs = np.partition(scores, -k, axis=1)[:, -k, None] if k < scores.shape[1] else floor
    rows, columns = np.nonzero(scores >= np.maximum(cutoffs, floor))
    return Hits(rows, columns, scores[rows, columns]).best(k)


@kernel
def _add_squared_images(
    texts: Sparse, texts_by_term: Sparse, rows: Sparse, rows_by_term: Sparse, gram: Floats, squares: Floats
) -> None:
    """|Aᵀ d|² = dᵀ (A Aᵀ) d, one row of A Aᵀ at a time. It costs the square of a text's length, not A's size."""
    for term in range(len(gram)):
        if rows_by_term.bounds[term] == rows_by_term.bounds[term + 1]:
            continue
        for at in range(texts_by_term.bounds[term], texts_by_term.bounds[term + 1]):
            text, weight = texts_by_term.columns[at], texts_by_term.weights[at]
            for entry in range(np.uint64(texts.bounds[text]), np.uint64(texts.bounds[text + 1])):
                gram[np.uint32(texts.columns[entry])] += weight * texts.weights[entry]
        for at in range(rows_by_term.bounds[term], rows_by_term.bounds[term + 1]):
            row, total = rows_by_term.columns[at], 0.0
            for entry in range(np.uint64(rows.bounds[row]), np.uint64(rows.bounds[row + 1])):
                total += gram[np.uint32(rows.columns[entry])] * rows.weights[entry]
            squares[row] += total * rows_by_term.weights[at]
        for at in range(texts_by_term.bounds[term], texts_by_term.bounds[term + 1]):
            text = texts_by_term.columns[at]
            for entry in range(np.uint64(texts.bounds[text]), np.uint64(texts.bounds[text + 1])):
                gram[np.uint32(texts.columns[entry])] = 0
