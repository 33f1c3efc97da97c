"""JSON Lines, which has an object on each line, and JSON that holds a list of objects."""

import io
import json
from collections.abc import Iterator
from itertools import chain

import orjson

from crosspair.errors import InputError
from crosspair.formats.files import File, checked_encoding, open_lines
from crosspair.formats.limits import check_document_size
from crosspair.formats.records import Record
from crosspair.text.document import Skipped


def read_objects(path: File, name: str, encoding: str | None) -> Iterator[Record | Skipped]:
    with open_lines(path) as stream:
        # JSON is Unicode by definition, so a stray byte spoils its own line and not the guess for the file.
        encoding = checked_encoding(encoding) or json.detect_encoding(stream.peek(4))
        text = io.TextIOWrapper(stream, encoding, "surrogateescape")
        file, started = str(path), False
        for number, line in enumerate(text, 1):
            if line.isspace():
                continue
            if not started and (line.lstrip().startswith("[") or line.strip() == "{"):
                yield from _listed(chain([line], text), file, name, encoding)
                return
            started, place = True, f"{file}:{number}"
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                yield Skipped(place, _undecodable(line, encoding) or f"not a line of JSON ({error.msg})")
                continue
            if isinstance(record, dict):
                yield place, f"{name}:{number}", record
            else:
                yield Skipped(place, "not a JSON object; each line must hold one")


def _listed(lines: Iterator[str], file: str, name: str, encoding: str) -> Iterator[Record | Skipped]:
    held = io.StringIO()
    for line in lines:
        check_document_size(held.tell() + len(line), file, "is not JSON Lines, and is")
        held.write(line)
    try:
        content = orjson.loads(held.getvalue())
    except orjson.JSONDecodeError as error:
        cause = _undecodable(held.getvalue(), encoding) or f"neither a JSON list nor an object on each line ({error})"
        raise InputError(f"{file}: {cause}.") from error
    for number, record in enumerate(content if isinstance(content, list) else [content], 1):
        place = f"{file}:{number}"
        yield (place, f"{name}:{number}", record) if isinstance(record, dict) else Skipped(place, "not a JSON object")


def _undecodable(text: str, encoding: str) -> str | None:
    try:
        text.encode()
    except UnicodeError:
        return f"not {encoding}; name the encoding with --encoding"
    return None
