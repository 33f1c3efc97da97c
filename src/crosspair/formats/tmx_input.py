"""Sentence pairs from a TMX translation memory, read as a stream."""

import html
from collections.abc import Iterator
from pathlib import Path

from crosspair.formats.units import Unit, language_tag, pairs_in_units
from crosspair.formats.xml_input import XML_LANG, read_elements, segment_text
from crosspair.text.language import primary_language

_CODES = ("bpt", "ept", "it", "ph", "ut")


def read_tmx(
    path: Path, source_language: str | None = None, target_language: str | None = None
) -> Iterator[tuple[str, str]]:
    """Each unit's text in two languages, with "" for a side that it lacks.

    Languages that are not named are the file's commonest, with its declared source language first.
    """
    return pairs_in_units(_units(path), path, source_language, target_language)


def _units(path: Path) -> Iterator[Unit]:
    declared, escaped = "", False
    for element in read_elements(path, "TMX", "header", "tu"):
        if element.tag.endswith("header"):
            declared = primary_language(element.get("srclang", ""))
            escaped = element.get("o-tmf", "").startswith("TW4Win")  # Trados Workbench keeps HTML's entities
            continue
        texts = [
            (language_tag(variant.get(XML_LANG) or variant.get("lang", "")), segment_text(segment, _CODES))
            for variant in element.iterchildren("{*}tuv")
            for segment in variant.iterchildren("{*}seg")
        ]
        texts = [(tag, html.unescape(text)) for tag, text in texts] if escaped else texts
        yield dict(sorted(texts, key=lambda entry: primary_language(entry[0]) != declared))
