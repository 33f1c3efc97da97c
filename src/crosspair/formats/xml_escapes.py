"""Text made safe for an XML file."""

import re
from html import escape

# XML 1.0 cannot hold these, even escaped, and one of them makes a CAT tool reject the whole file.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    text = escape(text, quote=False)
    if text.isprintable():
        return text
    return _FORBIDDEN.sub(lambda found: " " if found[0].isspace() else "", text).replace("\r", "&#13;")


def xml_language(tag: str) -> str:
    return xml_attribute(tag.strip().replace("_", "-"))


def xml_attribute(text: str) -> str:
    return xml_text(text).replace('"', "&quot;")
