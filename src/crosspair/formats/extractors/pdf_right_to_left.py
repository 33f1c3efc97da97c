"""The lines of a page with Arabic, Persian or Hebrew, rebuilt from where each character is printed.

PDFium orders each run of one font by itself, which scatters punctuation and foreign words, and it puts vowel marks
wherever they were drawn.
"""

import math
import re
from collections.abc import Iterator
from itertools import repeat
from operator import sub
from typing import NamedTuple

from crosspair.formats.extractors.pdf_page import BREAK_HYPHEN, Line, Page
from crosspair.formats.extractors.right_to_left import BLANK, RIGHT_TO_LEFT, Glyphs, in_reading_order, is_right_to_left

_JOINERS = ("\u200c", "\u200d")
_JOINED = re.compile(f"{RIGHT_TO_LEFT.pattern}.{RIGHT_TO_LEFT.pattern}")
_FLOATING = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670\u200c\u200d]")


class _Printed(NamedTuple):
    line: Line
    glyphs: Glyphs


def lines_in_reading_order(page: Page) -> list[Line]:
    boxes = page.boxes(range(len(page.text)))
    lefts, rights = boxes[::4].tolist(), boxes[2::4].tolist()
    floating = [(character, x, y) for character, x, y in page.unprinted() if character in _JOINERS]

    def lifted(found: re.Match[str]) -> str:
        at, character = found.start(), found[0]
        x = lefts[at] if character in _JOINERS else (lefts[at] + rights[at]) / 2
        if character in _JOINERS and at and _JOINED.match(page.text, at - 1) and lefts[at + 1] < x <= lefts[at - 1] + 1:
            return character  # already between its letters
        floating.append((character, x, (boxes[4 * at + 1] + boxes[4 * at + 3]) / 2))
        return BLANK

    blanked, printed = _FLOATING.sub(lifted, page.text), []
    for line, start, stop in _whole_lines(*page.lines(blanked)):
        glyphs = Glyphs(blanked[start:stop].replace(BREAK_HYPHEN, "-"), lefts[start:stop], rights[start:stop], {})
        printed.append(_Printed(line._replace(start=min(glyphs.lefts), end=max(glyphs.rights)), glyphs))
    for character, x, y in floating:
        _attach(printed, character, x, y)
    from_the_right = is_right_to_left(page.text)
    return [_reordered(line, glyphs, from_the_right) for line, glyphs in printed]


def _whole_lines(lines: list[Line], spans: list[tuple[int, int]]) -> Iterator[tuple[Line, int, int]]:
    """PDFium ends a line at any raised mark."""
    first = 0
    for at, line in enumerate(lines):
        if at + 1 == len(lines) or abs(lines[at + 1].bottom - line.bottom) >= 0.3 * min(
            line.height, lines[at + 1].height
        ):
            yield line, spans[first][0], spans[at][1]
            first = at + 1


def _attach(printed: list[_Printed], character: str, x: float, y: float) -> None:
    """A mark follows the letter that it stands over, and a joiner the letter that ends where it stands."""
    near = [
        (abs(y - bottom - 0.3 * height), at)
        for at, ((_, left, right, bottom, height), _) in enumerate(printed)
        if -height < y - bottom < 1.5 * height and left - 1 <= x <= right + 1
    ]
    if not near:
        return
    text, lefts, rights, followers = printed[min(near)[1]].glyphs
    if character in _JOINERS:
        distances = list(map(abs, map(sub, lefts, repeat(x))))
    else:  # from the nearer edge, and negative inside the letter
        distances = [max(left - x, x - right) for left, right in zip(lefts, rights, strict=True)]
    while text[at := distances.index(min(distances))].isspace():
        distances[at] = math.inf
    while at + 1 < len(text) and (lefts[at], rights[at]) == (lefts[at + 1], rights[at + 1]) and text[at + 1].isalpha():
        at += 1  # a ligature
    followers[at] = followers.get(at, "") + character


def _reordered(line: Line, glyphs: Glyphs, from_the_right: bool) -> Line:
    if line.height <= 0:
        return line._replace(text=line.text.replace(BLANK, ""))
    text = in_reading_order(glyphs, line.height, from_the_right)
    # Lines are measured from the side where they start.
    start, end = (-line.end, -line.start) if from_the_right else (line.start, line.end)
    return Line(text, start, end, line.bottom, line.height)
