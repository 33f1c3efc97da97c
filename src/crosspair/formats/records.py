"""Turns records with named fields, from any format, into documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from crosspair.text.document import Document, Skipped

URL = "url"  # holds the address, where the id does not
LINE = "#line"
"""Asked for as a field, gives a document's line in its file, or else its position in its collection, from 1."""

_WARC2TEXT_NAMES = {"text": "p", "url": "u", "language": "l"}
_NO_FIELDS = Document("", "").fields


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read documents. Field names match in any letter case."""

    text_field: str = "text"
    id_field: str | None = None  # None takes `id`, else `url`, else the record's number
    encoding: str | None = None
    other_fields: tuple[str, ...] = ()  # kept as `Document.fields`

    @property
    def names(self) -> tuple[str, ...]:
        """The fields that are read: the text, the id, the address, and the others."""
        return self.text_field, self.id_field or "id", URL, *self.other_fields


class Page(Document):
    """A document of a crawl, which may well hold its address again."""

    __slots__ = ()


Record = tuple[str, str, Mapping[str, object]]
"""Where a record stands, the id to use if it has none, and its fields."""


def documents_from(records: Iterable[Record | Skipped], options: ReadOptions) -> Iterator[Document | Skipped]:
    names, others = options.names, options.other_fields
    for item in records:
        if isinstance(item, Skipped):
            yield item
            continue
        place, number, record = item
        keys = keys_for(tuple(record), names)
        text, id_, url, *values = map(record.get, keys)
        if text is None:
            yield Skipped(place, lacks(_filled(record), options.text_field, "--text-field"))
        elif not isinstance(text, str):
            yield Skipped(place, f"the field {options.text_field!r} holds {type(text).__name__}, not text")
        elif (unnamed := id_ is None or id_ == "") and options.id_field:
            yield Skipped(place, lacks(_filled(record), options.id_field, "--id-field"))
        else:
            fields = dict(zip(others, values, strict=True)) if values.count(None) < len(values) else _NO_FIELDS
            kind = Page if keys[2] == "u" else Document
            yield kind(str((url or number) if unnamed else id_), text, fields, place)


def page(url: str, text: str, place: str, options: ReadOptions, **known: object) -> Page:
    """A crawled page, with those of the `known` fields that were asked for."""
    known[URL] = url
    return Page(url, text, {name: known.get(name.casefold()) for name in options.other_fields}, place)


@lru_cache(maxsize=256)
def keys_for(keys: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """The key that each name stands for. A name that stands for none stays as it is."""
    folded = {_folded(key): key for key in reversed(keys)}
    if {"p", "u"} <= folded.keys() and "text" not in folded:
        folded = _WARC2TEXT_NAMES | folded
    return tuple(name if name in keys else folded.get(_folded(name), name) for name in names)


def lacks(present: Iterable[object], name: str, option: str) -> str:
    listed = ", ".join(" ".join(str(key).split())[:40] for key in list(present)[:20]) or "empty ones"
    return f"no field {name!r}, only {listed}; choose one with {option}"


def _folded(name: object) -> str:
    return str(name).strip().casefold().replace(" ", "_").replace("-", "_")


def _filled(record: Mapping[str, object]) -> list[str]:
    return [key for key, value in record.items() if value is not None]
