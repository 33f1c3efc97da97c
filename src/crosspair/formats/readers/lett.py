"""WMT16's crawls: language, media type, encoding, address, HTML and text on each line, the last two in base64."""

from collections.abc import Iterator

from crosspair.formats.files import File, open_lines
from crosspair.formats.records import ReadOptions, page
from crosspair.formats.warc2text import from_base64
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".lett",)


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    with open_lines(path) as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            place = f"{path}:{number}"
            try:
                language, _, _, url, _, text, *_ = map(bytes.strip, line.split(b"\t"))
                label = language.decode("utf-8-sig")
                yield page(url.decode("utf-8", "replace"), from_base64(text), place, options, language=label)
            except ValueError:
                yield Skipped(place, "not six tab-separated columns that end with the text in base64")
