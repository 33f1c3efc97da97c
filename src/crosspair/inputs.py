"""Turns whatever a caller has (a path, a list, a data frame) into a `Corpus`."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from crosspair.errors import InputError
from crosspair.formats.readers import read_documents
from crosspair.formats.records import ReadOptions, Record, documents_from
from crosspair.text.corpus import Block, Corpus, batches
from crosspair.text.document import Document, Skipped
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

_SKIPS_NAMED = 20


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
    options = options or ReadOptions()
    if isinstance(documents, str | os.PathLike):
        name, items = os.fspath(documents), read_documents(Path(documents), options)
    else:
        name, items = f"The {role} collection", _in_memory(documents, role, options)
    skipped: list[Skipped] = []
    blocks = (workers or Workers()).stream(Block.build, batches(_readable(items, skipped)), f"Reading {role} documents")
    corpus = Corpus(blocks, language, skipped)
    if not corpus.words:
        first = f" {len(skipped):,} skipped, the first at {skipped[0].place}: {skipped[0].reason}." if skipped else ""
        raise InputError(f"{name} has no documents with text.{first}")
    warn_of_skips(skipped)
    return corpus


def warn_of_skips(skipped: list[Skipped]) -> None:
    for place, reason in skipped[:_SKIPS_NAMED]:
        logger.warning("Skipped %s: %s.", place, reason)
    if len(skipped) > _SKIPS_NAMED:
        logger.warning("Skipped %s more.", f"{len(skipped) - _SKIPS_NAMED:,}")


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
        else:
            yield Skipped(place, f"{type(item).__name__} is neither text nor a record")


def _readable(items: Iterable[Document | Skipped], skipped: list[Skipped]) -> Iterator[Document]:
    places: dict[str, str] = {}
    for item in items:
        if isinstance(item, Skipped):
            skipped.append(item)
        elif item.id in places:
            raise InputError(
                f"{item.place}: the id {item.id!r} is already used at {places[item.id]}. "
                "Make the ids distinct, or choose another field with --id-field."
            )
        else:
            places[item.id] = item.place
            yield item
