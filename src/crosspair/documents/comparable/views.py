"""Ways of seeing what two collections' documents are about. In each, a dot product is a cosine."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Sparse, bounds_of, spans
from crosspair.documents.side import Side
from crosspair.jit import kernel
from crosspair.lexicon.grams import letter_grams
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import sounds_of
from crosspair.lexicon.vectors import WordVectors, unit_rows
from crosspair.retrieval.top_k import dot_products
from crosspair.retrieval.weighting import unit_length
from crosspair.workers import Workers, slices

_TOKENS_READ = 500
_GRAM_SIZE = 4
_ROWS_PER_STEP = 256


class View(NamedTuple):
    """Unit-length rows for the two sides, both sparse or both dense."""

    sources: csr_array | Floats
    targets: csr_array | Floats

    def cosines(self, targets: Ints, workers: Workers) -> Floats:
        """For a row of target numbers per source."""

        def block(part: slice) -> Floats:
            if isinstance(self.sources, csr_array):
                return dot_products(self.sources[part], self.targets, targets[part])
            return np.einsum("ij,ikj->ik", self.sources[part], self.targets[targets[part]])

        return np.concatenate(workers.map(block, slices(len(targets), _ROWS_PER_STEP)))


def body(positions: Floats) -> Floats:
    """Articles name their subject early, so a word counts for less the later it comes."""
    return 1 / (1 + positions / 10)


def opening(positions: Floats) -> Floats:
    return (1 + positions / 4) ** -3


def views(
    source: Side, target: Side, rows: tuple[Ints, Ints], lexicon: Lexicon, vectors: WordVectors | None
) -> Iterator[tuple[str, View]]:
    """Each view of some rows of the two sides, named `body ...` or `opening ...`. `lexicon` is one of words."""
    sides = source, target
    grams = [letter_grams(sounds_of(side.corpus.words), _GRAM_SIZE) for side in sides]
    embedded = [_centred(vectors.embed(side.corpus.words).copy()) for side in sides] if vectors else None
    for name, weigh in (("body", body), ("opening", opening)):
        here, there = (_weighted_words(side, chosen, weigh) for side, chosen in zip(sides, rows, strict=True))
        spelled = here @ grams[0], there @ grams[1]
        yield f"{name} spelling", _tf_idf(*spelled)
        if len(lexicon):
            yield f"{name} forward", _tf_idf(here @ lexicon.matrix(lexicon.forward) @ grams[1], spelled[1])
            yield f"{name} backward", _tf_idf(spelled[0], there @ lexicon.matrix(lexicon.backward).T @ grams[0])
        if embedded:
            yield f"{name} vectors", _whitened(_mean_vectors(here, embedded[0]), _mean_vectors(there, embedded[1]))


def through_anchors(view: View, sources: Ints, targets: Ints, workers: Workers) -> View:
    """Each document as a blend of the sure pairs' documents on its own side, which needs no shared word at all."""
    return View(_blends(view.sources, sources, workers), _blends(view.targets, targets, workers))


def _blends(rows: csr_array, anchors: Ints, workers: Workers) -> Floats:
    by_term = Sparse.of(rows[anchors].T.tocsr())

    def similarity(chosen: Ints | slice) -> Floats:
        own = rows[chosen]
        products = np.zeros((own.shape[0], len(anchors)), np.float32)
        _add_products(Sparse.of(own), by_term, products)
        return products

    inverse = np.linalg.inv(similarity(anchors) + np.eye(len(anchors))).astype(np.float32)
    blends, parts = np.empty((rows.shape[0], len(anchors)), np.float32), slices(rows.shape[0], _ROWS_PER_STEP)
    workers.map(lambda part: np.matmul(similarity(part), inverse, out=blends[part]), parts)
    # A sure pair must not vouch for itself: these are the ridge weights that it would get if it were left out.
    blends[anchors] = np.eye(len(anchors)) - inverse / np.diag(inverse)[:, None]
    return _centred(blends)


@kernel
def _add_products(left: Sparse, right: Sparse, products: Floats) -> None:
    """SciPy would build a sparse product, which is several times slower where it comes out full."""
    for row in range(len(products)):
        for at in range(left.bounds[row], left.bounds[row + 1]):
            term, weight = left.columns[at], left.weights[at]
            for entry in range(np.uint64(right.bounds[term]), np.uint64(right.bounds[term + 1])):
                products[row, np.uint32(right.columns[entry])] += weight * right.weights[entry]


def _weighted_words(side: Side, rows: Ints, weigh: Callable[[Floats], Floats]) -> csr_array:
    tokens, lengths = side.corpus.tokens, np.minimum(side.lengths[rows], _TOKENS_READ)
    words = tokens.values[spans(tokens.bounds[side.documents[rows]], lengths)]
    weights = weigh(spans(np.zeros_like(lengths), lengths).astype(np.float32))
    matrix = Sparse(bounds_of(lengths), words, weights).matrix(len(side.corpus.words))
    matrix.sum_duplicates()
    return matrix


def _rarity(*sides: csr_array) -> Floats:
    frequencies = sum(np.bincount(side.indices, minlength=side.shape[1]) for side in sides)
    return np.log((sum(side.shape[0] for side in sides) + 2) / (frequencies + 1)).astype(np.float32)


def _damped(counts: csr_array, rarity: Floats) -> csr_array:
    weights = csr_array((np.sqrt(counts.data) * rarity[counts.indices], counts.indices, counts.indptr), counts.shape)
    return unit_length(weights)


def _tf_idf(here: csr_array, there: csr_array) -> View:
    rarity = _rarity(here, there)
    return View(_damped(here, rarity), _damped(there, rarity))


def _mean_vectors(words: csr_array, vectors: Floats) -> Floats:
    return _centred(unit_rows(_damped(words, _rarity(words)) @ vectors))


def _centred(rows: Floats) -> Floats:
    """In place, since blends are the largest thing in memory."""
    mean = rows.sum(0) / (len(rows) + 2)
    for part in slices(len(rows), _ROWS_PER_STEP):
        rows[part] = unit_rows(rows[part] - mean)
    return rows


def _whitened(here: Floats, there: Floats) -> View:
    """Shrinks the few directions that tell broad fields apart, so that those which tell subjects apart count."""
    variances, axes = np.linalg.eigh(here.T @ here + there.T @ there)
    axes = axes / np.sqrt(np.maximum(variances, 0) + variances.mean() + 1e-9)
    return View(unit_rows(here @ axes), unit_rows(there @ axes))
