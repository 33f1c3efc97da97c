"""Web archives: the pages that were fetched successfully, by address."""

import re
from collections.abc import Iterator

from crosspair.errors import InputError
from crosspair.formats.extraction import Item, Pending
from crosspair.formats.files import File, checked_encoding
from crosspair.formats.http_messages import Headers, body_of, parse_response
from crosspair.formats.readers.rich_text import EXTRACTORS
from crosspair.formats.records import ReadOptions, page
from crosspair.formats.skips import PassedOver, skip_for
from crosspair.formats.sniffing import format_in
from crosspair.formats.warc_records import read_records
from crosspair.text.document import Skipped

EXTENSIONS = (".warc", ".wet")

_KINDS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "plain_text",
    "text/markdown": "markdown",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_UNTYPED = ("", "application/octet-stream")
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w.:-]+)", re.IGNORECASE)


def read(path: File, name: str, options: ReadOptions) -> Iterator[Item]:
    for record in read_records(path):
        if isinstance(record, Skipped):
            yield record
            continue
        headers, block = record
        url = headers.get("warc-target-uri", "").strip("<>")
        # Crawlers also store their logs and their look-ups of host names.
        if headers.get("warc-type") in ("response", "resource", "conversion") and url.lower().startswith(
            ("http", "ftp")
        ):
            place = f"{path}, {url}"
            try:
                yield _item(url, place, headers, block, options)
            except InputError as error:
                yield skip_for(place, error)


def _item(url: str, place: str, record: Headers, block: bytes, options: ReadOptions) -> Item:
    headers = record
    if record["warc-type"] == "response" and url.lower().startswith("http"):
        status, headers, block = parse_response(block, place)
        if status not in (200, 203):
            return PassedOver(place, f"HTTP status {status}")
    content_type = headers.get("content-type", "")
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type not in _KINDS and media_type not in _UNTYPED:
        return PassedOver(place, "images, styles and other parts of pages")
    body = body_of(block, headers, place)
    kind = _KINDS.get(media_type) or EXTRACTORS.get(format_in(body) or "")
    if kind is None or url.endswith("/robots.txt"):
        return PassedOver(place, "images, styles and other parts of pages")
    document = page(url, "", place, options, date=record.get("warc-date"))
    return Pending(document, kind, body, checked_encoding(options.encoding) or _charset(content_type))


def _charset(content_type: str) -> str | None:
    try:
        name = checked_encoding(found[1]) if (found := _CHARSET.search(content_type)) else None
    except InputError:
        return None
    # Servers say Latin-1 by default, whatever they send.
    return None if name in ("iso8859-1", "ascii") else name
