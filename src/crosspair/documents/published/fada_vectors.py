"""FaDA's reranking by word vectors."""

import warnings
import zlib
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.errors import import_extra
from crosspair.lexicon.vectors import paired_products
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits
from crosspair.text.corpus import Corpus
from crosspair.workers import slices

Embed = Callable[[Sequence[str]], Floats]

_DIMENSIONS = 100
_LONGEST_TRAINED_TEXT = 10_000  # gensim ignores the rest of a longer one


def trained_vectors(corpus: Corpus) -> Floats:
    """word2vec with gensim's settings, on one thread so that every run gives the same vectors."""
    models = import_extra("gensim.models", "word2vec")
    words = np.array(corpus.words, object)
    rows = (words[corpus.tokens.row(row)] for row in range(len(corpus)))
    texts = [row[part].tolist() for row in rows for part in slices(len(row), _LONGEST_TRAINED_TEXT)]
    model = models.Word2Vec(
        texts, vector_size=_DIMENSIONS, min_count=1, workers=1, hashfxn=lambda word: zlib.crc32(word.encode())
    )
    return model.wv.vectors_for_all(corpus.words).get_normed_vectors()


def word_classes(vectors: Floats, count: int) -> Ints:
    """Each word's k-means class, or -1 if it has no vector."""
    from scipy.cluster.vq import kmeans2

    classes, known = np.full(len(vectors), -1), np.flatnonzero(vectors.any(1))
    if len(known):
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # an empty class is harmless
            classes[known] = kmeans2(vectors[known], min(count, len(known)), minit="points", rng=0)[1]
    return classes


def vector_scores(
    hits: Hits, queries: csr_array, forward: csr_array, target: Corpus, vectors: Floats, class_count: int
) -> Floats:
    """P_WVEC for each hit. It is linear, so a query's vectors and a document's class means are each summed first."""
    classes = word_classes(vectors, class_count)
    words = term_counts(target.tokens, np.where(classes >= 0, np.arange(len(classes)), -1), len(classes))
    owners = np.repeat(np.arange(len(target)), np.diff(words.indptr))
    _, groups, sizes = np.unique(owners * class_count + classes[words.indices], return_inverse=True, return_counts=True)
    words.data = (1 / sizes[groups]).astype(np.float32)
    documents, asked = words @ vectors, queries @ (forward @ vectors)
    products = paired_products(asked, documents, hits.queries, hits.documents)
    return products / (class_count * np.diff(queries.indptr)[hits.queries])


def rerank(hits: Hits, similarity: Floats, alpha: float) -> Hits:
    """The two scores are on different scales, so each is first stretched from 0 to 1 over a query's hits."""
    starts = np.flatnonzero(hits.ranks() == 0)
    own = np.cumsum(hits.ranks() == 0) - 1

    def stretched(scores: Floats) -> Floats:
        low, high = np.minimum.reduceat(scores, starts)[own], np.maximum.reduceat(scores, starts)[own]
        return np.divide(scores - low, high - low, out=np.ones(len(scores)), where=high > low)

    return hits._replace(scores=alpha * stretched(hits.scores) + (1 - alpha) * stretched(similarity))
