"""Writes translation memories as TMX 1.4b."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from crosspair.formats.line_output import open_text_output
from crosspair.formats.xml_escapes import xml_attribute, xml_language, xml_text


class Unit(NamedTuple):
    source: str
    target: str
    properties: Mapping[str, str] = MappingProxyType({})  # TMX wants each name to start with "x-"


def write_tmx(path: Path, units: Iterable[Unit], source_language: str, target_language: str) -> None:
    """Write the units in order, source first in each. There is no date, so equal input gives an equal file."""
    from importlib.metadata import version

    source_tag, target_tag = xml_language(source_language), xml_language(target_language)
    with open_text_output(path) as stream:
        stream.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'  <header creationtool="crosspair" creationtoolversion="{version("crosspair")}" segtype="sentence"'
            f' o-tmf="crosspair" adminlang="en" srclang="{source_tag}" datatype="plaintext"/>\n  <body>\n'
        )
        for source, target, properties in units:
            props = (
                f'      <prop type="{xml_attribute(k)}">{xml_text(value)}</prop>\n' for k, value in properties.items()
            )
            stream.write(
                f"    <tu>\n{''.join(props)}"
                f'      <tuv xml:lang="{source_tag}"><seg>{xml_text(source)}</seg></tuv>\n'
                f'      <tuv xml:lang="{target_tag}"><seg>{xml_text(target)}</seg></tuv>\n    </tu>\n'
            )
        stream.write("  </body>\n</tmx>\n")
