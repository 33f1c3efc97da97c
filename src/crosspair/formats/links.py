"""Sentence links, as Vecalign and Bleualign write them: `[0, 1]:[2]:score`, from 0, with `[]` for no partner.

In a file about several document pairs, a line `# source_id TAB target_id` opens each of them.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats.files import open_text
from crosspair.formats.line_output import open_text_output
from crosspair.formats.table_output import one_line

_SIDE = r"\[([\d,\s]*)\]"
_LINK = re.compile(rf"{_SIDE}\s*:\s*{_SIDE}(?:\s*:\s*([-+]?\d*\.?\d+(?:e[-+]?\d+)?))?", re.IGNORECASE)


class Link(NamedTuple):
    source: tuple[int, ...]
    target: tuple[int, ...]
    score: float = 1.0
    documents: tuple[str, str] = ("", "")


def write_links(path: Path, links: Iterable[Link], headed: bool) -> None:
    current = None
    with open_text_output(path) as stream:
        for source, target, score, documents in links:
            if headed and documents != current:
                current = documents
                stream.write(f"# {one_line(documents[0])}\t{one_line(documents[1])}\n")
            stream.write(f"{list(source)}:{list(target)}:{score:.4f}\n")


def read_links(path: Path, encoding: str | None = None) -> Iterator[Link]:
    documents = ("", "")
    with open_text(path, encoding) as lines:
        for number, line in enumerate(map(str.strip, lines), 1):
            if line.startswith("#"):
                source_id, tab, target_id = line[1:].strip().partition("\t")
                documents = (source_id, target_id) if tab else documents
            elif match := _LINK.fullmatch(line):
                source, target = (tuple(sorted(map(int, side.replace(",", " ").split()))) for side in match.group(1, 2))
                yield Link(source, target, float(match[3] or 1), documents)
            elif line:
                raise InputError(f"{path}:{number}: expected a link such as [0, 1]:[2], not {line[:40]!r}.")
