"""The cells of a workbook, as text."""

import json
import logging
from collections.abc import Iterator

from crosspair.formats.extraction import extract_one
from crosspair.formats.files import File, read_bytes

logger = logging.getLogger(__name__)

_COVER_SHARE = 0.25  # of the cells of the fullest sheet


def sheet_rows(path: File) -> Iterator[tuple[int, list[str]]]:
    """The non-empty rows of the first visible sheet that is more than a cover, with their numbers, cells stripped."""
    sheets = json.loads(extract_one("workbook", read_bytes(path), str(path)))
    sizes = {name: sum(len(cells) - cells.count("") for _, cells in rows) for name, rows in sheets.items() if rows}
    if not sizes:
        return
    chosen = next(name for name, size in sizes.items() if size >= _COVER_SHARE * max(sizes.values()))
    if others := [repr(name) for name in sizes if name != chosen]:
        logger.warning("%s: reading the sheet %r, and not %s.", path, chosen, ", ".join(others))
    yield from map(tuple, sheets[chosen])
