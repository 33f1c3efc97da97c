"""A collection of documents, tokenised once into arrays."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Ints, Ragged, bounds_of, runs_of
from crosspair.spill import GrowingArray
from crosspair.text.document import Document, Skipped
from crosspair.text.language import check_tag, identify_language, primary_language
from crosspair.text.strings import Strings, packed
from crosspair.text.tokenise import Forms, find_forms
from crosspair.text.vocabulary import Vocabulary
from crosspair.workers import Workers, in_batches

BLOCK_CHARACTERS = 2_000_000


class Block(NamedTuple):
    """Consecutive documents, tokenised without seeing any other."""

    ids: list[str]
    fields: list[Mapping[str, object]]
    texts: Strings
    forms: Forms
    counts: Ints  # of each form

    @staticmethod
    def build(documents: Sequence[Document]) -> "Block":
        ids, texts = [document.id for document in documents], [document.text for document in documents]
        fields, forms = [document.fields for document in documents], find_forms(texts)
        return Block(ids, fields, Strings("texts", packed("texts", texts)), forms, np.bincount(forms.numbers.values))


class Corpus:
    """Blocks under one merged vocabulary. Word numbers follow first use, so they do not depend on the block size.

    `starts`, `ends` and `opens_line` run parallel to `tokens.values`. Offsets count characters of the original text.
    `sizes` are the texts' bytes. Large arrays are mapped from files, which stand in `shared` on a cluster.
    """

    NOT_FOR_WORKERS = "ids", "fields", "vocabulary"  # a cluster's get the arrays, and no record of each document

    def __init__(
        self,
        blocks: Iterable[Block],
        language: str | None = None,
        skipped: Sequence[Skipped] = (),
        shared: Path | None = None,
    ) -> None:
        check_tag(language)
        self.skipped, self._given_language = skipped, language
        self.ids: list[str] = []
        self.fields: list[Mapping[str, object]] = []
        vocabulary, counts = Vocabulary(), np.zeros(0, np.int64)
        types = np.int32, np.int32, np.int32, np.bool_, np.uint8, np.int64, np.int64
        columns = [GrowingArray(dtype, shared) for dtype in types]
        for block in blocks:
            forms, utf8 = block.forms, block.texts.parts[0]
            words = vocabulary.add(forms)
            if len(counts) < len(vocabulary.numbers):
                counts = np.pad(counts, (0, len(vocabulary.numbers)))
            np.add.at(counts, words, block.counts)
            per_token = words.take(forms.numbers.values), forms.starts, forms.ends, forms.opens_line
            pieces = *per_token, utf8["texts"], np.diff(utf8["texts_bounds"]), forms.numbers.lengths
            for column, piece in zip(columns, pieces, strict=True):
                column.append(piece)
            self.ids += block.ids
            self.fields += block.fields
        values, self.starts, self.ends, self.opens_line, texts, self.sizes, lengths = (one.finish() for one in columns)
        self.vocabulary, self.words = vocabulary.numbers, list(vocabulary.numbers)
        self.word_counts: Ints = counts[: len(self.words)]
        self.tokens = Ragged(bounds_of(lengths), values)
        self.texts = Strings("texts", {"texts": texts, "texts_bounds": bounds_of(self.sizes)})

    def parts(self, size: int = BLOCK_CHARACTERS) -> list[slice]:
        """Runs of documents with about `size` bytes of text."""
        return runs_of(self.sizes, size)

    def tokens_of(self, documents: slice) -> slice:
        return slice(self.tokens.bounds[documents.start], self.tokens.bounds[documents.stop])

    @staticmethod
    def of(
        documents: Iterable[Document],
        language: str | None,
        workers: Workers,
        skipped: Sequence[Skipped] = (),
        stage: str = "",
    ) -> "Corpus":
        return Corpus(workers.stream(Block.build, batches(documents), stage), language, skipped, workers.shared)

    @staticmethod
    def from_texts(texts: Iterable[str], language: str | None = None, workers: Workers | None = None) -> "Corpus":
        """A corpus whose ids are the texts' positions, from 0. Empty texts keep their places."""
        documents = (Document(str(number), text) for number, text in enumerate(texts))
        return Corpus.of(documents, language, workers or Workers())

    def __len__(self) -> int:
        return self.tokens.rows

    @cached_property
    def language(self) -> str:
        return primary_language(self._given_language) if self._given_language else identify_language(self.texts)

    def reordered(self, order: Ints, workers: Workers) -> "Corpus":
        return self._rebuilt(order.tolist(), self.texts, self._given_language, workers)

    def rewritten(self, texts: Sequence[str], language: str | None, workers: Workers) -> "Corpus":
        """The same documents with other texts, such as their translations."""
        return self._rebuilt(range(len(self)), texts, language, workers)

    def _rebuilt(self, order: Iterable[int], texts: Sequence[str], language: str | None, workers: Workers) -> "Corpus":
        documents = (Document(self.ids[index], texts[index], self.fields[index]) for index in order)
        return Corpus.of(documents, language, workers, self.skipped)

    def numbers_by_id(self) -> dict[str, int]:
        return {id_: number for number, id_ in enumerate(self.ids)}

    def field(self, name: str) -> list[object]:
        """Each document's value of a field, or None."""
        return [fields.get(name) for fields in self.fields]


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Group documents into lists of about one block's size."""
    return in_batches(documents, lambda document: len(document.text) + 1, BLOCK_CHARACTERS)
