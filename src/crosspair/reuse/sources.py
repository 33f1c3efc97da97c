"""The sources, whether documents or a saved index."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from crosspair.arrays import Ints
from crosspair.formats.index_folder import is_index, open_index
from crosspair.inputs import Documents
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Resources
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.reuse.languages import by_language
from crosspair.reuse.side import Side
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers


@runtime_checkable
class OpenIndex(Protocol):
    """A `crosspair.Index`, which is slow to import."""

    saved: SavedIndex


class Sources(Protocol):
    resources: Resources
    ids: Sequence[str]
    texts: Sequence[str]

    def shortlist(self, suspicious: Side, documents: Ints) -> Ints:
        """Those of some sources that are worth comparing sentence by sentence."""

    def sides(self, documents: Ints, suspicious: Side) -> Iterator[tuple[Side, Lexicon]]:
        """Some sources in each of their languages, with the word pairs that the resources give for them."""


class DocumentSources:
    def __init__(self, resources: Resources, corpus: Corpus, language: str | None, workers: Workers) -> None:
        self.resources = resources
        self.ids: Sequence[str] = corpus.ids
        self.texts: Sequence[str] = corpus.texts
        self._corpus, self._language, self._workers = corpus, language, workers
        self._sides: dict[bytes, list[Side]] = {}

    def sides(self, documents: Ints, suspicious: Side) -> Iterator[tuple[Side, Lexicon]]:
        if (key := documents.tobytes()) not in self._sides:
            whole, workers = self._corpus, self._workers
            corpus = whole if len(documents) == len(whole) else whole.reordered(documents, workers)
            self._sides[key] = sides_of(corpus, self._language, workers)
        return ((side, self.resources.lexicon_for(suspicious.corpus, side.corpus)) for side in self._sides[key])

    def shortlist(self, suspicious: Side, documents: Ints) -> Ints:
        return documents


def sides_of(corpus: Corpus, language: str | None, workers: Workers) -> list[Side]:
    return [Side.build(part, workers) for part in by_language(corpus, language, workers) if part.words]


def index_or_documents(sources: Documents | OpenIndex) -> SavedIndex | Documents:
    if isinstance(sources, str | os.PathLike) and is_index(Path(sources)):
        return SavedIndex(open_index(Path(sources)))
    return sources.saved if isinstance(sources, OpenIndex) else sources
