"""What every job returns: typed rows that turn into a data frame or a file."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_type_hints, overload

from crosspair.formats.table_output import write_table

if TYPE_CHECKING:
    import polars as pl

Row = TypeVar("Row", bound=tuple[Any, ...])


class Table(Sequence[Row], Generic[Row]):
    """Rows of one named tuple type, whose fields are the columns."""

    def __init__(self, row_type: type[Row], rows: Sequence[Row]) -> None:
        self.row_type = row_type
        self.rows = rows

    @staticmethod
    def of(row_type: type[Row], rows: Iterable[Sequence[Any]]) -> "Table[Row]":
        return Table(row_type, [row_type(*row) for row in rows])

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self.rows[index]

    def __repr__(self) -> str:
        shown = [*map(repr, self.rows[:3]), *["..."] * (len(self) > 3)]
        return f"{type(self).__name__}({len(self):,} rows: {', '.join(shown)})"

    def to_frame(self) -> "pl.DataFrame":
        """A Polars data frame with the columns of the written table."""
        import polars as pl

        return pl.DataFrame(list(map(tuple, self.rows)), schema=get_type_hints(self.row_type), orient="row")

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Write the format that the extension names, or TSV to standard output."""
        write_table(None if path is None else Path(path), list(get_type_hints(self.row_type)), self.rows)


def as_table(result: "Table[Row] | Row") -> "Table[Row]":
    """Some measures come as one row, and others as several."""
    return result if isinstance(result, Table) else Table(type(result), [result])


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
