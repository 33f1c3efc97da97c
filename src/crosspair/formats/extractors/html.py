"""A web page's main text, with a blank line between blocks.

Only what a page itself marks as navigation or furniture is removed, and never the greater part of its prose.
"""

import math
import re
from functools import lru_cache
from typing import Any

from lxml import etree

from crosspair.errors import InputError
from crosspair.formats.extractors import plain_text

_UNSEEN = "head script style template noscript svg iframe object canvas audio video select textarea button rt rp"
_BLOCKS = (
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p section summary table td th tr ul"
)
_BLOCK, _LINE = "\ufdd0", "\ufdd1"  # not characters, so they outlive the folding of white space
_TO_TEXT = etree.XSLT(
    etree.XML(f"""<stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
      <output method="text" encoding="UTF-8"/>
      <template match="{"|".join(_BLOCKS.split())}">{_BLOCK}<apply-templates/>{_BLOCK}</template>
      <template match="br">{_LINE}</template>
      <template match="pre">{_BLOCK}<value-of select="translate(., '&#10;', '{_LINE}')"/>{_BLOCK}</template>
    </stylesheet>"""),
    access_control=etree.XSLTAccessControl.DENY_ALL,
)
_EMPTY_ELEMENT = re.compile(rb"<(?:script|title|iframe|textarea|style)\b[^<>]*/>")
_BREAKS = re.compile(f"{_BLOCK}[ {_BLOCK}{_LINE}]*")

_FURNITURE_TAGS = {"nav", "aside", "header", "footer", "dialog"}
_CONTAINERS = ("div", "ul", "ol", "section", "form", "table", "main", *_FURNITURE_TAGS)
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "search", "menu", "menubar", "dialog"}
_FURNITURE_NAMES = re.compile(
    r"nav(?:bar|box|igation|header|footer)?(?![a-z])|breadcrumb|cookie-?(?:banner|bar|notice|consent)|consent"
    r"|(?<![a-z])(?:(?:main|top|sub)?menu|banner|footer|masthead|pagination|pager|share|social|toolbar)(?![a-z])"
)
_HEADINGS = ("h1", "h2", "h3", "h4")
_NOTICE_SIZE = 400
_SURELY_SMALL = 0.02  # of all the page's text, links too
_MAIN_SHARE = 0.25  # of the page's text, for a part that says it is the main one to be believed


def text_of(data: bytes, encoding: str | None) -> str:
    root = parse(plain_text.text_of(data, encoding))
    if not (text := blocks_of(_main_part(root))):
        raise InputError("the page has no text. If scripts write it, save it from a browser")
    return text


def parse(markup: str) -> Any:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # HTML has no empty script element, so the one that XHTML allows would swallow the page.
    root = etree.fromstring(_EMPTY_ELEMENT.sub(b"", markup.encode("utf-8", "replace")) or b" ", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise InputError("its tags lie over 2,048 deep in one another")
    if root is None:
        return etree.Element("html")
    etree.strip_elements(root, *_UNSEEN.split(), with_tail=False)
    return root


def blocks_of(element: Any) -> str:
    text = b" ".join(bytes(_TO_TEXT(element)).split()).decode()  # as bytes, so that no-break spaces stay
    text = text.replace(f" {_LINE}", _LINE).replace(f"{_LINE} ", _LINE).replace(_LINE * 2, _BLOCK)
    return "\n\n".join(filter(None, (block.strip(f" {_LINE}") for block in _BREAKS.split(text)))).replace(_LINE, "\n")


def _main_part(root: Any) -> Any:
    mains, furniture = [], []
    for element in root.iter(*_CONTAINERS):
        tag, role = element.tag, element.get("role")
        if tag == "main" or role == "main":
            mains.append(element)
        elif tag == "nav" or role in _FURNITURE_ROLES or _is_furniture(element, tag):
            furniture.append(element)
    if len(mains) == 1 and _prose(mains[0]) >= _MAIN_SHARE * _prose(root):
        root = mains[0]
    # A wrapper may be named after the menu that it also holds.
    sizes = list(map(_prose, furniture))
    most = _prose(root) / 2 if any(sizes) and max(sizes) > _SURELY_SMALL * _size(root) else math.inf
    for element, size in zip(furniture, sizes, strict=True):
        if size <= most:
            element.clear(keep_tail=True)
    return root


def _is_furniture(element: Any, tag: str) -> bool:
    if tag in _FURNITURE_TAGS:
        # An article's own header, footer and asides hold its title and its notes, and so may the page's header.
        inside = next(element.iterancestors("article", "main", "section"), None) is not None
        return not inside and (tag != "header" or next(element.iter("h1", "p"), None) is None)
    if not _is_furniture_name(element.get("class")) and not _is_furniture_name(element.get("id")):
        return False
    # A section may be named after its subject, as in "informed-consent".
    prose = _prose(element)
    return 3 * prose <= 2 * _size(element) or (prose < _NOTICE_SIZE and next(element.iter(*_HEADINGS), None) is None)


@lru_cache(maxsize=4096)
def _is_furniture_name(name: str | None) -> bool:
    return bool(name and _FURNITURE_NAMES.search(name.lower()))


def _prose(element: Any) -> int:
    """The size of the text outside links."""
    return _size(element) - sum(_size(link) for link in element.iter("a") if link.text or len(link))


def _size(element: Any) -> int:
    return len(etree.tostring(element, method="text", encoding="utf-8", with_tail=False).translate(None, b" \t\r\n"))
