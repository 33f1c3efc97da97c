from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array, random_array, vstack

from crosspair.documents.published.latent import latent_candidates
from crosspair.errors import InputError
from crosspair.retrieval import svd
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

K = 7


def texts(seed, count, prefix, words=60):
    """Texts of numbered words, which no stemmer changes. One seed gives loose translations in each prefix."""
    shared, own = np.random.default_rng(seed), np.random.default_rng([seed, ord(prefix)])
    chances = 1 / np.arange(2, words + 2)
    drawn = (shared.choice(words, shared.integers(4, 25), p=chances / chances.sum()) for _ in range(count))
    return [" ".join(f"{prefix}{word}" for word in [*row, *own.choice(words, 2)]) for row in drawn]


def dense_weights(collection, training, weighting, own_length=False):
    terms = sorted({word for text in training for word in text.split()})
    counts = np.array([[Counter(text.split())[term] for text in collection] for term in terms], float)
    frequencies = np.array([[sum(term in text.split() for text in training)] for term in terms])
    if weighting != "okapi":
        smoothed = ((counts > 0) + np.log(np.maximum(counts, 1))) * (
            1 + np.log((len(training) + 1) / (frequencies + 1))
        )
        weights = counts * np.log(len(training) / frequencies) if weighting == "ntc" else smoothed
        return weights / np.linalg.norm(weights, axis=0)
    lengths = np.array([len(text.split()) for text in collection])
    relative = 1 if own_length else lengths / lengths.mean()
    return counts / (counts + 1.2 * (0.25 + 0.75 * relative)) * np.log((len(training) + 1) / (frequencies + 0.5))


def dense_map(a, method, across):
    u, sigma, vt = np.linalg.svd(a, full_matrices=False)
    k = np.linalg.matrix_rank(a) if method == "vsm" else K
    if method == "gvsm":
        return a.T
    if method == "ade":
        return a.T / sigma[k - 1] + vt[:k].T @ np.diag(1 - sigma[:k] / sigma[k - 1]) @ u[:, :k].T
    return np.eye(len(a)) if method == "vsm" and not across else vt[:k].T @ u[:, :k].T


def dense_cosines(queries, documents, training, method, weighting, joint=False, own_length=False):
    """The paper's formulas. `training` holds the queries' side and the documents'."""
    b, a = (dense_weights(side, side, weighting) for side in training)
    if joint:
        u = np.linalg.svd(np.vstack([b, a]))[0][:, :K]
        maps = u[: len(b)].T, u[len(b) :].T
    else:
        maps = [dense_map(matrix, method, training[0] != training[1]) for matrix in (b, a)]
    q = maps[0] @ dense_weights(queries, training[0], weighting, own_length)
    d = maps[1] @ dense_weights(documents, training[1], weighting)
    return np.maximum((q / np.linalg.norm(q, axis=0)).T @ (d / np.linalg.norm(d, axis=0)), 0)


def as_matrix(hits, shape):
    return csr_array((hits.scores, (hits.queries, hits.documents)), shape).toarray()


@pytest.mark.parametrize("weighting", ["tfidf", "ntc", "okapi"])
@pytest.mark.parametrize("method", ["vsm", "gvsm", "lsi", "ade"])
@pytest.mark.parametrize("pairs", [None, 30, 90])
def test_document_cosines_match_the_formulas(method, weighting, pairs):
    sources, targets = texts(1, 12, "f" if pairs else "e"), texts(2, 20, "e")
    training = (texts(3, pairs, "f"), texts(3, pairs, "e")) if pairs else (targets, targets)
    hits = latent_candidates(
        *(Corpus.from_texts(side, "en") for side in (sources, targets)),
        method,
        dimensions=K if method in ("lsi", "ade") else None,
        train=list(zip(*training[::-1], strict=True)) if pairs else None,
        weighting=weighting,
    )
    expected = dense_cosines(sources, targets, training, method, weighting)
    np.testing.assert_allclose(as_matrix(hits, expected.shape), expected, atol=2e-4)


