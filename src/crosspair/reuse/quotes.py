"""Where a document quotes."""

import re
from itertools import pairwise

Span = tuple[int, int]

_MARKS = re.compile("[\"“”„‟«»‹›「」『』＂‘’‚']")
_CLOSERS = {
    '"': '"”“',
    "“": '”"“',
    "”": "”“",
    "„": '“”"',
    "‟": "”",
    "«": "»",
    "»": "«»",
    "‹": "›",
    "›": "‹",
    "「": "」",
    "『": "』",
    "＂": "＂",
    "‘": "’'",
    "‚": "‘’'",
    "'": "'’",
}
_ANYWHERE = "„«「『＂‚‹"  # these need no space before them to open a quotation
_SINGLE = "‘’‚'"
_BLOCK_QUOTE = re.compile(r"^ {0,3}>.*", re.MULTILINE)
_PARAGRAPH = re.compile(r"\n\s*\n")
_LONGEST = 4000  # characters; a mark that is never closed must not quote the rest of the document
_MOSTLY = 2 / 3


def quotations(text: str) -> list[Span]:
    """The stretches within a pair of quotation marks in one paragraph, and the lines of block quotes. They may nest."""
    found = [line.span() for line in _BLOCK_QUOTE.finditer(text)]
    for first, stop in pairwise([0, *(gap.end() for gap in _PARAGRAPH.finditer(text)), len(text)]):
        opened: list[int] = []
        for mark in _MARKS.finditer(text, first, stop):
            at = mark.start()
            before, after = text[at - 1 : at] if at else " ", text[at + 1 : at + 2] or " "
            if mark[0] in _SINGLE and before.isalnum() and after.isalnum():  # an apostrophe
                continue
            may_close = not before.isspace() or not after.isalnum()
            closed = next((n for n in reversed(range(len(opened))) if mark[0] in _CLOSERS[text[opened[n]]]), None)
            if closed is not None and may_close and at - opened[closed] <= _LONGEST:
                found.append((opened[closed], at + 1))
                del opened[closed:]
            elif mark[0] in _CLOSERS and (mark[0] in _ANYWHERE or _opens(mark[0], before, after)):
                # A mark that opens again was never closed, and must not quote what lies between.
                opened = [*(earlier for earlier in opened if text[earlier] != mark[0]), at]
    return merged(found)


def is_quoted(start: int, end: int, quoted: list[Span]) -> bool:
    """A passage of whole sentences may hold a few words that lead into the quotation."""
    return sum(max(min(end, stop) - max(start, first), 0) for first, stop in quoted) >= _MOSTLY * (end - start)


def merged(spans: list[Span]) -> list[Span]:
    """The same characters, as spans in order that do not overlap."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _opens(mark: str, before: str, after: str) -> bool:
    return not after.isspace() and (mark == "“" or before.isspace() or before in "([:—–-：，。")
