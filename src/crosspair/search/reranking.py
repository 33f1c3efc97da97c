"""A sentence encoder's second opinion on the queries whose best hit is in doubt."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from crosspair.arrays import bounds_of
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.search.result import Found
from crosspair.search.snippets import Matches

if TYPE_CHECKING:
    from crosspair.encoder import Encoder

DEPTH = 20
SENTENCES = 2  # of each document
CLEAR_LEAD = 0.5  # a runner-up with less than this share of the best score leaves no doubt
COSINE_WEIGHT = 1.5  # in units of the query's best score
MOST_TOKENS = 96


def reranked(found: Found, queries: Sequence[str], index: SavedIndex, encoder: "Encoder") -> Found:
    """The first hits gain by how far their best-matching sentences are nearer to the query than their rivals'."""
    hits = found.hits
    bounds, scores = bounds_of(np.bincount(hits.queries, minlength=len(queries))), hits.scores.copy()
    contested = np.flatnonzero(np.diff(bounds) > 1)
    doubtful = contested[scores[bounds[contested] + 1] >= CLEAR_LEAD * scores[bounds[contested]]].tolist()
    texts = {queries[query] for query in doubtful}
    passages = {}
    for query in doubtful:
        weights, documents = found.term_weights(query), hits.documents[bounds[query] : bounds[query + 1]][:DEPTH]
        matches = (Matches(index, document, found.term_of_word, weights) for document in documents.tolist())
        passages[query] = [one.best_sentences(SENTENCES) for one in matches]
        texts.update(*passages[query])
    if not doubtful:
        return found
    vectors = dict(zip(sorted(texts), encoder.embed(sorted(texts), MOST_TOKENS), strict=True))
    for query, candidates in passages.items():
        asked = vectors[queries[query]]
        cosines = np.array([max(vectors[sentence] @ asked for sentence in sentences) for sentences in candidates])
        first = bounds[query]
        scores[first : first + len(cosines)] += COSINE_WEIGHT * scores[first] * (cosines - cosines.min())
    return found._replace(hits=hits._replace(scores=scores).best(len(scores)))
