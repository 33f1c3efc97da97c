"""Puts a printed line of Arabic, Persian or Hebrew back in the order in which it is read."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import compress, count, pairwise
from operator import add, eq, ge, itemgetter
from typing import NamedTuple

_LETTERS = "\u05d0-\u05f4\u0620-\u064a\u066e-\u06d5\u06ee\u06ef\u06fa-\u08c9\ufb1d-\ufdff\ufe70-\ufefc"
_OTHER_LETTER = f"[^\\W\\d_{_LETTERS}]"

BLANK = "\x1f"  # white space that is no space: it holds the place of a character that was taken out
RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}]")

_ONLY_WORDS = re.compile(f"(?:[{_LETTERS}\u200c]++،? ?)++")
_OTHER = re.compile(_OTHER_LETTER)
_SAMPLE = 300
# PDFium has the order right within a run of these letters, and within a word of others.
_PIECE = re.compile(f"[{_LETTERS}][{_LETTERS}\u200c\u200d]*|{_OTHER_LETTER}+|\\S[\u0300-\u036f]*")
_LIGATURE_IN_ORDER = re.compile("ل[اأإآ]|ا?لله|ریال")  # these have code points of their own, which PDFium spells out
_WORD_GAP = 0.14  # of the line's height
_PLURAL = "ها"  # the one ending that Persian often joins to a foreign word
_BRACKETS = ("()", "[]", "{}", "«»", "“”")
_BRACKET = re.compile(r"[()\[\]{}«»“”]")

# A line's pieces, from right to left, are spelled as: R and L for letters of each direction, 0 for digits, and so on.
_FORWARD_RUN = re.compile(r"(?:\((?=[^R(]*\([^R]*L))?(?:[L0][^R]*)?L0*|0(?::?0)+")
_BACKWARD_RUN = re.compile(r"R(?:[^L]*R)?")


class Glyphs(NamedTuple):
    """A line as PDFium orders it, with the edges of each character."""

    text: str
    lefts: list[float]
    rights: list[float]
    followers: dict[int, str]  # marks and joiners, by the position of their letter


class _Kinds(dict[str, str]):
    def __missing__(self, character: str) -> str:
        if character.isalpha():
            self[character] = "R" if RIGHT_TO_LEFT.match(character) else "L"
        elif character.isdecimal():
            self[character] = "0"
        else:
            self[character] = ":" if character in ".,:/٫٬،" else "(" if _BRACKET.match(character) else " "
        return self[character]


_KINDS = _Kinds()


def is_right_to_left(text: str) -> bool:
    """Technical prose may be half foreign words, while foreign prose quotes only a few of these."""
    sample = text[:: 1 + len(text) // _SAMPLE]
    return 2 * len(RIGHT_TO_LEFT.findall(sample)) > len(_OTHER.findall(sample))


def in_reading_order(glyphs: Glyphs, height: float, on_such_page: bool) -> str:
    line = glyphs.text
    if not RIGHT_TO_LEFT.search(line) and not (on_such_page and _ends_on_the_left(line, glyphs.lefts)):
        return " ".join(line.replace(BLANK, "").split())
    line = _with_ligatures_turned(*glyphs[:3])
    if not glyphs.followers and _ONLY_WORDS.fullmatch(line) and _runs_leftwards(glyphs):
        return line
    pieces = _from_the_right(glyphs._replace(text=line), height)
    runs = _FORWARD_RUN
    if not on_such_page and not is_right_to_left(line):
        pieces.reverse()
        runs = _BACKWARD_RUN
    for run in runs.finditer("".join(map(_KINDS.__getitem__, map(itemgetter(0), pieces)))):
        pieces[run.start() : run.end()] = pieces[run.start() : run.end()][::-1]
    return _with_brackets_facing("".join(pieces))


def _runs_leftwards(glyphs: Glyphs) -> bool:
    edges = list(compress(glyphs.rights, map(str.isalpha, glyphs.text)))
    return all(map(ge, edges, edges[1:]))


def _ends_on_the_left(line: str, lefts: Sequence[float]) -> bool:
    """Whether a line of foreign words closes a right-to-left sentence."""
    first = lefts.index(min(lefts))
    return line[first] in ".:;!؟،؛" and (first > 0 or line[1:2] != "/")


def _with_ligatures_turned(line: str, lefts: Sequence[float], rights: Sequence[float]) -> str:
    """PDFium also reverses the letters that one glyph stands for. They are those that share a box."""
    stop = 0
    for start in compress(count(), map(eq, rights, rights[1:])):
        if start >= stop and _KINDS[line[start + 1]] == "R" == _KINDS[line[start]]:
            stop = start + 1
            while RIGHT_TO_LEFT.match(line, stop) and (lefts[stop], rights[stop]) == (lefts[start], rights[start]):
                stop += 1
            if not _LIGATURE_IN_ORDER.fullmatch(line, start, stop):
                line = line[:start] + line[start:stop][::-1] + line[stop:]
    return line


def _from_the_right(glyphs: Glyphs, height: float) -> list[str]:
    """The line's words, spaces and other characters."""
    line, lefts, rights, followers = glyphs
    found = list(_PIECE.finditer(line))
    spans, texts = list(map(re.Match.span, found)), list(map(re.Match.group, found))
    for at, following in sorted(followers.items(), reverse=True):
        piece = bisect_right(spans, (at, len(line))) - 1
        cut = at + 1 - spans[piece][0]
        texts[piece] = texts[piece][:cut] + following + texts[piece][cut:]
    starts, ends = [], []
    for first, stop in spans:
        last = stop - 1
        backward = lefts[last] < lefts[first]
        starts.append(lefts[last if backward else first])
        ends.append(rights[first if backward else last])
    order = sorted(range(len(spans)), key=list(map(add, starts, ends)).__getitem__, reverse=True)
    pieces, word_gap = [texts[order[0]]], _WORD_GAP * height
    for right, left in pairwise(order):
        # A letter's stroke may overhang a space, so between two words PDFium's own space counts too.
        if (
            starts[right] - ends[left] > word_gap
            or (
                (kinds := _KINDS[texts[right][0]] + _KINDS[texts[left][0]]) == "RR"
                and line[spans[right][1] : spans[left][0]] == " "
            )
            or (kinds == "LR" and not texts[left].startswith(_PLURAL))
        ):
            pieces.append(" ")
        pieces.append(texts[left])
    return pieces


def _with_brackets_facing(line: str) -> str:
    """Some programs store a bracket's shape and some its meaning, so the spaces around it decide."""
    if not _BRACKET.search(line):
        return line
    depths = dict.fromkeys(_BRACKETS, 0)

    def facing(found: re.Match[str]) -> str:
        pair = next(pair for pair in _BRACKETS if found[0] in pair)
        before, after = line[: found.start()][-1:], line[found.end() :][:1]
        starts, ends = not before.strip(), not after.strip() or (after in ".,:;!?،؛؟" and before.strip() != "")
        closes = ends if starts != ends else depths[pair] > 0
        depths[pair] = max(depths[pair] + (-1 if closes else 1), 0)
        return pair[closes]

    return _BRACKET.sub(facing, line).replace("( ", "(").replace(" )", ")")
