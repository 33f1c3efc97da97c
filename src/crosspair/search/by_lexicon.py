"""Dictionaries and bitexts, as a table from the words of other languages to the terms of an index's language."""

import logging
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Arrays, Floats, Ints, Sparse, spans
from crosspair.formats.index_folder import sparse_arrays, sparse_in
from crosspair.lexicon.facing import NO_TEXT, Usage, oriented
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.stems import stem
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.terms import terms_of
from crosspair.retrieval.top_k import Hits
from crosspair.text.strings import Strings, packed
from crosspair.text.tokenise import number_words

logger = logging.getLogger(__name__)

STEM_SHARE = 0.25  # of a listed word's translations, the share that comes from all the words with its stem
UNLISTED_FORM = 0.6  # how far a stem's translations hold for a form that is not listed


def lexicon_arrays(index: SavedIndex, lexicons: Sequence[tuple[str, Lexicon]]) -> Arrays:
    """Rows for words, then for stems. Every translation is kept, as documents that use it may be added later."""
    lexicon = Lexicon.merge([_towards(index, name, one) for name, one in lexicons])
    terms: dict[str, int] = {}
    stems: dict[str, int] = {}
    columns = number_words(terms_of(lexicon.target_words, index.language, stem), terms)[lexicon.targets]
    stem_of_word = number_words(map(stem, lexicon.source_words), stems)
    size = len(stem_of_word)
    rows = np.append(lexicon.sources, size + stem_of_word[lexicon.sources])
    weights = np.append(lexicon.forward, lexicon.forward / np.bincount(stem_of_word)[stem_of_word[lexicon.sources]])
    table = csr_array((weights, (rows, np.tile(columns, 2))), (size + len(stems), len(terms)))
    names = packed("words", lexicon.source_words, searchable=True) | packed("stems", list(stems), searchable=True)
    return names | packed("terms", list(terms)) | sparse_arrays("table", Sparse.of(table))


def listed(words: Sequence[str], arrays: Arrays, index: SavedIndex) -> tuple[Hits, Floats]:
    """Each word's translations among the index's terms, and the probability of all its translations."""
    known = Strings("words", arrays)
    word_rows, stem_rows = known.find(words), Strings("stems", arrays).find(list(map(stem, words)))
    table = sparse_in(arrays, "table")

    def entries(rows: Ints, first: int, shares: Floats) -> Hits:
        lengths = (table.bounds[first + rows + 1] - table.bounds[first + rows]) * (rows >= 0)
        places, owners = spans(table.bounds[first + rows], lengths), np.repeat(np.arange(len(rows)), lengths)
        return Hits(owners, table.columns[places], table.weights[places] * shares[owners])

    by_word = entries(word_rows, 0, np.full(len(words), 1 - STEM_SHARE))
    hits = Hits.join([by_word, entries(stem_rows, len(known), np.where(word_rows < 0, UNLISTED_FORM, STEM_SHARE))])
    used, places = np.unique(hits.documents, return_inverse=True)
    terms = index.terms.find(Strings("terms", arrays).take(used))[places]
    masses = np.bincount(hits.queries, hits.scores, len(words)).astype(np.float64)
    return hits._replace(documents=terms).take(terms >= 0), masses


def _towards(index: SavedIndex, name: str, lexicon: Lexicon) -> Lexicon:
    """The lexicon with the documents' language as its target."""
    documents = Usage(index.words.find, index.word_counts, index.language)
    lexicon = oriented(lexicon, name, NO_TEXT, documents)
    share = documents.share(lexicon.target_words, lexicon.targets)
    logger.info("%s covers %.0f%% of the documents' text.", name, 100 * share)
    return lexicon
