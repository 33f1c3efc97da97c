"""The baseline of Lohar et al. (2016): the Jaccard similarity of two documents' sets of words."""

import numpy as np
from scipy.sparse import csr_array

from crosspair.documents.scope import Scope
from crosspair.retrieval.exhaustive import best_of_all
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits
from crosspair.text.tokenise import number_words
from crosspair.workers import Workers


def jaccard_candidates(scope: Scope, k: int, workers: Workers) -> Hits:
    source, target = scope.source, scope.target
    vocabulary = dict(source.vocabulary)
    target_terms = number_words(target.words, vocabulary)

    def word_sets(rows: slice) -> csr_array:
        return term_counts(target.tokens.part(rows), target_terms, len(vocabulary)).sign()

    queries = term_counts(source.tokens, np.arange(len(source.words)), len(vocabulary))
    return best_of_all(queries, word_sets, len(target), k, scope.ranges, workers, jaccard=True)
