"""The sources, whether documents or a saved index."""

import os
from collections.abc import Iterator
from pathlib import Path

from crosspair.formats.index_folder import is_index
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents, load_corpus
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Resources
from crosspair.reuse.languages import by_language
from crosspair.reuse.shortlist import IndexedSources
from crosspair.reuse.side import Side
from crosspair.search.index import Index
from crosspair.search.word_search import Evidence
from crosspair.workers import Workers


class DocumentSources:
    def __init__(
        self, documents: Documents, given: Evidence, options: ReadOptions, language: str | None, workers: Workers
    ) -> None:
        self.resources = Resources(
            given.lexicon, given.vectors, given.encoder, encoding=given.encoding, workers=workers
        )
        corpus = load_corpus(documents, "source", options, language, workers)
        self.count = len(corpus)
        self._sides = [Side.build(part, workers) for part in by_language(corpus, language, workers)]

    def sides_for(self, suspicious: Side) -> Iterator[tuple[Side, Lexicon]]:
        """The sources in each language, with the word pairs that the resources give for them."""
        return ((side, self.resources.lexicon_for(suspicious.corpus, side.corpus)) for side in self._sides)


def open_sources(
    sources: Documents | Index, given: Evidence, options: ReadOptions, language: str | None, workers: Workers
) -> DocumentSources | IndexedSources:
    if isinstance(sources, str | os.PathLike) and is_index(Path(sources)):
        sources = Index(sources)
    if isinstance(sources, Index):
        return IndexedSources(sources.saved, given, workers)
    return DocumentSources(sources, given, options, language, workers)
