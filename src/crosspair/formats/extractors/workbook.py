"""A workbook's rows, each as a JSON list of its number and its cells.

Two far-apart cells make the library allocate the whole sheet between them, so it too runs in a process of its own.
"""

import io
import json

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from crosspair.errors import InputError
from crosspair.formats.limits import Expansion
from crosspair.formats.zip_files import open_zip


def text_of(data: bytes, encoding: str | None) -> str:
    if data.startswith(b"PK"):
        open_zip(io.BytesIO(data), Expansion(), "the workbook").close()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        rows = next(filter(None, (sheet.to_python(skip_empty_area=False) for sheet in sheets)), [])
    except CalamineError as error:
        raise InputError(f"not a readable Excel workbook ({error}). Save it again as .xlsx or .csv") from error
    numbered = ((number, list(map(_text, row))) for number, row in enumerate(rows, 1))
    return "\n".join(json.dumps([number, *cells], ensure_ascii=False) for number, cells in numbered if any(cells))


def _text(cell: object) -> str:
    """Excel holds every number as a float, so the id 7 would read as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
