"""The folders of warc2text and Bitextor: a file for each column, matched by line number."""

import base64
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.compression import COMPRESSORS
from crosspair.formats.files import File, open_lines
from crosspair.formats.records import ReadOptions, page
from crosspair.text.document import Document, Skipped

_TEXTS = ("text", "plain_text", "sentences")
_COLUMNS = {*_TEXTS, "url", "mime", "html", "normalized_html", "file", "date", "metadata", "metadata.jsonl"}
_ENDINGS = (*COMPRESSORS, "")


def columns_among(names: Iterable[str]) -> dict[str, str | None]:
    """The names that are columns. The one that holds a folder's text comes with the name of its addresses."""
    folders: dict[str, dict[str, str]] = {}
    for name in names:
        folder, _, file = name.rpartition("/")
        stem, _, ending = file.rpartition(".")
        if (column := stem if f".{ending}" in COMPRESSORS else file) in _COLUMNS:
            folders.setdefault(folder, {})[column] = name
    found: dict[str, str | None] = {}
    for columns in folders.values():
        if "url" in columns and (texts := [columns[column] for column in _TEXTS if column in columns]):
            found |= dict.fromkeys(columns.values()) | {texts[0]: columns["url"]}
    return found


def urls_beside(path: Path) -> Path | None:
    """The file of addresses, if `path` is a file of texts."""
    if path.name not in {column + ending for column in _TEXTS for ending in _ENDINGS}:
        return None
    return next(filter(os.path.isfile, (path.with_name(f"url{ending}") for ending in _ENDINGS)), None)


def read(texts: File, urls: File, options: ReadOptions) -> Iterator[Document | Skipped]:
    # A missing line would give every later text the wrong address, so nothing is given out before this check.
    counts = [sum(1 for _ in _lines(file)) for file in (texts, urls)]
    if counts[0] != counts[1]:
        raise InputError(f"{texts}: has {counts[0]:,} lines but {urls} has {counts[1]:,}, so they do not match.")
    for number, (line, url) in enumerate(zip(_lines(texts), _lines(urls), strict=False), 1):
        place = f"{texts}:{number}"
        try:
            yield page(url.decode("utf-8", "replace") or place, _text(line), place, options)
        except (ValueError, KeyError):
            yield Skipped(place, "not a document in base64 or JSON")


def from_base64(line: bytes) -> str:
    return base64.b64decode(line, validate=True).decode("utf-8", "replace")


def _text(line: bytes) -> str:
    if not line.startswith((b'"', b"{")):
        return from_base64(line)
    import orjson

    value = orjson.loads(line)
    return str(value["p"] if isinstance(value, dict) else value)


def _lines(file: File) -> Iterator[bytes]:
    with open_lines(file) as lines:
        yield from map(bytes.strip, lines)
