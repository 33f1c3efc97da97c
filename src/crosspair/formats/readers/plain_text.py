"""A text file as one document."""

from collections.abc import Iterator
from pathlib import Path

from crosspair.formats.files import read_text
from crosspair.formats.records import ReadOptions
from crosspair.text.document import Document

EXTENSIONS = (".txt",)


def read(path: Path, name: str, options: ReadOptions) -> Iterator[Document]:
    yield Document(name, read_text(path, options.encoding), place=str(path))
