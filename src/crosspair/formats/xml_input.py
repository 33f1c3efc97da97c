"""Large XML files as a stream of elements. Nothing is fetched, and no entity is expanded."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from lxml import etree

from crosspair.errors import InputError
from crosspair.formats.files import File, open_bytes
from crosspair.formats.limits import check_document_size
from crosspair.formats.streams import chunks_of

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"

_INLINE_TAGS = ("a", "abbr", "b", "code", "em", "font", "i", "kbd", "small", "span", "strong", "sub", "sup", "tt", "u")
_TAG = re.compile(rf"</?({'|'.join(_INLINE_TAGS)}|p|div|ul|ol|li|h[1-6]|pre|br|hr|img)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_CLOSING_TAG = re.compile(r"</(\w+)>")


def read_elements(path: File, kind: str, *names: str) -> Iterator[Any]:
    """Each element with one of these names, in any namespace. It is gone once the next is asked for."""
    # Trados embeds the whole original file as one text, which passes the parser's usual limit.
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{name}" for name in names], resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True
    )
    held = 0
    with open_bytes(path) as stream:
        chunks = chunks_of(stream, 1 << 16)
        try:
            for chunk in chain([next(chunks, b"").lstrip()], chunks, [None]):
                parser.close() if chunk is None else parser.feed(chunk)
                check_document_size(held := held + len(chunk or b""), path, "has an element")
                for _, element in parser.read_events():
                    yield element
                    held = 0
                    element.clear()
                    while element.getprevious() is not None and element.getparent() is not None:
                        del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path}: not well-formed {kind} ({' '.join(error.msg.split())}).") from error


def segment_text(element: Any, codes: tuple[str, ...]) -> str:
    """The text on one line, without the `codes`: elements that hold the markup of the original file."""
    if len(element):
        etree.strip_elements(element, etree.Entity, *(f"{{*}}{code}" for code in codes), with_tail=False)
    text = "".join(element.itertext()) if len(element) else element.text or ""
    return " ".join((_without_html(text) if "<" in text else text).split())


def _without_html(text: str) -> str:
    """Software strings carry their HTML as text. A tag that is never closed is being talked about, and stays."""
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)} | {"br", "hr", "img"}

    def replacement(tag: re.Match[str]) -> str:
        return tag[0] if (name := tag[1].lower()) not in closed else "" if name in _INLINE_TAGS else " "

    return _TAG.sub(replacement, text)
