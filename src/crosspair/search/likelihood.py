"""Scores translated queries by how much likelier each word is for a document's terms than for the collection's.

A sum over terms lets a word's many faint translations add up to more than one sure one. Here they share a logarithm.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, Sparse
from crosspair.jit import kernel

TRUST = 1.5  # the odds that the right document holds a translation of a query's word
SENTENCE_WEIGHT = 0.7


class Senses(NamedTuple):
    """Some queries, each with its own rows of `odds`: a row for each entry of `weights`."""

    weights: Sparse
    odds: Sparse
    owners: Ints  # the row of each entry of `odds`

    @staticmethod
    def of(weights: csr_array, odds: csr_array) -> "Senses":
        rows = Sparse.of(odds[weights.indices] * np.float32(TRUST))
        return Senses(Sparse.of(weights), rows, Ragged(rows.bounds, rows.columns).owners())


def rescore(
    senses: Senses,
    rows: Sparse,
    sentences: Ints,
    terms: Ragged,
    term_count: int,
    first: int,
    documents: Ints,
    scores: Floats,
) -> None:
    """Score anew the documents of the shard that starts at `first`, as a whole and by their best sentence."""
    chains = np.full(term_count, -1, np.int32), np.empty(len(senses.owners), np.int32)
    sums, met = np.zeros(len(senses.weights.columns), np.float32), np.empty(len(senses.weights.columns), np.int32)
    _rescore(senses, rows, sentences, terms, *chains, sums, met, documents - first, scores)


@kernel
def _score(senses: Senses, terms: Ints, weights: Floats, heads: Ints, links: Ints, sums: Floats, met: Ints) -> float:
    """Terms without weights count 1 each."""
    count = 0
    for at in range(len(terms)):
        entry = heads[terms[at]]
        while entry >= 0:
            sense = senses.owners[entry]
            if sums[sense] == 0:
                met[count], sums[sense] = sense, 1
                count += 1
            sums[sense] += senses.odds.weights[entry] * (weights[at] if len(weights) else np.float32(1))
            entry = links[entry]
    total = 0.0
    for at in range(count):
        total += senses.weights.weights[met[at]] * np.log(sums[met[at]])
        sums[met[at]] = 0
    return total


@kernel
def _rescore(
    senses: Senses,
    rows: Sparse,
    sentences: Ints,
    terms: Ragged,
    heads: Ints,
    links: Ints,
    sums: Floats,
    met: Ints,
    documents: Ints,
    scores: Floats,
) -> None:
    for query in range(len(documents)):
        # The entries of one term form a chain, from `heads` through `links`.
        first, stop = (
            senses.odds.bounds[senses.weights.bounds[query]],
            senses.odds.bounds[senses.weights.bounds[query + 1]],
        )
        for entry in range(first, stop):
            links[entry], heads[senses.odds.columns[entry]] = heads[senses.odds.columns[entry]], entry
        for place in range(documents.shape[1]):
            if scores[query, place] > 0 and 0 <= documents[query, place] < len(sentences) - 1:
                document, best = documents[query, place], 0.0
                for sentence in range(sentences[document], sentences[document + 1]):
                    held = terms.values[terms.bounds[sentence] : terms.bounds[sentence + 1]]
                    best = max(best, _score(senses, held, rows.weights[:0], heads, links, sums, met))
                start, end = rows.bounds[document], rows.bounds[document + 1]
                whole = _score(senses, rows.columns[start:end], rows.weights[start:end], heads, links, sums, met)
                scores[query, place] = whole + SENTENCE_WEIGHT * best
        for entry in range(first, stop):
            heads[senses.odds.columns[entry]] = -1
