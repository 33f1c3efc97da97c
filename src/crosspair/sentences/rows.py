"""Sentence pairs as places in two corpora. Their text is read as it is asked for, so millions of them fit in memory."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, overload

import numpy as np

from crosspair.arrays import Flags, Floats, Ints
from crosspair.text.corpus import Corpus
from crosspair.workers import slices

_ROWS_PER_STEP, _NEIGHBOURS = 10_000, 32


class SentencePair(NamedTuple):
    """Text without a partner has an empty other side, whose offset is None, and a score of 0.

    A line break within the text is given as a space; the offsets lead to the original.
    """

    source: str
    target: str
    score: float  # the estimated probability that exactly these two pieces of text translate each other
    source_id: str
    target_id: str
    source_offset: int | None  # in characters, from the start of the document
    source_length: int
    target_offset: int | None
    target_length: int


class SentenceRows(Sequence[SentencePair]):
    """`documents`, `offsets` and `lengths` have a row for each side. A missing side has the offset -1."""

    def __init__(
        self, corpora: tuple[Corpus, Corpus], documents: Ints, offsets: Ints, lengths: Ints, scores: Floats
    ) -> None:
        self.corpora = corpora
        self.documents, self.offsets, self.lengths, self.scores = documents, offsets, lengths, scores
        self._last_read: tuple[int, list[SentencePair]] = -1, []

    @staticmethod
    def none(corpora: tuple[Corpus, Corpus]) -> "SentenceRows":
        nothing = np.empty((2, 0), np.int32)
        return SentenceRows(corpora, nothing, nothing, nothing, np.empty(0))

    @property
    def arrays(self) -> tuple[Ints, Ints, Ints, Floats]:
        return self.documents, self.offsets, self.lengths, self.scores

    @property
    def paired(self) -> Flags:
        return self.lengths.min(axis=0) > 0

    def take(self, wanted: Flags | Ints | slice) -> "SentenceRows":
        places = self.documents[:, wanted], self.offsets[:, wanted], self.lengths[:, wanted]
        return SentenceRows(self.corpora, *places, self.scores[wanted])

    def texts(self, side: int) -> Iterator[str]:
        for part in slices(len(self), _ROWS_PER_STEP):
            yield from self._texts(side, part)

    def __len__(self) -> int:
        return len(self.scores)

    def __iter__(self) -> Iterator[SentencePair]:
        for part in slices(len(self), _ROWS_PER_STEP):
            yield from self._rows(part)

    @overload
    def __getitem__(self, index: int) -> SentencePair: ...
    @overload
    def __getitem__(self, index: slice) -> list[SentencePair]: ...
    def __getitem__(self, index: int | slice) -> SentencePair | list[SentencePair]:
        if isinstance(index, slice):
            return list(self.take(index))
        # A row's whole document is decoded, so its neighbours are read with it.
        number = range(len(self))[index]
        first, rows = self._last_read
        if not first <= number < first + len(rows):
            first = number - number % _NEIGHBOURS
            _, rows = self._last_read = first, self._rows(slice(first, first + _NEIGHBOURS))
        return rows[number - first]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain list, which needs no corpora."""
        return list, (list(self),)

    def _rows(self, part: slice) -> list[SentencePair]:
        ids: list[Any] = []
        places: list[Any] = []
        for corpus, documents, offsets, lengths in zip(self.corpora, *self.take(part).arrays[:3], strict=True):
            ids.append(map(corpus.ids.__getitem__, documents.tolist()))
            places += np.where(offsets < 0, np.array(None), offsets).tolist(), lengths.tolist()
        texts = self._texts(0, part), self._texts(1, part)
        return list(map(SentencePair, *texts, self.scores[part].tolist(), *ids, *places))

    def _texts(self, side: int, part: slice) -> list[str]:
        documents, starts = self.documents[side, part].tolist(), self.offsets[side, part]
        whole = {document: self.corpora[side].texts[document] for document in set(documents)}
        places = zip(documents, starts.tolist(), (starts + self.lengths[side, part]).tolist(), strict=True)
        return [_unbroken(whole[document][start:end]) for document, start, end in places]


def _unbroken(text: str) -> str:
    return text if text.isprintable() else " ".join(filter(None, map(str.strip, text.splitlines())))
