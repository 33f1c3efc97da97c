"""Lists of paired ids or terms: our own results, and gold files."""

from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.headings import language_of, named_columns
from crosspair.formats.table_input import HEADER_LINE, read_rows

_SOURCE_COLUMNS = ("source_id", "src_id", "source", "src")
_TARGET_COLUMNS = ("target_id", "tgt_id", "target", "tgt")


def read_pairs(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """The source and target columns where a header names them, else the first two."""
    pairs = []
    source, target = 0, 1
    for index, (line, cells) in enumerate(read_rows(path, encoding)):
        if index == 0 and "idx_translated" in cells:
            raise InputError(f"{path}: docalign's format has line numbers, not ids. Write the pairs as .tsv.")
        if index == 0 and (named := pair_columns(cells)):
            source, target = named
        elif max(source, target) >= len(cells):
            raise InputError(f"{path}:{line}: expected a source and a target, separated by a tab.")
        elif index or (line != HEADER_LINE and not all(map(language_of, cells[:2]))):
            pairs.append((cells[source], cells[target]))
    return pairs


def pair_columns(header: list[str]) -> list[int] | None:
    return named_columns(header, _SOURCE_COLUMNS, _TARGET_COLUMNS)
