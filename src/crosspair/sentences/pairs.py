"""Pairs of ids, from whatever a caller has."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from crosspair.errors import InputError
from crosspair.formats.pairs import pair_columns, read_pairs
from crosspair.inputs import DataFrame, frame_rows

Pairs = str | os.PathLike[str] | DataFrame | Mapping[str, str] | Iterable[Sequence[object]]
"""A table, a data frame, a mapping of source ids to target ids, or rows that start with those two."""


def load_id_pairs(given: Pairs, argument: str, encoding: str | None = None) -> list[tuple[str, str]]:
    """Each pair once. `argument` names the pairs in messages."""
    if isinstance(given, str | os.PathLike):
        return list(dict.fromkeys(read_pairs(Path(given), encoding)))
    rows: list[Any]
    if isinstance(given, DataFrame):
        columns = list(given.columns)
        names = [columns[at] for at in pair_columns(list(map(str, columns))) or range(len(columns))]
        rows = [[row[name] for name in names] for row in frame_rows(given)]
    else:
        rows = list(given.items() if isinstance(given, Mapping) else given)
    if any(isinstance(row, str) or not isinstance(row, Sequence | np.ndarray) or len(row) < 2 for row in rows):
        raise InputError(f"Each of `{argument}` must start with a source id and a target id.")
    return list(dict.fromkeys((str(row[0]), str(row[1])) for row in rows))
