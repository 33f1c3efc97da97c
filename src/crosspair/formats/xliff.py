"""Sentence pairs from XLIFF 1.2 and 2, read as a stream."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crosspair.formats.units import Unit, language_tag, pairs_in_units
from crosspair.formats.xml_input import XML_LANG, read_elements, segment_text
from crosspair.text.language import UNKNOWN

_CODES = ("bpt", "ept", "it", "ph", "ut")
_DELETED = "x-sdl-deleted"  # a tracked change in Trados
_UNNAMED_SOURCE = "source"

Pair = tuple[str, str]


def read_xliff(path: Path, source_language: str | None = None, target_language: str | None = None) -> Iterator[Pair]:
    """Each segment's source and target, with "" for a side that it lacks."""
    segments = (segment for unit in read_units(path) for segment in unit)
    return pairs_in_units(segments, path, source_language, target_language)


def read_units(path: Path) -> Iterator[list[Unit]]:
    """Each translation unit's segments. A tool's suggestions (`alt-trans`, `match`) are not translations."""
    for unit in read_elements(path, "XLIFF", "trans-unit", "unit"):
        source, target = _languages(unit)
        segments = _segments_1(unit) if unit.tag.endswith("trans-unit") else _segments_2(unit)
        yield [{source: texts[0], target: texts[1]} for texts in segments]


def _languages(unit: Any) -> Pair:
    tags = []
    for side, names in ("source", ("source-language", "srcLang")), ("target", ("target-language", "trgLang")):
        declared = [outer.get(name) for outer in unit.iterancestors("{*}file", "{*}xliff") for name in names]
        own = [element.get(XML_LANG) for element in unit.iterchildren(f"{{*}}{side}")]
        tags.append(language_tag(next(filter(None, declared + own), "")))
    source = tags[0] or _UNNAMED_SOURCE
    return source, UNKNOWN if tags[1] in ("", source) else tags[1]


def _segments_1(unit: Any) -> list[Pair]:
    segmented, target = unit.find("{*}seg-source"), unit.find("{*}target")
    sources, targets = _marked(segmented), _marked(target)
    if sources and (targets or not _text(target)):
        return [(_text(source), _text(targets.get(number))) for number, source in sources.items()]
    return [(_text(unit.find("{*}source")), _text(target))]


def _marked(element: Any) -> dict[str, Any]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid"): mark for mark in marks if mark.get("mtype") == "seg"}


def _segments_2(unit: Any) -> list[Pair]:
    segments = unit.iterchildren("{*}segment")
    return [(_text(segment.find("{*}source")), _text(segment.find("{*}target"))) for segment in segments]


def _text(element: Any) -> str:
    if element is None:
        return ""
    for mark in [mark for mark in element.iter("{*}mrk") if mark.get("mtype") == _DELETED]:
        mark.clear(keep_tail=True)
    return segment_text(element, _CODES)
