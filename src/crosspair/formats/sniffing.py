"""Tells a file's format by its content, where its name does not."""

import re
from collections.abc import Container
from pathlib import Path

from crosspair.formats.files import File, format_of, open_bytes
from crosspair.formats.streams import is_fifo, is_pipe

_HEAD_BYTES = 4096
_XML_START = rb"(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+<(?:!doctype\s+)?"
_SIGNATURES = {
    ".pdf": rb"%PDF-\d",
    ".parquet": rb"PAR1\x15",
    ".docx": rb"PK\x03\x04.*(?:word/|wordprocessingml)",
    ".xlsx": rb"PK\x03\x04.*(?:xl/|spreadsheetml)",
    ".zip": rb"PK\x03\x04",
    ".rtf": rb"\{\\rtf",
    ".warc": rb"WARC/\d",
    ".jsonl": rb'(?:\[\s*)?\{\s*"[^"\n]*"\s*:',
    ".lett": rb"[\w-]{2,8}\t[\w.+-]+/[^\t\n]+\t[^\t\n]*\t[^\t\n]+\t[a-z0-9+/=]*(?:\t|\Z)",
    ".html": _XML_START + rb"(?:html|head|body)\b",
    ".tmx": _XML_START + rb"tmx\b",
    ".xlf": _XML_START + rb"xliff\b",
    ".tbx": _XML_START + rb"(?:martif|tbx)\b",
}


def content_format(path: File, known: Container[str] = ()) -> str:
    """The file's extension if it is among the `known`; else the one that its content suggests; else its own."""
    extension = format_of(path)
    if extension in known:
        return extension
    if isinstance(path, Path) and not is_pipe(path) and is_fifo(path):
        return extension  # looking would use it up
    with open_bytes(path) as stream:
        return format_in(stream.read(_HEAD_BYTES)) or extension


def format_in(data: bytes) -> str | None:
    # Without its zero bytes, UTF-16 markup reads as ASCII.
    head = data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    return next((name for name, start in _SIGNATURES.items() if re.match(start, head, re.DOTALL | re.IGNORECASE)), None)
