"""A collection on disk, ready to search: text, tokens, sentences and postings, in memory-mapped shards."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Arrays, Floats, Ints, Ragged, bounds_of
from crosspair.formats.index_folder import IndexFolder, sparse_in
from crosspair.retrieval.top_k import Hits, InvertedIndex
from crosspair.retrieval.weighting import rarity
from crosspair.text.corpus import Corpus
from crosspair.text.document import Document
from crosspair.text.split import Sentences
from crosspair.text.strings import Strings
from crosspair.workers import Workers


def searched_tokens(shard: Arrays) -> Ragged:
    """The words of each document's title and text."""
    titles, tokens = (Ragged(shard[f"{name}_bounds"], shard[name]) for name in ("titles", "tokens"))
    if not len(titles.values):
        return tokens
    values = np.insert(tokens.values, np.repeat(tokens.bounds[:-1], titles.lengths), titles.values)
    return Ragged(tokens.bounds + titles.bounds, values)


class SavedIndex:
    """Documents are numbered from 0 in the order in which they were added. Nothing is read before it is used.

    Words are tokens as a `Corpus` holds them. Postings are kept for terms, which are the words' stems.
    """

    def __init__(self, folder: IndexFolder) -> None:
        self.folder = folder
        self.language: str = folder.settings["language"]
        self.shards = [folder.parts[f"text {number}"] for number in range(folder.settings["shards"])]
        self.firsts = bounds_of([len(shard["tokens_bounds"]) - 1 for shard in self.shards])
        self.ids, self.texts = Strings("ids", *self.shards), Strings("texts", *self.shards)
        vocabulary = folder.parts["vocabulary"]
        self.words, self.terms = Strings("words", vocabulary), Strings("terms", vocabulary)
        self.word_counts: Ints = vocabulary["word_counts"]
        self.term_of_word: Ints = vocabulary["term_of_word"]
        self.document_frequencies: Ints = vocabulary["document_frequencies"]  # of terms

    def __len__(self) -> int:
        return int(self.firsts[-1])

    @cached_property
    def lengths(self) -> Ints:
        """The number of tokens in each document, with its title."""
        return np.concatenate([np.diff(shard["tokens_bounds"] + shard["titles_bounds"]) for shard in self.shards])

    @cached_property
    def inverted(self) -> list[InvertedIndex]:
        """Each shard's documents × terms matrix of BM25's saturated frequencies, which lie between 0 and 1."""
        parts = (self.folder.parts[f"postings {number}"] for number in range(len(self.shards)))
        return [InvertedIndex.of(sparse_in(part, "rows"), sparse_in(part, "postings")) for part in parts]

    def commonest(self, count: int) -> Ints:
        """The numbers of the commonest words, the commonest first."""
        return np.argsort(-self.word_counts, kind="stable")[:count].astype(np.int32)

    def rarity(self, frequencies: Ints | Floats) -> Floats:
        """BM25's idf for terms that are in this many documents."""
        return rarity(frequencies, len(self))

    def candidates(self, queries: csr_array, k: int, budget: int) -> Hits:
        """The `k` best documents by BM25 for each row of a queries × `words` matrix of positive weights.

        The weights need no idf. `budget` is the number of postings that a query visits in each shard, as in `top_k`.
        """
        terms = self.term_of_word[queries.indices]
        weights = queries.data * self.rarity(self.document_frequencies[terms])
        asked = csr_array((weights, terms, queries.indptr.copy()), (queries.shape[0], len(self.terms)))
        asked.sum_duplicates()
        return self.merged([index.top_k(asked, k, budget) for index in self.inverted], k)

    def merged(self, found: Sequence[Hits], k: int) -> Hits:
        """The `k` best of each query's hits in all the shards."""
        if len(found) == 1:
            return found[0]
        firsts = self.firsts[:-1].tolist()
        shifted = (hits._replace(documents=hits.documents + first) for hits, first in zip(found, firsts, strict=True))
        return Hits.join(shifted).best(k)

    def corpus(
        self, documents: Ints | None = None, language: str | None = None, workers: Workers | None = None
    ) -> Corpus:
        """Some documents in the order given, or all. An index names one language, but may hold several."""
        chosen = range(len(self)) if documents is None else np.asarray(documents).tolist()
        saved = (Document(self.ids[number], self.texts[number]) for number in chosen)
        return Corpus.of(saved, language, workers or Workers())

    def sentences(self, documents: Ints | None = None) -> Sentences:
        """The sentences of the texts of `corpus(documents)`."""
        starts, ends = (self.rows(name, "sentences_bounds", documents) for name in ("sentence_starts", "sentence_ends"))
        return Sentences(starts.bounds, starts.values, ends.values)

    def rows(self, name: str, bounds: str, documents: Ints | None = None) -> Ragged:
        """Some documents' rows of a saved array, such as `tokens`, whose values are numbers of `words`."""
        return Ragged.join([Ragged(shard[bounds], shard[name]).take(rows) for shard, rows in self._runs(documents)])

    def _runs(self, documents: Ints | None) -> Iterator[tuple[Arrays, Ints]]:
        """Each run of documents that lie in one shard, as rows of that shard."""
        chosen = np.arange(len(self)) if documents is None else np.asarray(documents, np.int64)
        homes = np.searchsorted(self.firsts, chosen, "right") - 1
        for run in np.split(np.arange(len(chosen)), np.flatnonzero(np.diff(homes)) + 1) if len(chosen) else ():
            yield self.shards[homes[run[0]]], chosen[run] - self.firsts[homes[run[0]]]
