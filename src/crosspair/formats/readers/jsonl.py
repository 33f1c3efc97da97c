"""JSON Lines, or a JSON list: a document in each object."""

from collections.abc import Iterator

from crosspair.formats.files import File
from crosspair.formats.json_input import read_objects
from crosspair.formats.records import ReadOptions, documents_from
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".jsonl", ".ndjson", ".json")


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    return documents_from(read_objects(path, name, options.encoding), options)
