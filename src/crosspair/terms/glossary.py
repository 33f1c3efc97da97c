"""The result of aligning or extracting terms."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from crosspair.formats.files import format_of
from crosspair.formats.output import check_writable
from crosspair.formats.table_output import check_table_output
from crosspair.formats.tbx import Entry, check_version, write_tbx
from crosspair.results import Row, Table

LIKELY = 0.5


class TermPair(NamedTuple):
    source: str
    target: str
    score: float


class GlossaryEntry(NamedTuple):
    source: str
    target: str
    score: float  # how surely the two are equivalent
    termhood: float  # how much the two look like terms of this text's field; only the order means anything
    source_frequency: int  # in all its forms
    target_frequency: int
    source_forms: str  # other inflected forms, between semicolons
    target_forms: str
    source_example: str
    target_example: str


class Glossary(Table[Row]):
    """Pairs of terms, best first, with the source and target languages."""

    def __init__(self, row_type: type[Row], rows: Sequence[Row], languages: tuple[str, str]) -> None:
        super().__init__(row_type, rows)
        self.languages = languages

    def write(self, path: str | os.PathLike[str] | None = None, tbx_version: int = 2008) -> None:
        """Write a table, or a termbase if the name ends in .tbx. `tbx_version` is 2008 or 3."""
        if path is None or format_of(Path(path)) != ".tbx":
            super().write(path)
            return
        entries = (
            Entry(row[:2], row[-2:] if isinstance(row, GlossaryEntry) else ("", ""), f"Score {row[2]:.2f}")
            for row in self.rows
        )
        write_tbx(Path(path), entries, self.languages, tbx_version)


def check_glossary_output(path: Path | None, inputs: Iterable[Path], tbx_version: int) -> None:
    """Fail now, before the work, if no glossary can be written to `path`."""
    check_version(tbx_version)
    (check_writable if path and format_of(path) == ".tbx" else check_table_output)(path, inputs)
