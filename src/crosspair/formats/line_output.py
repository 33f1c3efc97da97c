"""UTF-8 text output."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from crosspair.formats.output import open_output


@contextmanager
def open_text_output(path: Path) -> Iterator[TextIO]:
    """A text stream whose content replaces `path` once the block has ended without an error."""
    with open_output(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", "replace", newline="")
        try:
            yield text
        finally:
            text.detach()
