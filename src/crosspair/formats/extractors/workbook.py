"""A workbook's visible sheets as JSON: the numbers and cells of each one's rows, by its name.

Two far-apart cells make the library allocate the sheet between them, so it too runs in a process of its own.
"""

import io
import json

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from crosspair.errors import InputError
from crosspair.formats.limits import Expansion
from crosspair.formats.zip_files import open_zip


def text_of(data: bytes, encoding: str | None) -> str:
    if data.startswith(b"PK"):
        open_zip(io.BytesIO(data), Expansion(), "the workbook").close()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = {name: _rows(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    except CalamineError as error:
        raise InputError(f"not a readable Excel workbook ({error}). Save it again as .xlsx or .csv") from error
    return json.dumps(sheets, ensure_ascii=False)


def _rows(sheet: CalamineSheet) -> list[tuple[int, list[str]]]:
    numbered = ((number, list(map(_text, row))) for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1))
    return [(number, cells) for number, cells in numbered if any(cells)]


def _text(cell: object) -> str:
    """Excel holds every number as a float, so the id 7 would read as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
