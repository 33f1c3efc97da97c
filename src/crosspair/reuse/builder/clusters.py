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
from crosspair.retrieval.weighting import rarity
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
    sentences: Corpus,
    pages: Corpus,
    sources: Corpus,
    origins: Ints,
    links: csr_array,
    lexicon: Lexicon,
    seed: int,
    workers: Workers,
) -> Clusters:
    """Cluster on the suspicious side, whose language `sentences` and `pages` are in.

    `origins` are the sources that the corpus will hold, and `lexicon` pairs stems.
    """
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
    of_sources = np.full(len(sources), -1)
    counterparts, linked = links.nonzero()
    of_sources[linked] = of_pages[counterparts]
    unlinked = origins[of_sources[origins] < 0]
    translated = _translated(sources, unlinked, lexicon, terms)
    of_sources[unlinked] = _best_matches(translated, index, of_pages, of_sources[origins], workers)
    return Clusters(np.append(of_pages, -1)[top_pages], of_pages, of_sources, _names(labels, names), fits)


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


def _translated(sources: Corpus, rows: Ints, lexicon: Lexicon, terms: Mapping[str, int]) -> csr_array:
    """These source pages as weights of the suspicious side's terms."""
    stems = Stems(sources.words)
    back = lexicon.reversed().over({name: number for number, name in enumerate(stems.names)}, terms)
    back = back.keep(back.forward >= TRANSLATED)
    counts = term_counts(sources.tokens, stems.of_word, len(stems))
    # "The" is a rare word in French pages, so a word's weight must start from its own language.
    rarities = rarity(np.bincount(counts.indices, minlength=len(stems)), len(sources))
    counts.data = np.log1p(counts.data) * rarities[counts.indices] / np.log(len(sources) + 1)
    return counts[rows] @ back.matrix(back.forward)


def _best_matches(translated: csr_array, index: WordIndex, of_pages: Ints, served: Ints, workers: Workers) -> Ints:
    """The cluster of each translated source's best page. A cluster that gets no source then takes its own best few."""
    clusters = np.full(translated.shape[0], -1)
    if not len(clusters):
        return clusters
    hits = index.nearest(translated, 1, workers, "Placing source pages")
    clusters[hits.queries] = of_pages[hits.documents]
    asking = np.flatnonzero((of_pages >= 0) & ~np.isin(of_pages, np.append(served, clusters)))
    hits = WordIndex(translated).nearest(index.counts[asking], 1, workers)
    claims = Hits(hits.documents, of_pages[asking[hits.queries]], hits.scores).best(1)
    held = np.bincount(clusters + 1)[clusters[claims.queries] + 1]
    asked = np.bincount(clusters[claims.queries] + 1)[clusters[claims.queries] + 1]
    claims = claims.take(asked < held)  # no cluster gives up its last
    clusters[claims.queries] = claims.documents
    return clusters


def _names(labels: csr_array, names: list[str]) -> list[str]:
    entries = labels.tocoo()
    commonest: list[list[str]] = [[] for _ in range(labels.shape[0])]
    for cluster, category, _ in zip(*Hits(entries.row, entries.col, entries.data).best(LABEL_NAMES), strict=True):
        commonest[cluster].append(names[category])
    return list(map(" | ".join, commonest))
