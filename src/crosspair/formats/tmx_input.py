"""Sentence pairs from a TMX translation memory, read as a stream."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lxml import etree

from crosspair.errors import InputError
from crosspair.formats.files import open_bytes
from crosspair.text.language import primary_language

logger = logging.getLogger(__name__)

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_SAMPLE_UNITS = 2000

Unit = dict[str, str]  # text by language tag


def read_tmx(
    path: Path, source_language: str | None = None, target_language: str | None = None
) -> Iterator[tuple[str, str]]:
    """Each unit's text in two languages, with "" for a side that it lacks.

    Languages that are not named are the file's commonest, with its declared source language first.
    """
    units = _units(path)
    sample = list(islice(units, _SAMPLE_UNITS))
    source, target = _choose_languages(path, sample, source_language, target_language)
    for unit in chain(sample, units):
        yield _text_in(unit, source, target), _text_in(unit, target, source)


def _choose_languages(path: Path, sample: list[Unit], source: str | None, target: str | None) -> tuple[str, str]:
    counts = Counter(language for unit in sample for language in dict.fromkeys(map(primary_language, unit)))
    present = [language for language, _ in counts.most_common()]
    given = [_tag(language) for language in (source, target) if language]
    # A memory may pair two variants of one language, such as zh-CN and zh-TW.
    choices = present if len(present) > 1 else list(dict.fromkeys(tag for unit in sample for tag in unit))
    if len(choices) < 2:
        raise InputError(f"{path}: has no translation units in two languages.")
    for tag in given:
        if primary_language(tag) not in present:
            raise InputError(f"{path}: has no text in {tag!r}, only in {', '.join(choices)}.")
    free = (choice for choice in choices if choice not in given and choice not in map(primary_language, given))
    chosen = _tag(source) if source else next(free), _tag(target) if target else next(free)
    if len(choices) > 2 and len(given) < 2:
        logger.warning(
            "%s holds %s. Reading %s and %s; choose with --src-lang and --tgt-lang.", path, ", ".join(choices), *chosen
        )
    return chosen


def _tag(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def _text_in(unit: Unit, wanted: str, other: str) -> str:
    if wanted in unit:
        return unit[wanted]
    language = primary_language(wanted)
    return next((text for tag, text in unit.items() if primary_language(tag) == language and tag != other), "")


def _units(path: Path) -> Iterator[Unit]:
    declared = ""
    with open_bytes(path) as stream:
        elements = etree.iterparse(
            stream, tag=("{*}header", "{*}tu"), resolve_entities=False, load_dtd=False, no_network=True
        )
        try:
            for _, element in elements:
                if element.tag.endswith("header"):
                    declared = primary_language(element.get("srclang", ""))
                    continue
                texts = [
                    (_tag(variant.get(_XML_LANG) or variant.get("lang", "")), " ".join(_text(segment).split()))
                    for variant in element.iterfind("{*}tuv")
                    for segment in variant.iterfind("{*}seg")
                ]
                yield dict(sorted(texts, key=lambda entry: primary_language(entry[0]) != declared))
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path}: not well-formed TMX ({error.msg}).") from error


def _text(element: Any) -> str:
    """Only `hi` holds text. The other inline elements hold the markup of the original file."""
    inner = ((_text(child) if str(child.tag).endswith("hi") else "") + (child.tail or "") for child in element)
    return (element.text or "") + "".join(inner)
