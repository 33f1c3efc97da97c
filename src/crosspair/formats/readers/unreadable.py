"""Formats that hold no documents or cannot be read. Without this, some would be taken for plain text."""

from collections.abc import Iterator

from crosspair.errors import InputError
from crosspair.formats import media
from crosspair.formats.files import File
from crosspair.formats.records import ReadOptions
from crosspair.formats.sniffing import content_format
from crosspair.text.document import Document

_REASONS = {
    **dict.fromkeys(media.IMAGES, "an image. If it is a scan, run OCR on it first"),
    **dict.fromkeys(media.WEB_CODE + media.RECORDINGS, "not a document"),
    **dict.fromkeys(media.OTHER_OFFICE, "this format cannot be read. Save it as DOCX or PDF"),
    **dict.fromkeys(media.OTHER_ARCHIVES, "only ZIP archives can be read. Unpack it first"),
    **dict.fromkeys((".tmx", ".tbx", *media.XLIFF), "holds translations, not documents. Give it as --lexicon"),
    ".xml": "XML of an unknown kind. Save its text as plain text, HTML or JSONL",
}
EXTENSIONS = tuple(_REASONS)


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document]:
    raise InputError(f"{path}: {_REASONS[content_format(path, _REASONS)]}.")
