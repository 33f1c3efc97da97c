"""The cells of a workbook, as text."""

import json
from collections.abc import Iterator

from crosspair.formats.extraction import extract_one
from crosspair.formats.files import File, read_bytes


def sheet_rows(path: File) -> Iterator[tuple[int, list[str]]]:
    """The non-empty rows of the first visible sheet that has any, with their numbers, cells stripped."""
    for line in filter(None, extract_one("workbook", read_bytes(path), str(path)).split("\n")):
        number, *cells = json.loads(line)
        yield number, cells
