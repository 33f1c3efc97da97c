"""Turns whatever a caller has (a path, a list, a data frame) into a `Corpus`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from crosspair.errors import CrosspairError, InputError
from crosspair.formats.folder_shards import Shard, read_shards
from crosspair.formats.limits import current_reading
from crosspair.formats.mixed import LABEL, split_by_language
from crosspair.formats.readers import read_documents
from crosspair.formats.records import LINE, Page, ReadOptions, Record, documents_from
from crosspair.formats.skips import PassedOver, Skips
from crosspair.text.corpus import Block, Corpus
from crosspair.text.document import Document, Skipped
from crosspair.workers import Workers


@runtime_checkable
class DataFrame(Protocol):
    """A Polars or pandas data frame."""

    @property
    def columns(self) -> Any: ...


Documents = (
    str | os.PathLike[str] | Corpus | DataFrame | Mapping[str, str] | Iterable[str | Document | Mapping[str, object]]
)
"""A file or folder; a data frame; a mapping of ids to texts; or a list of texts, documents or records."""


def load_corpus(
    documents: Documents,
    role: str,
    options: ReadOptions | None = None,
    language: str | None = None,
    workers: Workers | None = None,
) -> Corpus:
    """Read and tokenise a collection. `role` names it in messages, as in "source"."""
    if isinstance(documents, Corpus):
        return documents
    workers = workers or Workers()
    skips = Skips(_name(documents, role), role)
    options, stage = options or ReadOptions(), f"Reading {role} documents"
    register = _Register(skips, LINE in options.other_fields)
    path = Path(documents) if isinstance(documents, str | os.PathLike) else None
    if path and workers.shared and path.is_dir():
        blocks = register.admit_shards(read_shards(path, options, workers, stage))
        corpus = Corpus(blocks, language, skips.unreadable, workers.shared)
    else:
        items = read_documents(path, options, workers) if path else _in_memory(documents, role, options)
        corpus = Corpus.of(register.admit(items), language, workers, skips.unreadable, stage)
    skips.settle(len(corpus), bool(corpus.words))
    return corpus


def load_both(
    source: Documents,
    target: Documents | None,
    options: ReadOptions | None = None,
    languages: tuple[str | None, str | None] = (None, None),
    workers: Workers | None = None,
) -> tuple[Corpus, Corpus]:
    """Read two collections. Without a target, or given the same path twice, split one collection by language."""
    options, workers = options or ReadOptions(), workers or Workers()
    if target is None or _same_path(source, target):
        labelled = replace(options, other_fields=(*options.other_fields, LABEL))
        mixed = load_corpus(source, "input", labelled, workers=workers)
        return split_by_language(mixed, languages, Skips(_name(source, "input"), "input"), workers)
    sides = (source, "source", options, languages[0]), (target, "target", options, languages[1])
    first, second = workers.map(lambda side: load_corpus(*side, workers), sides)
    return first, second


def frame_rows(frame: Any) -> Iterable[dict[str, object]]:
    """A data frame's rows, with None for missing values."""
    if hasattr(frame, "iter_rows"):
        return frame.iter_rows(named=True)
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _in_memory(documents: Any, role: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    if isinstance(documents, DataFrame):
        documents = frame_rows(documents)
    elif isinstance(documents, Mapping):
        documents = ({options.id_field or "id": id_, options.text_field: text} for id_, text in documents.items())
    for number, item in enumerate(documents):
        place = f"{role}[{number}]"
        if isinstance(item, Document):
            yield item._replace(place=item.place or place)
        elif isinstance(item, str):
            yield Document(str(number), item, place=place)
        elif isinstance(item, Mapping):
            record: Record = (place, str(number), item)
            yield from documents_from([record], options)
        elif isinstance(item, os.PathLike):
            raise InputError(f"{place} is a path, but a list holds texts. Give the folder of the files instead.")
        else:
            yield Skipped(place, f"{type(item).__name__} is neither text nor a record")


def _name(documents: Documents, role: str) -> str:
    return os.fspath(documents) if isinstance(documents, str | os.PathLike) else f"The {role} collection"


def _same_path(first: Documents, second: Documents) -> bool:
    if not isinstance(first, str | os.PathLike) or not isinstance(second, str | os.PathLike):
        return False
    return os.path.realpath(first) == os.path.realpath(second)


class _Register:
    """Keeps a collection's ids distinct, and the account of what it skips."""

    def __init__(self, skips: Skips, numbered: bool) -> None:
        self._skips, self._numbered = skips, numbered
        self._places: dict[str, str] = {}

    def admit(self, items: Iterable[Document | Skipped]) -> Iterator[Document]:
        reading, places = current_reading(), self._places
        for item in items:
            if reading.ended:
                raise CrosspairError("Reading was stopped.")
            if isinstance(item, Skipped):
                self._skips.add(item)
            elif item.id not in places:
                places[item.id] = item.place
                yield item._replace(fields={**item.fields, LINE: _line(item, len(places))}) if self._numbered else item
            elif isinstance(item, Page):
                self._skips.add(PassedOver(item.place, "a later capture of an address"))
            else:
                raise InputError(
                    f"{item.place}: the id {item.id!r} is already used at {places[item.id]}. "
                    "Make the ids distinct, or choose another field with --id-field."
                )

    def admit_shards(self, shards: Iterable[Shard]) -> Iterator[Block]:
        for shard in shards:
            for skipped in shard.skipped:
                self._skips.add(skipped)
            for block, documents in zip(shard.blocks, shard.documents, strict=True):
                kept = list(self.admit(documents))
                if len(kept) == len(documents):
                    yield block._replace(fields=[document.fields for document in kept])
                elif kept:
                    yield Block.build([one._replace(text=block.texts[block.ids.index(one.id)]) for one in kept])


def _line(document: Document, position: int) -> int:
    line = document.place.rpartition(":")[2]
    return int(line) if line.isdecimal() else position
