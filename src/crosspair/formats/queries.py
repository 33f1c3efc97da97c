"""Files of queries: a table with an id and a text on each row, JSONL, or just a query on each line."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import format_of, open_text
from crosspair.formats.headings import heading_of
from crosspair.formats.json_input import read_objects
from crosspair.formats.table_input import RECORDS, STRUCTURED, read_rows, table_format
from crosspair.text.document import Skipped

_IDS = ("query_id", "qid", "id", "_id")
_TEXTS = ("text", "query", "question", "title")

Records = Iterable[tuple[str, Mapping[str, object]]]


def read_queries(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Queries by id. Those without one are numbered from 1."""
    kind = table_format(path)
    if kind == ".jsonl":
        records: Records = _json_records(path, encoding)
    else:
        records = (_cell_records if kind in STRUCTURED else _text_records)(path, encoding)
    if not (queries := queries_in_records(records)):
        raise InputError(f"{path}: the file is empty, so there are no queries.")
    return queries


def queries_in_records(records: Records) -> dict[str, str]:
    """Queries by id, from records with their places."""
    queries: dict[str, str] = {}
    for number, (place, record) in enumerate(records, 1):
        fields = {heading_of(key): value for key, value in record.items()}
        texts = [fields[name] for name in _TEXTS if name in fields]
        if not texts:
            raise InputError(f"{place}: no field 'text' or 'query', only {', '.join(map(str, record))}.")
        id_ = str(next((fields[name] for name in _IDS if fields.get(name) not in (None, "")), number))
        if id_ in queries:
            raise InputError(f"{place}: the query id {id_!r} is already used. Make the ids distinct.")
        queries[id_] = "" if texts[0] is None else str(texts[0])
    return queries


def _json_records(path: Path, encoding: str | None) -> Iterator[tuple[str, Mapping[str, object]]]:
    for item in read_objects(path, "", encoding):
        if isinstance(item, Skipped):
            raise InputError(f"{item.place}: {item.reason}.")
        yield item[0], item[2]


def _cell_records(path: Path, encoding: str | None) -> Records:
    rows = list(read_rows(path, encoding))
    header = list(map(heading_of, rows[0][1])) if rows else []
    if set(header) & set(_TEXTS):
        return [(f"{path}:{number}", _record(header, cells)) for number, cells in rows[1:]]
    if table_format(path) in RECORDS or any(any(cells[2:]) for _, cells in rows):
        raise InputError(f"{path}: head its columns 'id' and 'text'.")
    header = ["id", "text"] if any(any(cells[1:]) for _, cells in rows) else ["text"]
    return [(f"{path}:{number}", _record(header, cells)) for number, cells in rows]


def _text_records(path: Path, encoding: str | None) -> Records:
    with open_text(path, encoding) as stream:
        lines = {number: line.strip(" \r\n") for number, line in enumerate(stream, 1) if line.strip()}
    rows = list(read_rows(path, encoding))
    header = list(map(heading_of, rows[0][1])) if rows else []
    if set(header) & set(_TEXTS) and (set(header) & set(_IDS) or format_of(path) == ".csv"):
        return _cell_records(path, encoding)
    # Plain queries hold commas too, so without tabs only what looks like an id is taken for one.
    tabbed = sum("\t" in line for line in lines.values()) * 2 >= len(lines)
    numbered = all(len(cells) > 1 and " " not in cells[0] and cells[0][-1:].isalnum() for _, cells in rows)
    numbered = numbered and (format_of(path) == ".csv" or all(any(map(str.isdigit, cells[0])) for _, cells in rows))
    if not tabbed and not (numbered and format_of(path) != ".txt"):
        return [(f"{path}:{number}", {"text": line}) for number, line in lines.items()]
    if tabbed and len(rows) > 1 and all(any(cells[2:]) for _, cells in rows):
        raise InputError(f"{path}: has more than two columns. Add a header that names them 'id' and 'text'.")
    for number, cells in rows:
        if len(cells) == 1 and " " in cells[0]:
            raise InputError(f"{path}:{number}: expected an id and a query, separated by a tab.")
    return [(f"{path}:{number}", _record(["id", "text"], cells)) for number, cells in rows]


def _record(header: list[str], cells: list[str]) -> dict[str, str]:
    """A separator inside the last column is part of its text."""
    last = len(header) - 1
    return dict(zip(header, [*(cells + [""] * last)[:last], " ".join(cells[last:])], strict=True))
