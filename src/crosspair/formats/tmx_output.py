"""Writes translation memories as TMX 1.4b."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from crosspair.formats.line_output import open_text_output

# XML 1.0 cannot hold these, even escaped, and one of them makes a CAT tool reject the whole file.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Unit(NamedTuple):
    source: str
    target: str
    properties: Mapping[str, str] = MappingProxyType({})  # TMX wants each name to start with "x-"


def write_tmx(path: Path, units: Iterable[Unit], source_language: str, target_language: str) -> None:
    """Write the units in order, source first in each. There is no date, so equal input gives an equal file."""
    from importlib.metadata import version

    source_tag, target_tag = (_attribute(tag.strip().replace("_", "-")) for tag in (source_language, target_language))
    with open_text_output(path) as stream:
        stream.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'  <header creationtool="crosspair" creationtoolversion="{version("crosspair")}" segtype="sentence"'
            f' o-tmf="crosspair" adminlang="en" srclang="{source_tag}" datatype="plaintext"/>\n  <body>\n'
        )
        for source, target, properties in units:
            props = (f'      <prop type="{_attribute(k)}">{_text(value)}</prop>\n' for k, value in properties.items())
            stream.write(
                f"    <tu>\n{''.join(props)}"
                f'      <tuv xml:lang="{source_tag}"><seg>{_text(source)}</seg></tuv>\n'
                f'      <tuv xml:lang="{target_tag}"><seg>{_text(target)}</seg></tuv>\n    </tu>\n'
            )
        stream.write("  </body>\n</tmx>\n")


def _text(text: str) -> str:
    text = escape(text, quote=False)
    if text.isprintable():
        return text
    return _FORBIDDEN.sub(lambda found: " " if found[0].isspace() else "", text).replace("\r", "&#13;")


def _attribute(text: str) -> str:
    return _text(text).replace('"', "&quot;")
