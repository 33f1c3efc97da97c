"""The cells of an Excel workbook, as text."""

import io
from collections.abc import Iterator
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import open_bytes


def sheet_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The non-empty rows of the first visible sheet that has any, with their numbers, cells stripped."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with open_bytes(path) as stream:
        content = io.BytesIO(stream.read())
    try:
        book = CalamineWorkbook.from_filelike(content)
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        rows = next(filter(None, (sheet.to_python(skip_empty_area=False) for sheet in sheets)), [])
    except CalamineError as error:
        raise InputError(f"{path}: not a readable Excel workbook ({error}). Save it again as .xlsx or .csv.") from error
    for number, row in enumerate(rows, 1):
        if any(cells := list(map(_text, row))):
            yield number, cells


def _text(cell: object) -> str:
    """Excel holds every number as a float, so the id 7 would read as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
