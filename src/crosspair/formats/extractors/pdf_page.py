"""What PDFium knows of a page's characters and their places."""

import ctypes
import math
import re
import sys
from array import array
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count, repeat
from operator import mul
from typing import Any, NamedTuple

from pypdfium2 import raw

BREAK_HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line, which it writes without the break

_LINE = re.compile(f"[^\\s{BREAK_HYPHEN}](?:[^\r\n{BREAK_HYPHEN}]*[^\\s{BREAK_HYPHEN}])?{BREAK_HYPHEN}?")


class Line(NamedTuple):
    text: str
    start: float
    end: float
    bottom: float  # the baseline, which grows up the page
    height: float  # the size of its font; negative if the line is turned on its side


def _quick(function: Any, result: Any, *arguments: Any) -> Any:
    """A PDFium function that takes plain numbers, since a page of Persian needs a call for every character."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *arguments)(address)


_box = _quick(raw.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_int, ctypes.c_void_p)
_matrix = _quick(raw.FPDFText_GetMatrix, ctypes.c_int, ctypes.c_int, ctypes.c_void_p)
_code = _quick(raw.FPDFText_GetUnicode, ctypes.c_uint, ctypes.c_int)
_font_size = _quick(raw.FPDFText_GetFontSize, ctypes.c_double, ctypes.c_int)
_object = _quick(raw.FPDFPage_GetObject, ctypes.c_void_p, ctypes.c_int)
_count_marks = _quick(raw.FPDFPageObj_CountMarks, ctypes.c_int)


class Page:
    """A position in `text` is that character's number in PDFium."""

    def __init__(self, page: Any, characters: Any) -> None:
        self._page, self._handle = page.raw, ctypes.cast(characters.raw, ctypes.c_void_p).value
        self.text: str = characters.get_text_range()
        if len(self.text) != (size := characters.count_chars()):
            codes = array("I", map(_code, repeat(self._handle), range(size)))
            text = codes.tobytes().decode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")
            self.text = text.replace("\x02", BREAK_HYPHEN)

    def lines(self, text: str) -> tuple[list[Line], list[tuple[int, int]]]:
        """The lines of `text`, which is the page's with any characters blanked, and where each stands in it."""
        spans = [line.span() for line in _LINE.finditer(text)]
        texts = [text[start:stop].replace(BREAK_HYPHEN, "-") for start, stop in spans]
        # A line's first character may be a bullet or a raised number, so one from its middle gives its size.
        middles = [start + len(text[start : (start + stop) // 2 + 1].rstrip()) - 1 for start, stop in spans]
        matrices = self._measured(_matrix, 6, middles)
        scales = (
            math.hypot(c, d) * (1 if a > abs(b) else -1)
            for a, b, c, d in zip(*(matrices[n::6] for n in range(4)), strict=True)
        )
        heights = map(mul, map(abs, map(_font_size, repeat(self._handle), middles)), scales)
        starts = self.boxes([start for start, _ in spans])[::4]
        ends = self.boxes([stop - 1 for _, stop in spans])[2::4]
        return list(map(Line, texts, starts, ends, matrices[5::6], heights)), spans

    def boxes(self, characters: Sequence[int]) -> "array[float]":
        """The left, top, right and bottom of each."""
        return self._measured(_box, 4, characters)

    def unprinted(self) -> Iterator[tuple[str, float, float]]:
        """The characters that stand only in the `ActualText` of something without width, which PDFium leaves out."""
        page, size = ctypes.cast(self._page, ctypes.c_void_p).value, ctypes.c_ulong()
        bounds, value = [ctypes.c_float() for _ in range(4)], ctypes.create_string_buffer(16)
        for address in filter(_count_marks, map(_object, repeat(page), range(raw.FPDFPage_CountObjects(self._page)))):
            drawn = ctypes.cast(address, raw.FPDF_PAGEOBJECT)
            if raw.FPDFPageObj_GetBounds(drawn, *bounds) and bounds[2].value - bounds[0].value < 0.01:
                mark = raw.FPDFPageObj_GetMark(drawn, _count_marks(address) - 1)
                buffer = ctypes.cast(value, ctypes.POINTER(ctypes.c_ubyte))
                if raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", buffer, 16, size) and size.value == 4:
                    yield value.raw[:4].decode("utf-16", "replace"), bounds[0].value, bounds[1].value

    def _measured(self, function: Any, width: int, characters: Sequence[int]) -> "array[float]":
        values = array("f", [0]) * (width * len(characters))
        places = count(values.buffer_info()[0], width * values.itemsize)
        deque(map(function, repeat(self._handle), characters, places), 0)
        return values
