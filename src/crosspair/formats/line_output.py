"""UTF-8 text output, compressed where the name ends in .gz."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from crosspair.formats.output import open_output


@contextmanager
def open_text_output(path: Path) -> Iterator[TextIO]:
    """A text stream whose content replaces `path` once the block has ended without an error."""
    with (
        open_output(path) as raw,
        gzip.GzipFile("", "wb", 6, raw, mtime=0) if path.suffix.lower() == ".gz" else nullcontext(raw) as stream,
    ):
        text = io.TextIOWrapper(cast(BinaryIO, stream), "utf-8", "replace", newline="")
        try:
            yield text
        finally:
            text.detach()
