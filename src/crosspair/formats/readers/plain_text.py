"""A text file as one document."""

from collections.abc import Iterator

from crosspair.formats.files import File, read_text
from crosspair.formats.readers import table
from crosspair.formats.records import ReadOptions
from crosspair.formats.streams import is_pipe
from crosspair.text.document import Document, Skipped

EXTENSIONS = (".txt",)


def read(path: File, name: str, options: ReadOptions) -> Iterator[Document | Skipped]:
    if is_pipe(path) and table.is_headed(path, options):  # a pipe has no name to tell a table by
        yield from table.read(path, name, options)
    else:
        yield Document(name, read_text(path, options.encoding), place=str(path))
