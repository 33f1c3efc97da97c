"""MediaWiki XML dumps as pages of plain text, and the `langlinks` table that is published beside them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from crosspair.errors import InputError, import_extra
from crosspair.formats.files import format_of, open_bytes
from crosspair.formats.xml_input import read_elements
from crosspair.text.document import Document

_FILES, _CATEGORIES = "6", "14"  # namespace numbers
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_LINK_ROW = re.compile(r"\((\d+),'([^']*)','((?:[^'\\]|\\.)*)'\)")
_SWITCHES = re.compile(r"__[^\W_]+__|'{2,}")
_NOT_PROSE = frozenset(["ref", "references", "table", "gallery", "math", "timeline", "imagemap", "score"])


def is_dump(path: Path) -> bool:
    """Parts of a large dump are named as in `fawiki-pages-articles1.xml-p1p150606.bz2`."""
    return format_of(path).partition("-")[0] == ".xml"


def read_dump(path: Path, least_characters: int = 0) -> Iterator[Document]:
    """Each article's last revision. Those with less markup than `least_characters` are not parsed, and have no text."""
    parser = import_extra("mwparserfromhell", "builder")
    namespaces = {"category": _CATEGORIES, "file": _FILES, "image": _FILES}
    base, found = "", False
    for element in read_elements(path, "XML", "base", "namespace", "page"):
        if element.tag.endswith("base"):
            base = (element.text or "").rpartition("/")[0]
        elif element.tag.endswith("namespace"):
            if element.get("key") in (_FILES, _CATEGORIES):
                namespaces[(element.text or "").casefold()] = element.get("key")
        elif element.findtext("{*}ns", "0") == "0" and element.find("{*}redirect") is None:
            for revision in element.findall("{*}revision/{*}text")[-1:]:
                markup, found = revision.text or "", True
                code = parser.parse(markup if len(markup) >= least_characters else "", skip_style_tags=True)
                yield _page(element, code, namespaces, base, path)
    if not found:
        raise InputError(f"{path}: not a MediaWiki dump of articles, as no <page> in it has a revision with text.")


def read_language_links(path: Path, language: str) -> Iterator[tuple[str, str]]:
    """The page id and the other wiki's title of each row of `langlinks.sql` that leads to `language`."""
    with open_bytes(path) as stream:
        for line in stream:
            for page, code, title in _LINK_ROW.findall(line.decode("utf-8", "replace")):
                if code == language:
                    yield page, re.sub(r"\\(.)", r"\1", title)


def _page(element: Any, code: Any, namespaces: dict[str, str], base: str, path: Path) -> Document:
    categories, links, kept = [], {}, []
    for node in code.nodes:
        kind = type(node).__name__
        if kind == "Wikilink" and ":" in node.title:
            prefix, _, name = (part.strip() for part in str(node.title).replace("_", " ").partition(":"))
            if namespaces.get(prefix.casefold()) == _CATEGORIES:
                categories.append(name[:1].upper() + name[1:])
            elif prefix.casefold() in namespaces:
                continue
            elif _LANGUAGE_PREFIX.fullmatch(prefix) and node.text is None:
                links[prefix] = name
            else:
                kept.append(node)
        elif kind != "Tag" or str(node.tag).casefold() not in _NOT_PROSE:
            kept.append(node)
    code.nodes = kept
    lines = (" ".join(line.split()) for line in _SWITCHES.sub("", code.strip_code()).splitlines())
    title = element.findtext("{*}title", "")
    url = f"{base}/{quote(title.replace(' ', '_'))}" if base else None
    fields = {"title": title, "url": url, "categories": categories, "counterpart": links}
    text = "\n".join(filter(None, lines))
    return Document(element.findtext("{*}id") or title, text, fields, f"{path}:{element.sourceline}")