def test_joint_lsi_matches_one_svd_of_both_languages():
    sources, targets, training = texts(1, 12, "f"), texts(2, 20, "e"), (texts(3, 40, "f"), texts(3, 40, "e"))
    corpora = Corpus.from_texts(sources), Corpus.from_texts(targets)
    hits = latent_candidates(*corpora, "lsi", dimensions=K, train=list(zip(*training, strict=True)), joint=True)
    expected = dense_cosines(sources, targets, training, "lsi", "tfidf", joint=True)
    np.testing.assert_allclose(as_matrix(hits, expected.shape), expected, atol=2e-4)


def test_ranges_and_k_limit_each_source():
    sources, targets = texts(1, 150, "e"), texts(2, 30, "e")
    ranges = np.sort(np.random.default_rng(0).integers(0, 31, (150, 2)))
    corpora = Corpus.from_texts(sources, "en"), Corpus.from_texts(targets, "en")
    hits = latent_candidates(*corpora, "gvsm", ranges=ranges, k=3)
    cosines = dense_cosines(sources, targets, (targets, targets), "gvsm", "tfidf")
    expected = [
        (source, start + place)
        for source, (start, stop) in enumerate(ranges)
        for place in np.argsort(-cosines[source, start:stop])[:3]
    ]
    assert list(zip(hits.queries, hits.documents, strict=True)) == expected


@pytest.mark.parametrize("shape", [(400, 700), (700, 400)])
def test_iterated_svd_is_close_and_the_same_on_any_threads(monkeypatch, shape):
    monkeypatch.setattr(svd, "EXACT_SIZE", 0)
    matrix = csr_array(random_array(shape, density=0.05, rng=0) * (1 / np.sqrt(np.arange(1, shape[1] + 1))))
    found, again = (svd.leading_svd(matrix, 50, Workers(threads)) for threads in (1, 3))
    np.testing.assert_allclose(found.values, np.linalg.svd(matrix.toarray(), compute_uv=False)[:50], rtol=5e-3)
    np.testing.assert_allclose(found.vectors.T @ found.vectors, np.eye(50), atol=1e-4)
    np.testing.assert_allclose(np.linalg.norm(matrix.T @ found.vectors, axis=0), found.values, rtol=5e-3)
    assert np.array_equal(found.vectors, again.vectors)


@pytest.mark.parametrize("exact_size", [0, 2000])
def test_svd_stops_at_the_rank(monkeypatch, exact_size):
    monkeypatch.setattr(svd, "EXACT_SIZE", exact_size)
    matrix = csr_array(vstack([random_array((10, 500), density=0.1, rng=0)] * 30))
    assert len(svd.leading_svd(matrix, 20, Workers(1)).values) == 10


@pytest.mark.parametrize(
    ("language", "settings", "message"),
    [
        ("fr", {"method": "ade"}, "needs a bitext to compare fr with en"),
        ("en", {"method": "lsi", "dimensions": 11}, "above the rank of the training text, which is at most 10"),
        ("en", {"method": "ade", "dimensions": 6}, "above the rank of the training text, which is 5"),
        ("en", {"method": "gvsm", "dimensions": 3}, "for lsi and ade"),
        ("en", {"method": "lsi", "joint": True}, "needs a bitext"),
        ("en", {"method": "vsm", "train": [("e1", "e2")] * 5001}, "Use --method ade"),
        ("en", {"method": "ade", "train": [("le chat dort", "die Katze schläft")]}, "in their language"),
        ("en", {"method": "ade", "train": [("e1", "")]}, "no pair with words on both sides"),
    ],
)
def test_impossible_settings_are_explained(language, settings, message):
    with pytest.raises(InputError, match=message):
        collection = texts(2, 5, "e", words=60 if "train" not in settings else 3) * 2
        latent_candidates(Corpus.from_texts(collection, language), Corpus.from_texts(collection, "en"), **settings)
