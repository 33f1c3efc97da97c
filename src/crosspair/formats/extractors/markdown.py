"""Markdown without its marks."""

import re

from markdown_it import MarkdownIt

from crosspair.formats.extractors import html, plain_text

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n[\w\"'-]+ *[:=].*?\n(\1|\.\.\.)[ \t]*\r?\n", re.DOTALL)
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def text_of(data: bytes, encoding: str | None) -> str:
    text = _FRONT_MATTER.sub("", plain_text.text_of(data, encoding))
    return html.blocks_of(html.parse(_PARSER.render(text)))
