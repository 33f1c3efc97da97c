"""Search hits. Snippets are cut only for the hits that are looked at."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, overload

import numpy as np

from crosspair.arrays import Floats, Ints, bounds_of
from crosspair.formats.trec import is_run, write_run
from crosspair.results import Table
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.search.snippets import Matches, Snippet


class Hit(NamedTuple):
    query_id: str
    rank: int  # from 1
    document_id: str
    score: float
    snippet: str  # with the matching words **marked**


class Found(NamedTuple):
    """What a method found, and what tells why: each query's weights for some terms, and each word's term or -1."""

    hits: Hits
    term_weights: Callable[[int], Floats]
    term_of_word: Ints


class _Rows(Sequence[Hit]):
    def __init__(self, index: SavedIndex, query_ids: Sequence[str], found: Found) -> None:
        self._index, self._query_ids, self._found = index, query_ids, found
        self._ranks = found.hits.ranks() + 1
        self._term_weights = lru_cache(1)(found.term_weights)

    def __len__(self) -> int:
        return len(self._ranks)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        query, document, score = (array[index].item() for array in self._found.hits)
        snippet = self.snippet(index).marked()
        return Hit(self._query_ids[query], int(self._ranks[index]), self._index.ids[document], score, snippet)

    def snippet(self, index: int) -> Snippet:
        query, document, _ = (array[index].item() for array in self._found.hits)
        return Matches(self._index, document, self._found.term_of_word, self._term_weights(query)).snippet()

    def document_ids(self) -> list[list[str]]:
        ids = self._index.ids.take(self._found.hits.documents)
        bounds = bounds_of(np.bincount(self._found.hits.queries, minlength=len(self._query_ids)))
        return [ids[start:stop] for start, stop in pairwise(bounds.tolist())]

    def ranking(self) -> Iterator[tuple[str, int, str, float]]:
        queries, documents, scores = self._found.hits
        query_ids = map(self._query_ids.__getitem__, queries.tolist())
        return zip(query_ids, self._ranks.tolist(), self._index.ids.take(documents), scores.tolist(), strict=True)


class SearchResult(Table[Hit]):
    """Hits by query, best first."""

    rows: _Rows

    def __init__(self, index: SavedIndex, query_ids: Sequence[str], found: Found) -> None:
        super().__init__(Hit, _Rows(index, query_ids, found))
        self._tag = f"crosspair-{index.folder.settings['method']}"

    def snippet(self, index: int) -> Snippet:
        """One hit's snippet as plain text, with offsets."""
        return self.rows.snippet(index)

    def ranking(self) -> Iterator[tuple[str, int, str, float]]:
        """Every hit less its snippet, which is far quicker than reading the rows."""
        return self.rows.ranking()

    def document_ids(self) -> list[list[str]]:
        """The ids of each query's hits, in the order of the queries."""
        return self.rows.document_ids()

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Write a TREC run for `.trec` or `.run`, and otherwise a table."""
        if path is not None and is_run(Path(path)):
            write_run(Path(path), self.ranking(), self._tag)
        else:
            super().write(path)
