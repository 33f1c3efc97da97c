"""A PDF's text: its lines with their places, from which `pdf_paragraphs` rebuilds the paragraphs."""

import re
import unicodedata
from contextlib import closing
from typing import Any

import pypdfium2

from crosspair.errors import InputError
from crosspair.formats.extractors.pdf_page import Line, Page
from crosspair.formats.extractors.pdf_paragraphs import paragraphs_of
from crosspair.formats.extractors.pdf_right_to_left import lines_in_reading_order
from crosspair.formats.extractors.right_to_left import RIGHT_TO_LEFT

_SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")  # ligatures, and Arabic letters in their joined forms
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ud800-\uf8ff\ufffd-\uffff]")
_SCANNED_SHARE = 0.8


def text_of(data: bytes, encoding: str | None) -> str:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            pages = [_lines(document[number]) for number in range(len(document))]
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise InputError("locked with a password" if locked else "damaged, or not a PDF") from error
    if (blank := pages.count([])) >= _SCANNED_SHARE * len(pages):
        where = "" if blank == len(pages) else f" on {blank:,} of {len(pages):,} pages"
        raise InputError(f"has no text{where}. If it is a scan, run OCR on it first")
    text = "\n\n".join(paragraphs_of(pages)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    readable = _UNMAPPED.sub("", text)
    if 2 * len(readable) <= len(text):
        raise InputError("its fonts do not say which letters they draw. Run OCR on it first")
    return _SHAPED.sub(lambda shaped: unicodedata.normalize("NFKC", shaped[0]), readable)


def _lines(loaded: Any) -> list[Line]:
    with closing(loaded), closing(loaded.get_textpage()) as characters:
        page = Page(loaded, characters)
        return lines_in_reading_order(page) if RIGHT_TO_LEFT.search(page.text) else page.lines(page.text)[0]
