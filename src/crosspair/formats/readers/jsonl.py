"""JSON Lines: an object per line."""

import io
import json
from collections.abc import Iterator
from pathlib import Path

import orjson

from crosspair.formats.files import checked_encoding, open_bytes
from crosspair.formats.records import ReadOptions, Record, documents_from
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".jsonl", ".ndjson", ".json")


def read(path: Path, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    return documents_from(_records(path, name, options.encoding), options)


def _records(path: Path, name: str, encoding: str | None) -> Iterator[Record | Skipped]:
    with open_bytes(path) as stream:
        # JSON is Unicode by definition, so a stray byte spoils its own line and not the guess for the file.
        encoding = checked_encoding(encoding) or json.detect_encoding(stream.peek(4))
        file = str(path)
        for number, line in enumerate(io.TextIOWrapper(stream, encoding, "surrogateescape"), 1):
            if line.isspace():
                continue
            place = f"{file}:{number}"
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                undecodable = any("\udc80" <= character <= "\udcff" for character in line)
                cause = f"not {encoding}; name the encoding with --encoding" if undecodable else None
                yield Skipped(place, cause or f"not a line of JSON ({error.msg})")
                continue
            if isinstance(record, dict):
                yield place, f"{name}:{number}", record
            else:
                yield Skipped(place, "not a JSON object; each line must hold one")
