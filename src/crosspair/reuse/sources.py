"""The sources, whether documents or a saved index."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol, runtime_checkable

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
    count: int

    def sides_for(self, suspicious: Side) -> Iterator[tuple[Side, Lexicon]]:
        """The sources in each language, with the word pairs that the resources give for them."""


class DocumentSources:
    def __init__(self, resources: Resources, corpus: Corpus, language: str | None, workers: Workers) -> None:
        self.resources, self.count = resources, len(corpus)
        self._sides = [Side.build(part, workers) for part in by_language(corpus, language, workers)]

    def sides_for(self, suspicious: Side) -> Iterator[tuple[Side, Lexicon]]:
        return ((side, self.resources.lexicon_for(suspicious.corpus, side.corpus)) for side in self._sides)


def index_or_documents(sources: Documents | OpenIndex) -> SavedIndex | Documents:
    if isinstance(sources, str | os.PathLike) and is_index(Path(sources)):
        return SavedIndex(open_index(Path(sources)))
    return sources.saved if isinstance(sources, OpenIndex) else sources
