"""Picks from a saved index the sources that are worth comparing sentence by sentence."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from crosspair.arrays import Ints, Ragged, bounds_of, ranks_within, spans
from crosspair.lexicon.lexicon import Lexicon, capped, distinct_pairs
from crosspair.resources import Resources
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.reuse.groups import highest
from crosspair.reuse.links import strongest
from crosspair.reuse.side import Side
from crosspair.reuse.sources import sides_of
from crosspair.search.by_lexicon import listed
from crosspair.search.by_spelling import spelling_arrays
from crosspair.search.ranking import term_weights
from crosspair.search.translation import Translator
from crosspair.search.word_search import Evidence, WordSearch
from crosspair.text.corpus import Corpus
from crosspair.text.tokenise import Tokens
from crosspair.workers import Workers, slices

_HITS = 6
_BUDGET = 20_000  # postings
_QUERIES_PER_STEP = 200
_LEAST_TOKENS, _TOKENS_PER_TOKEN = 300_000, 10  # of sources to compare, and more for each suspicious token


class IndexedSources:
    """The resources that the index remembers serve unless others are given."""

    def __init__(self, index: SavedIndex, given: Evidence, language: str | None, workers: Workers) -> None:
        self.index = index
        self.ids: Sequence[str] = index.ids
        self.texts: Sequence[str] = index.texts
        self._given, self._language, self._workers = given, language, workers
        models = given.models(index.folder.settings)
        self.resources = Resources(
            given.lexicon, models["vectors"], models["encoder"], encoding=given.encoding, workers=workers
        )

    def sides(self, documents: Ints, suspicious: Side) -> Iterator[tuple[Side, Lexicon]]:
        corpus = self.index.corpus(documents, self._language, self._workers)
        for side in sides_of(corpus, self._language, self._workers):
            corpora = suspicious.corpus, side.corpus
            yield side, strongest(self.resources.lexicon_for(*corpora), self._remembered(*corpora))

    def shortlist(self, suspicious: Side, documents: Ints) -> Ints:
        """The sources that stand out most for some passage, as many as a budget of text allows."""
        index, budget = self.index, _LEAST_TOKENS + _TOKENS_PER_TOKEN * len(suspicious.words.stems)
        if index.lengths[documents].sum() <= budget:
            return documents
        hits = self._search(suspicious, _HITS if len(documents) == len(index) else 2 * _HITS)
        queries, found, scores = hits.take(np.isin(hits.documents, documents)).best(_HITS)
        counts = np.bincount(queries)[queries]
        last = -highest(queries, -scores)[queries]
        lead = np.where(counts < _HITS, 1.0, (scores - last) / np.sqrt(last))
        merit = np.bincount(found, lead**2 / (1 + ranks_within(queries, scores)) + 1e-9, len(index))[documents]
        order = documents[np.argsort(-merit, kind="stable")[: max(np.count_nonzero(merit), 1)]]
        spent = np.cumsum(index.lengths[order]) - index.lengths[order]
        return np.sort(order[(spent < budget) | (np.arange(len(order)) < len(suspicious) // 10)])

    def _remembered(self, suspicious: Corpus, source: Corpus) -> Lexicon:
        """The index's own dictionary, which leads from words to terms, as one between the words of two corpora."""
        index, arrays = self.index, self.index.folder.parts.get("lexicon")
        if arrays is None or self._given.lexicon or suspicious.language == index.language:
            return Lexicon.empty(suspicious.words, source.words)
        (words, terms, chances), _ = listed(suspicious.words, arrays, index)
        commonest = np.full(len(index.terms), -1, np.int32)
        order = np.argsort(source.word_counts, kind="stable")
        commonest[index.term_of_word[index.words.find(source.words)][order]] = order
        held = commonest[terms] >= 0
        firsts, pairs = distinct_pairs(words[held], commonest[terms[held]])
        words, targets = words[held][firsts], commonest[terms[held]][firsts]
        forward = np.bincount(pairs, chances[held]).astype(np.float32)
        return Lexicon(suspicious.words, source.words, words, targets, forward, capped(forward, targets))

    def _search(self, suspicious: Side, k: int) -> Hits:
        """Each sentence is a query, alone and with its two neighbours."""
        index, corpus = self.index, suspicious.corpus
        if "spelling" in index.folder.parts:
            translator = WordSearch(index, self._given, self._workers).translator
        else:  # an index for a latent method
            translator = Translator(index, spelling_arrays(index), self._given.lexicon_part(index, self._workers))
        sentences = Ragged(suspicious.words.bounds, corpus.tokens.values)
        tokens = Tokens(corpus.words, sentences, corpus.starts, corpus.ends, corpus.opens_line)
        single = term_weights(translator.translate(tokens, corpus.language != index.language), index)
        starts, stops = suspicious.around(np.arange(len(suspicious)), 1)
        members = spans(starts, stops - starts)
        windows = csr_array((np.ones(len(members), np.float32), members, bounds_of(stops - starts)))
        queries = csr_array(vstack([single, windows @ single]))

        def search(part: slice) -> Hits:
            hits = index.merged([shard.top_k(queries[part], k, _BUDGET) for shard in index.inverted], k)
            return hits._replace(queries=hits.queries + part.start)

        steps = slices(queries.shape[0], _QUERIES_PER_STEP)
        return Hits.join(self._workers.map(search, steps, "Searching the index"))
