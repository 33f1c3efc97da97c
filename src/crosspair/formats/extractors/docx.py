"""A Word document: its paragraphs and table cells in order, then its footnotes and endnotes."""

import io
import posixpath
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

from crosspair.errors import InputError
from crosspair.formats.limits import Expansion, check_document_size
from crosspair.formats.zip_files import open_member, open_zip

_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_PARSER = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True)
_MARKS = {"p": "\ufdd0", "tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
# Deleted and moved text of tracked changes, the second copy of each drawing, and reading aids above characters.
_UNSEEN = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt")


def text_of(data: bytes, encoding: str | None) -> str:
    if data.startswith(_OLD_OR_LOCKED):
        raise InputError("locked with a password, or in the old .doc format. Save it again as DOCX")
    with open_zip(io.BytesIO(data), Expansion(), "the document") as archive:
        main = _related(archive, "", "officeDocument")
        if not main:
            raise InputError("not a Word document")
        parts = [main[0], *_related(archive, main[0], "footnotes", "endnotes")]
        text = "\n\n".join(paragraph for part in parts for paragraph in _paragraphs(_parsed(archive, part)))
    if not text:
        raise InputError("the document has no text. If it holds scans, run OCR on it first")
    return text


def _parsed(archive: ZipFile, part: str) -> Any:
    entry = archive.getinfo(part)
    check_document_size(entry.file_size, part)
    with open_member(archive, entry, part) as stream:
        return etree.fromstring(stream.read(entry.file_size), _PARSER)


def _related(archive: ZipFile, part: str, *kinds: str) -> list[str]:
    """The parts of some kinds that a part refers to. Their names vary with the program that wrote them."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive.NameToInfo:
        return []
    targets = {link.get("Type", "").rpartition("/")[2]: link.get("Target", "") for link in _parsed(archive, listing)}
    return [posixpath.normpath(posixpath.join("/", folder, targets[kind]))[1:] for kind in kinds if kind in targets]


def _paragraphs(root: Any) -> Iterator[str]:
    space = root.tag[: root.tag.find("}") + 1]  # strict and transitional files differ in it
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    for hidden in list(root.iter(f"{space}vanish")):
        run = hidden.getparent().getparent()
        if run is not None and run.tag == f"{space}r" and hidden.get(f"{space}val") not in ("0", "false", "off"):
            run.clear()
    # A text box is anchored in the middle of a paragraph, which it must not cut in two.
    for box in reversed(list(root.iter(f"{space}txbxContent"))):
        if (anchor := next(box.iterancestors(f"{space}p"), None)) is not None:
            anchor.addnext(box)
    marks = {space + name: mark for name, mark in _MARKS.items()}
    text = "".join([marks.get(element.tag) or element.text or "" for element in root.iter("{*}t", *marks)])
    return filter(None, map(str.strip, text.split(_MARKS["p"])))
