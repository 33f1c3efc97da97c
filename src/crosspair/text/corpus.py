"""A collection of documents, tokenised once into blocks of arrays."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from crosspair.arrays import Flags, Ints, Ragged, bounds_of
from crosspair.text.document import Document, Skipped
from crosspair.text.language import identify_language, primary_language
from crosspair.text.tokenise import Tokens, number_words, tokenise
from crosspair.workers import Workers

BLOCK_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Block:
    """Consecutive documents with a vocabulary of their own, so that a block is built without seeing any other."""

    ids: list[str]
    fields: list[Mapping[str, object]]
    tokens: Tokens
    utf8: bytes
    byte_bounds: Ints

    @staticmethod
    def build(documents: Sequence[Document]) -> "Block":
        ids, texts = [document.id for document in documents], [document.text for document in documents]
        encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
        fields = [document.fields for document in documents]
        return Block(ids, fields, tokenise(texts), b"".join(encoded), bounds_of(list(map(len, encoded))))

    def text(self, index: int) -> str:
        return self.utf8[self.byte_bounds[index] : self.byte_bounds[index + 1]].decode("utf-8", "surrogatepass")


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
    """Blocks under one merged vocabulary. Word numbers follow first use, so they do not depend on the block size."""

    def __init__(self, blocks: Sequence[Block], language: str | None = None, skipped: Sequence[Skipped] = ()) -> None:
        self.blocks = blocks
        self.skipped = skipped
        self.ids = [id_ for block in blocks for id_ in block.ids]
        self.texts = Texts(blocks)
        self.vocabulary: dict[str, int] = {}
        self.tokens = Ragged.join(
            [block.tokens.numbers.renumber(number_words(block.tokens.words, self.vocabulary)) for block in blocks]
        )
        self.words = list(self.vocabulary)
        self._given_language = language

    @staticmethod
    def from_texts(texts: Iterable[str], language: str | None = None, workers: Workers | None = None) -> "Corpus":
        """A corpus whose ids are the texts' positions, from 0. Empty texts keep their places."""
        documents = (Document(str(number), text) for number, text in enumerate(texts))
        return Corpus((workers or Workers()).map(Block.build, batches(documents)), language)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def language(self) -> str:
        return primary_language(self._given_language) if self._given_language else identify_language(self.texts)

    @cached_property
    def word_counts(self) -> Ints:
        return np.bincount(self.tokens.values, minlength=len(self.words))

    @cached_property
    def starts(self) -> Ints:
        """Where each token starts in its document's original text, in characters."""
        return np.concatenate([np.empty(0, np.int32), *(block.tokens.starts for block in self.blocks)])

    @cached_property
    def ends(self) -> Ints:
        return np.concatenate([np.empty(0, np.int32), *(block.tokens.ends for block in self.blocks)])

    @cached_property
    def opens_line(self) -> Flags:
        return np.concatenate([np.empty(0, np.bool_), *(block.tokens.opens_line for block in self.blocks)])

    def reordered(self, order: Ints, workers: Workers) -> "Corpus":
        fields = [fields for block in self.blocks for fields in block.fields]
        documents = (Document(self.ids[index], self.texts[index], fields[index]) for index in order.tolist())
        return Corpus(workers.map(Block.build, batches(documents)), self._given_language, self.skipped)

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
