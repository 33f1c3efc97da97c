"""Paragraphs from printed lines: page headers removed, lines joined, and words that a hyphen cut made whole."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from crosspair.formats.extractors.pdf_page import Line

_CUT = "\ufdd0"  # stands for a hyphen at the end of a line, until the whole text shows whether it belongs
_CUT_WORD = re.compile(f"{_CUT}([\\w-]*)")
_LAST_WORD = re.compile(r"[\w-]*\Z")
_PUNCTUATION = ".,;:!?()[]«»“”\"'"
_SENTENCE_END = re.compile(r"[.!?:;؟。！？।][\s\"'»”)\]]*\Z")
_ITEM = re.compile(r"[•◦▪‣●■·*–—\ue000-\uf8ff-]\s|\(?(?:\d{1,2}|[a-z])\)\s")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]")
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:0|[ivx]{1,5})(?: ?/ ?0)?[-–— ]*")
_EDGE_LINES = 2
_RUNNING_SHARE = 0.4  # of the pages; odd and even ones may have their own headers
_NARROWEST_COLUMN = 9  # in line heights
_USUAL_SPACING = 1.2
_SHORT_BLOCK = 5
_HYPHENATED_SHARE = 0.04


def paragraphs_of(pages: list[list[Line]]) -> list[str]:
    lines = [line for page in _without_running_lines(pages) for line in page]
    parts = [lines[0].text] if lines else []
    for (line, following), joined in zip(pairwise(lines), _joins(lines), strict=True):
        if not joined:
            parts.append("\n")
        elif line.text[-1] in "-\u00ad" and line.text[-2:-1].isalnum():
            parts[-1] = line.text[:-1] + _CUT * (line.text[-1] == "-")
        elif not (_UNSPACED.match(line.text[-1]) and _UNSPACED.match(following.text)) and line.text[-1] != "\u200c":
            parts.append(" ")
        parts.append(following.text)
    return _mended("".join(parts), len(lines)).split("\n")


def _without_running_lines(pages: list[list[Line]]) -> Iterator[list[Line]]:
    """Drops page numbers, and what the top or bottom of many pages repeats at the same height."""
    edges = [{line: (_NUMBER.sub("0", line.text), round(line.bottom / 3)) for line in _edges(page)} for page in pages]
    counts = Counter(key for keys in edges for key in set(keys.values()))
    often = max(2, min(_RUNNING_SHARE * len(pages), 4))  # a chapter's title runs over only its own pages
    for page, keys in zip(pages, edges, strict=True):
        running = {line for line, key in keys.items() if counts[key] >= often or _PAGE_NUMBER.fullmatch(key[0])}
        yield [line for line in page if line not in running] or page if running else page


def _edges(page: list[Line]) -> list[Line]:
    """The lines at the top and the bottom that a gap sets off from the rest."""
    ordered, edges = sorted(page, key=lambda line: line.bottom), []
    for side in ordered, ordered[::-1]:
        gaps = (
            abs(line.bottom - inner.bottom) > 1.8 * line.height for line, inner in pairwise(side[: _EDGE_LINES + 1])
        )
        edges += side[: next((count for count, gap in enumerate(gaps, 1) if gap), 0)]
    return edges


def _joins(lines: list[Line]) -> Iterator[bool]:
    """For each line but the last, whether its paragraph goes on in the next."""
    steps = [(line.bottom - following.bottom) / max(line.height, 1) for line, following in pairwise(lines)]
    widths = sorted(line.end - line.start for line in lines)
    width = widths[len(widths) * 9 // 10] if lines else 0
    # Long lines that stop in mid-sentence show the spacing within paragraphs.
    within = [
        step
        for step, line in zip(steps, lines, strict=False)
        if 0.5 < step < 3 and line.end - line.start > 0.4 * width and not _ends(line)
    ]
    usual = sorted(within)[len(within) // 3] if within else _USUAL_SPACING
    margins = _margins(lines, [0.5 < step < 1.3 * usual for step in steps])
    for (line, following), step, (margin, size) in zip(pairwise(lines), steps, margins, strict=False):
        text = following.text
        word = 1 if _UNSPACED.match(text) else len(text.partition(" ")[0])
        reach = line.end + 1.25 * (following.end - following.start) / len(text) * (word + 2)
        fills_block = reach > margin > line.start + _NARROWEST_COLUMN * line.height
        # A short block may be narrow only because it is a list or a heading.
        full = fills_block and reach - line.start > (0.4 if size >= _SHORT_BLOCK else 0.85) * width
        wraps = full and 0.85 * line.height < following.height < 1.18 * line.height
        if step >= 1.3 * usual or (_ITEM.match(text) and (_ends(line) or not full)):
            yield False
        elif _ends(line):
            yield wraps and not (step > 0 and following.start > line.start + 0.7 * line.height)
        else:
            yield wraps or (text[0].islower() and (fills_block or line.text[-1] in "-," or step <= 0.5))


def _ends(line: Line) -> bool:
    return bool(_SENTENCE_END.search(line.text[-5:]))


def _margins(lines: list[Line], close: list[bool]) -> list[tuple[float, int]]:
    """For each line, where the longest of its block of closely set lines ends, and how many lines the block has."""
    margins: list[tuple[float, int]] = []
    for stop in [*(at for at, is_close in enumerate(close, 1) if not is_close), len(lines)]:
        ends = sorted(line.end for line in lines[len(margins) : stop])
        margins += [(ends[len(ends) * 9 // 10], len(ends)) for _ in ends]  # a few may stick out
    return margins


def _mended(text: str, lines: int) -> str:
    """Decides each hyphen by how the document writes that word elsewhere, or else by whether it hyphenates at all."""
    cuts = [
        (_LAST_WORD.search(text[max(cut.start() - 30, 0) : cut.start()]), cut[1]) for cut in _CUT_WORD.finditer(text)
    ]
    if not cuts:
        return text
    halves = [(first[0].lower() if first else "", second) for first, second in cuts]
    words = {word.strip(_PUNCTUATION) for word in set(text.lower().replace("’", " ").replace("'", " ").split())}
    met_whole = sum(first + second in words for first, second in halves)
    hyphenates = 5 * met_whole > len(halves) or len(halves) > max(_HYPHENATED_SHARE * lines, 2)

    def is_one_word(first: str, second: str) -> bool:
        if (first + second).lower() in words or f"{first}-{second.lower()}" in words:
            return (first + second).lower() in words
        parts = first.rpartition("-")[2], second.partition("-")[0]
        if not all(map(str.isalpha, parts)) or second.istitle() or min(map(len, parts)) < 2:
            return False
        return hyphenates and not all(len(part) > 2 and part in words for part in parts)

    hyphens = ("" if is_one_word(*pair) else "-" for pair in halves)
    return re.sub(_CUT, lambda _: next(hyphens), text)
