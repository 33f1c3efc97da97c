"""HTML, Markdown, PDF and Word files, each as one document."""

from collections.abc import Iterator

from crosspair.formats.extraction import Pending
from crosspair.formats.files import File, checked_encoding, read_bytes
from crosspair.formats.media import HTML, MARKDOWN
from crosspair.formats.records import ReadOptions
from crosspair.formats.sniffing import content_format
from crosspair.text.document import Document

EXTRACTORS = {
    **dict.fromkeys(HTML, "html"),
    **dict.fromkeys(MARKDOWN, "markdown"),
    **dict.fromkeys((".docx", ".docm", ".dotx"), "docx"),
    ".pdf": "pdf",
}
EXTENSIONS = tuple(EXTRACTORS)


def read(path: File, name: str, options: ReadOptions) -> Iterator[Pending]:
    kind = EXTRACTORS[content_format(path, EXTRACTORS)]
    yield Pending(Document(name, "", place=str(path)), kind, read_bytes(path), checked_encoding(options.encoding))
