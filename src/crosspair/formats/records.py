"""Turns records with named fields, from any format, into documents."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from crosspair.text.document import Document, Skipped


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """How to read documents. Field names match in any letter case."""

    text_field: str = "text"
    id_field: str | None = None  # None takes `id`, else `url`, else the record's number
    encoding: str | None = None
    other_fields: tuple[str, ...] = ()  # kept as `Document.fields`


Record = tuple[str, str, Mapping[str, object]]
"""Where a record stands, the id to use if it has none, and its fields."""


def documents_from(records: Iterable[Record | Skipped], options: ReadOptions) -> Iterator[Document | Skipped]:
    for record in records:
        yield record if isinstance(record, Skipped) else _document(*record, options)


def _document(place: str, number: str, record: Mapping[str, object], options: ReadOptions) -> Document | Skipped:
    text = _field(record, options.text_field)
    if text is None:
        return Skipped(place, _lacks(record, options.text_field, "--text-field"))
    if not isinstance(text, str):
        return Skipped(place, f"the field {options.text_field!r} holds {type(text).__name__}, not text")
    id_ = _field(record, options.id_field or "id")
    if id_ is None:
        if options.id_field:
            return Skipped(place, _lacks(record, options.id_field, "--id-field"))
        id_ = _field(record, "url") or number
    fields = {name: _field(record, name) for name in options.other_fields}
    return Document(str(id_), text, fields, place)


def _field(record: Mapping[str, object], name: str) -> object:
    if name in record:
        return record[name]
    return next((value for key, value in record.items() if str(key).strip().casefold() == name.casefold()), None)


def _lacks(record: Mapping[str, object], name: str, option: str) -> str:
    present = ", ".join(str(key) for key, value in record.items() if value is not None) or "empty ones"
    return f"no field {name!r}, only {present}; choose one with {option}"
