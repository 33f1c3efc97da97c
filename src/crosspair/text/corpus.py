"""A collection of documents, tokenised once into blocks of arrays."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from crosspair.arrays import Ints, Ragged, bounds_of
from crosspair.spill import GrowingArray
from crosspair.text.document import Document, Skipped
from crosspair.text.language import check_tag, identify_language, primary_language
from crosspair.text.tokenise import Tokens, number_words, tokenise
from crosspair.workers import Workers

BLOCK_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Block:
    """Consecutive documents with a vocabulary of their own, so that a block is built without seeing any other."""

    ids: list[str]
    fields: list[Mapping[str, object]]
    tokens: Tokens
    utf8: bytes | memoryview
    byte_bounds: Ints

    @staticmethod
    def build(documents: Sequence[Document]) -> "Block":
        ids, texts = [document.id for document in documents], [document.text for document in documents]
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        fields = [document.fields for document in documents]
        return Block(ids, fields, tokenise(texts), b"".join(encoded), bounds_of(list(map(len, encoded))))

    def text(self, index: int) -> str:
        return str(self.utf8[self.byte_bounds[index] : self.byte_bounds[index + 1]], "utf-8", "surrogatepass")


class Texts(Sequence[str]):
    """The original texts of some blocks, decoded on demand."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self._firsts: list[int] = bounds_of([len(block.ids) for block in blocks]).tolist()

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[number] for number in chosen]
        block = bisect_right(self._firsts, chosen) - 1
        return self._blocks[block].text(chosen - self._firsts[block])


class Corpus:
    """Blocks under one merged vocabulary. Word numbers follow first use, so they do not depend on the block size.

    `starts`, `ends` and `opens_line` run parallel to `tokens.values`. Offsets count characters of the original text.
    """

    def __init__(self, blocks: Iterable[Block], language: str | None = None, skipped: Sequence[Skipped] = ()) -> None:
        check_tag(language)
        self.skipped = skipped
        self.vocabulary: dict[str, int] = {}
        columns = [GrowingArray(dtype) for dtype in (np.int32, np.int32, np.int32, np.bool_, np.uint8)]
        self._outlines = []
        for block in blocks:
            words, numbers, *positions = block.tokens
            merged = numbers.renumber(number_words(words, self.vocabulary))
            pieces = merged.values, *positions, np.frombuffer(block.utf8, np.uint8)
            for column, piece in zip(columns, pieces, strict=True):
                column.append(piece)
            self._outlines.append((block.ids, block.fields, numbers.bounds, block.byte_bounds))
        values, self.starts, self.ends, self.opens_line, self._utf8 = (column.finish() for column in columns)
        self.words = list(self.vocabulary)
        self.ids = [id_ for ids, *_ in self._outlines for id_ in ids]
        lengths = np.concatenate([np.empty(0, np.int64), *(np.diff(bounds) for _, _, bounds, _ in self._outlines)])
        self.tokens = Ragged(bounds_of(lengths), values)
        self._given_language = language

    def __getstate__(self) -> dict[str, object]:
        """A cluster's workers get the merged arrays, and cut their own views from them."""
        return {name: value for name, value in vars(self).items() if name not in ("blocks", "texts")}

    @cached_property
    def blocks(self) -> list[Block]:
        """Views of the merged arrays, numbered as the whole corpus is."""
        blocks, values, utf8 = [], self.tokens.values, self._utf8
        token = byte = 0
        for ids, fields, bounds, byte_bounds in self._outlines:
            own = slice(token, token := token + bounds[-1])
            tokens = Tokens(
                self.words, Ragged(bounds, values[own]), self.starts[own], self.ends[own], self.opens_line[own]
            )
            blocks.append(Block(ids, fields, tokens, utf8[byte : (byte := byte + byte_bounds[-1])].data, byte_bounds))
        return blocks

    @cached_property
    def texts(self) -> Texts:
        return Texts(self.blocks)

    @staticmethod
    def from_texts(texts: Iterable[str], language: str | None = None, workers: Workers | None = None) -> "Corpus":
        """A corpus whose ids are the texts' positions, from 0. Empty texts keep their places."""
        documents = (Document(str(number), text) for number, text in enumerate(texts))
        return Corpus((workers or Workers()).stream(Block.build, batches(documents)), language)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def language(self) -> str:
        return primary_language(self._given_language) if self._given_language else identify_language(self.texts)

    @cached_property
    def word_counts(self) -> Ints:
        counts = np.zeros(len(self.words), np.int64)
        np.add.at(counts, self.tokens.values, 1)  # `bincount` would first copy every token into 8 bytes
        return counts

    def reordered(self, order: Ints, workers: Workers) -> "Corpus":
        return self._rebuilt(order.tolist(), self.texts, self._given_language, workers)

    def rewritten(self, texts: Sequence[str], language: str | None, workers: Workers) -> "Corpus":
        """The same documents with other texts, such as their translations."""
        return self._rebuilt(range(len(self)), texts, language, workers)

    def _rebuilt(self, order: Iterable[int], texts: Sequence[str], language: str | None, workers: Workers) -> "Corpus":
        fields = [fields for block in self.blocks for fields in block.fields]
        documents = (Document(self.ids[index], texts[index], fields[index]) for index in order)
        return Corpus(workers.stream(Block.build, batches(documents)), language, self.skipped)

    def numbers_by_id(self) -> dict[str, int]:
        return {id_: number for number, id_ in enumerate(self.ids)}

    def field(self, name: str) -> list[object]:
        """Each document's value of a field, or None."""
        return [fields.get(name) for block in self.blocks for fields in block.fields]


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Group documents into lists of about one block's size."""
    batch: list[Document] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) + 1
        if size >= BLOCK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
