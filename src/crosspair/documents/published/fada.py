"""FaDA (Lohar, Ganguly, Afli, Way and Jones, 2016): pseudo-queries, translated and run through a language model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, bounds_of, ranks_within
from crosspair.documents.published.fada_vectors import Embed, rerank, trained_vectors, vector_scores
from crosspair.documents.scope import Scope
from crosspair.errors import OptionError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.retrieval.exhaustive import best_of_all
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.weighting import scaled_rows
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers


@dataclass(frozen=True, slots=True)
class FadaSettings:
    """The paper's parameters, with its values."""

    term_lambda: float = 0.9  # λ in the term score: frequency against rarity
    query_share: float = 0.6  # σ
    translations: int = 7  # M
    model_lambda: float = 0.9  # λ in the language model: the document against the collection
    classes: int = 50  # K
    alpha: float = 0.9  # the text score against the vector score
    reranked: int = 10  # n
    train_vectors: bool = False  # word2vec on the targets

    def __post_init__(self) -> None:
        allowed = {
            "--term-lambda must be from 0 to 1": 0 <= self.term_lambda <= 1,
            "--query-share must be above 0 and at most 1": 0 < self.query_share <= 1,
            "--model-lambda must lie between 0 and 1": 0 < self.model_lambda < 1,
            "--alpha must be from 0 to 1": 0 <= self.alpha <= 1,
            "--translations, --classes and --reranked must be at least 1": (
                min(self.translations, self.classes, self.reranked) >= 1
            ),
        }
        for rule, holds in allowed.items():
            if not holds:
                raise OptionError(f"{rule}.")


class _Translations(NamedTuple):
    """Source words × target words."""

    forward: csr_array
    backward: csr_array


def fada_candidates(
    scope: Scope, dictionary: Lexicon, embed: Embed | None, settings: FadaSettings, k: int, workers: Workers
) -> Hits:
    """Scores are log P_LM, or with word vectors its mixture with P_WVEC, from 0 to 1."""
    source, target = scope.source, scope.target
    translations = _translations(dictionary, source, target, settings.translations)
    from_collection = (1 - settings.model_lambda) * (
        translations.backward @ (target.word_counts / len(target.tokens.values))
    )
    queries = _pseudo_queries(source, settings)
    queries.data *= from_collection[queries.indices] > 0
    queries.eliminate_zeros()
    from_collection[from_collection == 0] = 1
    asked = np.bincount(queries.indices, minlength=len(source.words)) > 0
    from_document = scaled_rows(translations.backward, asked * settings.model_lambda / from_collection).T.tocsr()
    from_document.eliminate_zeros()

    def gains(rows: slice) -> csr_array:
        """What each document adds to a query word's log probability, over the collection's part alone."""
        tokens = target.tokens.part(rows)
        counts = term_counts(tokens, np.arange(len(target.words)), len(target.words))
        ratios = scaled_rows(counts, 1 / np.maximum(tokens.lengths, 1)) @ from_document
        np.log1p(ratios.data, out=ratios.data)
        return ratios

    reranks = embed is not None or settings.train_vectors
    hits = best_of_all(queries, gains, len(target), settings.reranked if reranks else k, scope.ranges, workers)
    hits = hits._replace(scores=hits.scores + (queries @ np.log(from_collection))[hits.queries])
    if not reranks:
        return hits
    vectors = trained_vectors(target) if embed is None else embed(target.words)
    similarity = vector_scores(hits, queries, translations.forward, target, vectors, settings.classes)
    return rerank(hits, similarity, settings.alpha).best(k)


def _pseudo_queries(source: Corpus, settings: FadaSettings) -> csr_array:
    """1 for the best share of each document's distinct words. Ties go to the word that comes first."""
    counts = term_counts(source.tokens, np.arange(len(source.words)), len(source.words))
    sizes = np.diff(counts.indptr)
    owners = np.repeat(np.arange(len(source)), sizes)
    rarity = np.log(len(source) / np.bincount(counts.indices))[counts.indices]
    scores = settings.term_lambda * (counts.data / source.tokens.lengths[owners]) + (1 - settings.term_lambda) * rarity
    taken = np.ceil(settings.query_share * sizes - 1e-9).astype(np.int64)
    words = counts.indices[ranks_within(owners, scores) < taken[owners]]
    return csr_array((np.ones(len(words), np.float32), words, bounds_of(taken)), counts.shape)


def _translations(dictionary: Lexicon, source: Corpus, target: Corpus, count: int) -> _Translations:
    """Each word's likeliest translations, as far as the targets have them. A word with no entry stands for itself."""
    likeliest = dictionary.keep(ranks_within(dictionary.sources, dictionary.forward) < count)
    listed = {dictionary.source_words[word] for word in np.unique(dictionary.sources).tolist()}
    unlisted = [word for word in source.words if word not in listed]
    numbers = np.arange(len(unlisted))
    certain: Floats = np.ones(len(unlisted), np.float32)
    themselves = Lexicon(unlisted, unlisted, numbers, numbers, certain, certain)
    known, same = (part.over(source.vocabulary, target.vocabulary) for part in (likeliest, themselves))
    identity = same.matrix(same.forward)
    return _Translations(known.matrix(known.forward) + identity, known.matrix(known.backward) + identity)
