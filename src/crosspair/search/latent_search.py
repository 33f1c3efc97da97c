"""Search by VSM, GVSM, LSI or ADE."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints, Ragged, Sparse
from crosspair.errors import InputError
from crosspair.formats.index_folder import sparse_arrays, sparse_in
from crosspair.lexicon.stems import stem
from crosspair.retrieval.latent import Space, nearest_documents
from crosspair.retrieval.saved_index import SavedIndex, searched_tokens
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.training import LatentMethod, Texts, facing, train_spaces
from crosspair.search.result import Found
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN, identify_language
from crosspair.text.tokenise import Tokens
from crosspair.workers import Workers

_STRANGE_SHARE, _STRANGE_WORDS = 0.4, 2  # unknown words in queries that make it worth asking what language they are in


def save_latent_search(
    index: SavedIndex,
    method: LatentMethod,
    corpus: Corpus,
    training: list[Corpus] | None,
    earlier: SavedIndex | None,
    workers: Workers,
) -> None:
    """`corpus` holds the new documents. Spaces that came from training text are kept; others are learned again."""
    folder = index.folder
    if earlier is not None and earlier.folder.settings["trained"]:
        spaces = spaces_of(earlier)
    elif training is not None:
        spaces = train_spaces(facing(training, corpus), method, stem, workers)
    else:
        texts = Texts(list(index.words), Ragged.join(list(map(searched_tokens, index.shards))), index.language)
        spaces = train_spaces([texts], method, stem, workers)
    folder.settings |= {
        "trained": training is not None if earlier is None else earlier.folder.settings["trained"],
        "spaces": [space.settings for space in spaces],
    }
    for number, space in enumerate(spaces):
        folder.put(f"space {number}", space.arrays)
    term_of_word = spaces[0].term_numbers(list(index.words))
    folder.put("space words", {"terms": term_of_word})
    for number, shard in enumerate(index.shards):
        tokens = searched_tokens(shard)
        rows = spaces[0].normalised(spaces[0].weigh(tokens, term_of_word, float(index.lengths.mean())), workers)
        folder.put(f"weights {number}", sparse_arrays("rows", Sparse.of(rows)))


def spaces_of(index: SavedIndex) -> list[Space]:
    """The space of the documents' language, then that of the other language if there is one."""
    folder = index.folder
    return [Space(folder.parts[f"space {at}"], settings, stem) for at, settings in enumerate(folder.settings["spaces"])]


class LatentSearch:
    def __init__(self, index: SavedIndex) -> None:
        self._index = index
        self._spaces = spaces_of(index)
        parts, width = index.folder.parts, len(self._spaces[0].terms)
        self._shards = [sparse_in(parts[f"weights {at}"], "rows").matrix(width) for at in range(len(index.shards))]

    def find(self, texts: Sequence[str], tokens: Tokens, language: str | None, top: int, workers: Workers) -> Found:
        terms = [space.term_numbers(tokens.words) for space in self._spaces]
        sides = self._sides(texts, tokens, terms, language)
        # A query has no collection for its length to be compared with.
        rows = [
            space.weigh(tokens.numbers, numbers, tokens.numbers.lengths)
            for space, numbers in zip(self._spaces, terms, strict=True)
        ]
        found = [self._nearest(rows[side], np.flatnonzero(sides == side), side, top, workers) for side in set(sides)]
        hits, home = Hits.join(found), self._spaces[0]

        def term_weights(query: int) -> Floats:
            images = self._spaces[sides[query]].images(rows[sides[query]][[query]])
            return home.carried_back(images)[:, 0] * home.arrays["idf"]

        ordered = hits.take(np.argsort(hits.queries, kind="stable"))
        return Found(ordered, term_weights, self._index.folder.parts["space words"]["terms"])

    def _nearest(self, rows: csr_array, chosen: Ints, side: int, top: int, workers: Workers) -> Hits:
        spaces = self._spaces[side], self._spaces[0]
        found = [nearest_documents(rows[chosen], shard, spaces, top, workers) for shard in self._shards]
        hits = self._index.merged(found, top)
        return hits._replace(queries=chosen[hits.queries])

    def _sides(self, texts: Sequence[str], tokens: Tokens, terms: list[Ints], language: str | None) -> Ints:
        """The space of each query: that of the language given, or else the one in which its words are commoner."""
        languages, rows = [space.settings["language"] for space in self._spaces], tokens.numbers
        if language is None:
            self._check_language(texts, np.max(terms, 0) < 0, rows, languages)
            idfs = (
                np.append(space.arrays["idf"], space.arrays["idf"].max() + 2)[numbers]
                for space, numbers in zip(self._spaces, terms, strict=True)
            )
            return np.argmin([np.bincount(rows.owners(), idf[rows.values], rows.rows) for idf in idfs], axis=0)
        if language == self._index.language or language in languages:
            return np.full(rows.rows, 0 if language == self._index.language else languages.index(language))
        raise InputError(self._unserved(f"The query is in {language}"))

    def _check_language(self, texts: Sequence[str], unknown: Flags, rows: Ragged, languages: list[str]) -> None:
        if unknown.sum() >= _STRANGE_WORDS and unknown[rows.values].mean() >= _STRANGE_SHARE:
            language = identify_language(texts)
            if language not in (*languages, self._index.language, UNKNOWN):
                cause = self._unserved(f"The query seems to be in {language}")
                raise InputError(f"{cause} If it is in {languages[-1]}, say so with --query-lang.")

    def _unserved(self, opening: str) -> str:
        languages = " and ".join(space.settings["language"] for space in self._spaces)
        trained = "has no training bitext, so it serves only" if len(self._spaces) == 1 else "was trained on"
        return (
            f"{opening}, but this {self._index.folder.settings['method']} index {trained} {languages}. "
            "Make it again with --train BITEXT for the two languages, or with --method auto, which needs none."
        )
