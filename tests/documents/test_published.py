"""FaDA and its baseline, against slow and direct computations of the paper's equations."""

import math
import shutil
import sys
from collections import Counter

import numpy as np
import pytest

from crosspair import FadaSettings, InputError, Lexicon, align_documents
from crosspair.documents.published.fada import fada_candidates
from crosspair.documents.published.fada_vectors import word_classes
from crosspair.documents.scope import Limits, scope_of
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

SETTINGS = FadaSettings(
    term_lambda=0.8, query_share=0.6, translations=2, model_lambda=0.7, classes=3, alpha=0.6, reranked=4
)


class Case:
    """Words s0-s9 have entries, some for words that no target has; n0-n3 have none, and n3 is in no target."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        source_words, target_words = [f"s{n}" for n in range(10)], [f"t{n}" for n in range(14)]
        self.sources = [
            list(rng.choice([*source_words, "n0", "n1", "n2", "n3"], rng.integers(1, 12))) for _ in range(8)
        ]
        self.targets = [list(rng.choice([*target_words[:10], "n0", "n1", "n2"], rng.integers(3, 25))) for _ in range(9)]
        rows, columns = np.nonzero(rng.random((10, 14)) < 0.3)
        forward, backward = rng.uniform(0.05, 0.3, (2, len(rows))).astype(np.float32)
        self.lexicon = Lexicon(source_words, target_words, rows, columns, forward, backward)
        self.entries = [
            (source_words[s], target_words[t], f, b)
            for s, t, f, b in zip(rows, columns, forward, backward, strict=True)
        ]
        self.collection = Counter(word for target in self.targets for word in target)
        self.vectors = {word: rng.normal(size=5).astype(np.float32) for word in self.collection}
        corpora = (Corpus.from_texts(map(" ".join, side)) for side in (self.sources, self.targets))
        self.scope = scope_of(*corpora, Limits(), Workers(1))

    def query(self, document):
        def tau(word):
            idf = math.log(len(self.sources) / sum(word in other for other in self.sources))
            return 0.8 * (document.count(word) / len(document)) + (1 - 0.8) * idf

        words = sorted(dict.fromkeys(document), key=lambda word: -tau(word))
        query = []
        for word in words[: math.ceil(len(words) * 3 / 5)]:
            listed = sorted((entry[1:] for entry in self.entries if entry[0] == word), key=lambda entry: -entry[1])
            query.append([entry for entry in listed[:2] or [(word, 1, 1)] if entry[0] in self.collection])
        return [translations for translations in query if translations]

    def text_scores(self, query):
        def probability(word, document):
            return 0.7 * document.count(word) / len(document) + 0.3 * self.collection[word] / self.collection.total()

        return {
            number: sum(math.log(sum(b * probability(t, document) for t, _, b in term)) for term in query)
            for number, document in enumerate(self.targets)
            if any(t in document for term in query for t, _, _ in term)
        }

    def embed(self, words):
        return np.array([self.vectors[word] for word in words])

    def vector_score(self, query, document):
        words = self.scope.target.words
        classes = dict(zip(words, word_classes(self.embed(words), 3), strict=True))
        members = [[word for word in set(document) if classes[word] == k] for k in range(3)]
        means = [self.embed(group).mean(0) for group in members if group]
        return sum(f * self.vectors[t] @ mean for term in query for t, f, _ in term for mean in means) / (
            3 * len(query)
        )


def found_for(hits, query):
    return dict(zip(hits.documents[hits.queries == query].tolist(), hits.scores[hits.queries == query], strict=True))


@pytest.mark.parametrize("seed", range(8))
def test_text_score(seed):
    case = Case(seed)
    hits = fada_candidates(case.scope, case.lexicon, None, SETTINGS, 9, Workers(2))
    for number, document in enumerate(case.sources):
        assert found_for(hits, number) == pytest.approx(case.text_scores(case.query(document)), abs=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_reranking(seed):
    def stretched(values):
        return (values - values.min()) / np.ptp(values) if np.ptp(values) > 1e-9 else np.ones(len(values))

    case = Case(seed)
    hits = fada_candidates(case.scope, case.lexicon, case.embed, SETTINGS, 4, Workers(2))
    for number, document in enumerate(case.sources):
        query = case.query(document)
        text = case.text_scores(query)
        if best := sorted(text, key=lambda target: -round(text[target], 6))[:4]:
            vector = np.array([case.vector_score(query, case.targets[target]) for target in best])
            mixed = 0.6 * stretched(np.array([text[target] for target in best])) + 0.4 * stretched(vector)
            assert found_for(hits, number) == pytest.approx(dict(zip(best, mixed, strict=True)), abs=1e-3)


def test_jaccard(pages):
    case = Case(0)
    pairs = align_documents(
        list(map(" ".join, case.sources)), list(map(" ".join, case.targets)), method="jaccard", top=9
    )
    assert {pair[:2]: pair.score for pair in pairs} == pytest.approx(
        {
            (str(i), str(j)): len(set(one) & set(other)) / len({*one, *other})
            for i, one in enumerate(case.sources)
            for j, other in enumerate(case.targets)
            if set(one) & set(other)
        }
    )


def test_fada_with_trained_vectors(pages):
    pytest.importorskip("gensim")
    lexicon = align_documents(*pages).lexicon
    pairs = align_documents(*pages, method="fada", lexicon=lexicon, fada=FadaSettings(train_vectors=True, classes=5))
    assert sorted(pair[:2] for pair in pairs) == [(str(number), str(number)) for number in range(6)]


def test_fada_needs_a_lexicon(pages):
    with pytest.raises(InputError, match="--lexicon"):
        align_documents(*pages, method="fada")


@pytest.mark.parametrize(
    ("program", "message"), [("import sys; sys.exit('no model')", "status 1: no model"), ("print(1)", "1 lines for 18")]
)
def test_a_broken_translator_is_named(pages, program, message):
    with pytest.raises(InputError, match=message):
        align_documents(*pages, translate_with=[sys.executable, "-c", program])
    with pytest.raises(InputError, match="Cannot run"):
        align_documents(*pages, translate_with="no-such-translator --fast")


@pytest.mark.skipif(not shutil.which("apertium"), reason="Apertium (apertium-eng-spa) is absent")
@pytest.mark.parametrize("method", ["jaccard", "fada", "auto"])
def test_apertium(method):
    spanish = [
        "El perro come carne en la casa.\n\nDespués duerme cerca de la puerta.",
        "Los niños leen libros en la escuela todos los días.",
        "Mañana lloverá en las montañas y el viento será muy fuerte.",
    ]
    english = [
        "The dog eats meat in the house.\n\nAfterwards it sleeps near the door.",
        "The children read books at school every day.",
        "Tomorrow it will rain in the mountains and the wind will be very strong.",
    ]
    pairs = align_documents(spanish, english, method=method, translate_with="apertium -u spa-eng")
    assert sorted(pair[:2] for pair in pairs) == [("0", "0"), ("1", "1"), ("2", "2")]
