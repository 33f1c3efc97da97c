"""Lists of paired ids or terms: our own results, and gold files."""

from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.table_input import read_rows

_SOURCE_COLUMNS = ("source_id", "src_id", "source", "src")
_TARGET_COLUMNS = ("target_id", "tgt_id", "target", "tgt")


def read_pairs(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """The source and target columns where a header names them, else the first two."""
    pairs = []
    source, target = 0, 1
    for index, (line, cells) in enumerate(read_rows(path, encoding)):
        if index == 0 and "idx_translated" in cells:
            raise InputError(f"{path}: docalign's format has line numbers, not ids. Write the pairs as .tsv.")
        if index == 0 and (named := _named_columns(cells)):
            source, target = named
        elif max(source, target) < len(cells):
            pairs.append((cells[source], cells[target]))
        else:
            raise InputError(f"{path}:{line}: expected a source and a target, separated by a tab.")
    return pairs


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    names = [cell.casefold().replace(" ", "_") for cell in cells]
    source, target = ([names.index(n) for n in known if n in names] for known in (_SOURCE_COLUMNS, _TARGET_COLUMNS))
    return (source[0], target[0]) if source and target else None
