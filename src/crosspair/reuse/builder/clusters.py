"""Topics: communities of pages and categories, which sentences and the other language's pages then join."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, bounds_of
from crosspair.errors import import_extra
from crosspair.formats.pages import names_in
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.stems import Stems, stem
from crosspair.retrieval.terms import term_counts
from crosspair.retrieval.top_k import Hits
from crosspair.reuse.builder.likeness import WordIndex
from crosspair.text.corpus import Corpus
from crosspair.text.tokenise import number_words
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

NEIGHBOURS = 10
TRANSLATED = 0.1  # the least probability of a translation that enters a query
LABEL_NAMES = 3


class Clusters(NamedTuple):
    """The cluster of each sentence pair and of each side's pages, or -1."""

    pairs: Ints
    suspicious: Ints
    sources: Ints
    labels: list[str]
    fits: Floats  # how well each sentence matches its top page


def find_clusters(
    sentences: Corpus, pages: Corpus, sources: Corpus, links: csr_array, lexicon: Lexicon, seed: int, workers: Workers
) -> Clusters:
    """Cluster on the suspicious side, whose language `sentences` and `pages` are in. `lexicon` pairs stems."""
    stems = Stems(pages.words)
    terms = {name: number for number, name in enumerate(stems.names)}
    index = WordIndex(term_counts(pages.tokens, stems.of_word, len(stems)))
    tops = index.nearest(_counts(sentences, terms), 1, workers, "Finding each sentence's page")
    top_pages, fits = np.full(len(sentences), -1), np.zeros(len(sentences))
    top_pages[tops.queries], fits[tops.queries] = tops.documents, tops.scores
    returned = np.unique(top_pages[top_pages >= 0])
    neighbours = index.nearest(index.counts, NEIGHBOURS, workers, "Comparing pages")
    membership, names = _categories(pages)
    if np.count_nonzero(membership.sum(1)) * 2 < len(pages):
        logger.info("Most suspicious pages have no categories, so they are clustered by their words.")
        # A page's nearest pages stand in for its categories.
        ones = np.ones(len(neighbours.queries), np.float32)
        membership = csr_array((ones, (neighbours.queries, neighbours.documents)), (len(pages), len(pages)))
        names = [str(title or id_) for title, id_ in zip(pages.field("title"), pages.ids, strict=True)]
    returned = returned[membership.sum(1)[returned] > 0]
    communities = _communities(membership[returned], seed)
    count = int(communities.max(initial=-1)) + 1
    members = csr_array((np.ones(len(returned), np.float32), (communities, returned)), (count, len(pages)))
    labels = members @ membership
    of_pages = _by_common_categories(membership, labels)
    of_pages[returned] = communities
    of_pages = _or_neighbour(of_pages, neighbours)
    counterparts = _counterparts(sources, links, lexicon, terms, index, workers)
    joined = np.append(of_pages, -1)
    return Clusters(joined[top_pages], of_pages, joined[counterparts], _names(labels, names), fits)


def _counts(corpus: Corpus, terms: Mapping[str, int]) -> csr_array:
    numbers = np.fromiter((terms.get(stem(word), -1) for word in corpus.words), np.int32)
    return term_counts(corpus.tokens, numbers, len(terms))


def _categories(pages: Corpus) -> tuple[csr_array, list[str]]:
    fields = zip(pages.field("categories"), pages.field("category"), strict=True)
    listed = [list(dict.fromkeys(names_in(several) + names_in(one))) for several, one in fields]
    numbers: dict[str, int] = {}
    rows = Ragged(bounds_of(list(map(len, listed))), number_words((name for own in listed for name in own), numbers))
    return term_counts(rows, np.arange(len(numbers)), len(numbers)), list(numbers)


def _communities(membership: csr_array, seed: int) -> Ints:
    """Each page's community, from 0, in the bipartite graph of pages and categories."""
    infomap = import_extra("infomap", "builder")
    count = membership.shape[0]
    if not count:
        return np.empty(0, np.int64)
    pages, categories = membership.nonzero()
    network = infomap.Network()
    network.add_links(np.column_stack([pages, categories + count]))
    # Infomap's bipartite mode counts two steps as one, which leaves half of the pages in a single community.
    modules = infomap.run(network, two_level=True, seed=seed).modules()
    return np.unique([modules[page] for page in range(count)], return_inverse=True)[1]


def _by_common_categories(membership: csr_array, labels: csr_array) -> Ints:
    """The cluster with the most of each page's categories. Of equals, the one that holds most of their pages wins."""
    weights = labels.copy()
    weights.data = 1 + weights.data / labels.sum(0)[labels.indices] / (membership.sum(1).max() + 1)
    common = (membership @ weights.T).tocoo()
    best = Hits(common.row, common.col, common.data).best(1)
    clusters = np.full(membership.shape[0], -1)
    clusters[best.queries] = best.documents
    return clusters


def _or_neighbour(clusters: Ints, neighbours: Hits) -> Ints:
    """A page that no category places follows the most similar page that has a cluster."""
    hits = neighbours.take((clusters[neighbours.queries] < 0) & (clusters[neighbours.documents] >= 0)).best(1)
    clusters[hits.queries] = clusters[hits.documents]
    return clusters


def _counterparts(
    sources: Corpus, links: csr_array, lexicon: Lexicon, terms: Mapping[str, int], index: WordIndex, workers: Workers
) -> Ints:
    """The page that each source is linked to, or else the one that best matches its words in translation."""
    counterparts = np.full(len(sources), -1)
    pages, linked = links.nonzero()
    counterparts[linked] = pages
    unlinked = np.flatnonzero(counterparts < 0)
    stems = Stems(sources.words)
    back = lexicon.reversed().over({name: number for number, name in enumerate(stems.names)}, terms)
    back = back.keep(back.forward >= TRANSLATED)
    queries = term_counts(sources.tokens, stems.of_word, len(stems))[unlinked] @ back.matrix(back.forward)
    hits = index.nearest(queries, 1, workers, "Placing source pages")
    counterparts[unlinked[hits.queries]] = hits.documents
    return counterparts


def _names(labels: csr_array, names: list[str]) -> list[str]:
    entries = labels.tocoo()
    commonest: list[list[str]] = [[] for _ in range(labels.shape[0])]
    for cluster, category, _ in zip(*Hits(entries.row, entries.col, entries.data).best(LABEL_NAMES), strict=True):
        commonest[cluster].append(names[category])
    return list(map(" | ".join, commonest))
