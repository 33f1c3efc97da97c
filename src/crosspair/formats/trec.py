"""TREC runs and relevance judgements."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from crosspair.errors import InputError
from crosspair.formats.files import format_of, open_text
from crosspair.formats.headings import named_columns
from crosspair.formats.output import open_output
from crosspair.formats.table_input import STRUCTURED, read_rows, table_format

ByQuery = dict[str, dict[str, float]]
"""A score or grade for each document of each query."""

_SPACE = re.compile(r"\s")
_COLUMNS = (
    ("query_id", "qid", "query"),
    ("document_id", "doc_id", "docno", "corpus_id", "document"),
    ("score", "relevance", "grade", "label"),
)
_LINES_AT_ONCE = 100_000


def is_run(path: Path) -> bool:
    return format_of(path) in (".trec", ".run")


def trec_id(id_: str) -> str:
    """Spaces separate a run's columns, so those in an id are written as in a URL."""
    return _SPACE.sub(lambda space: quote(space[0]), id_) or "%00"


def write_run(path: Path, ranking: Iterable[tuple[str, int, str, float]], tag: str) -> None:
    safe = cache(trec_id)
    lines = (f"{safe(query)} Q0 {safe(id_)} {rank} {score:.8g} {tag}\n" for query, rank, id_, score in ranking)
    with open_output(path) as stream:
        while content := "".join(islice(lines, _LINES_AT_ONCE)).encode("utf-8", "replace"):
            stream.write(content)


def read_run(path: Path, encoding: str | None = None) -> ByQuery:
    """A TREC run, or a table of hits with a header."""
    return _read(path, encoding, {6: (0, 2, 4)}, "query Q0 document rank score tag")


def read_qrels(path: Path, encoding: str | None = None) -> ByQuery:
    """TREC judgements, with or without their unused second column."""
    return _read(path, encoding, {4: (0, 2, 3), 3: (0, 1, 2)}, "query 0 document relevance")


def _read(path: Path, encoding: str | None, layouts: dict[int, tuple[int, int, int]], expected: str) -> ByQuery:
    values: ByQuery = {}
    named = None
    safe = cache(trec_id)
    for at, (line, cells) in enumerate(_cells(path, encoding)):
        if at == 0 and (named := named_columns(cells, *_COLUMNS)):
            continue
        try:
            query, document, text = (cells[column] for column in named or layouts[len(cells)])
            if math.isnan(value := float(text)):
                raise ValueError(text)
        except (LookupError, ValueError) as error:
            raise InputError(f"{path}:{line}: expected '{expected}'.") from error
        if values.setdefault(safe(query), {}).setdefault(safe(document), value) != value:
            raise InputError(f"{path}:{line}: query {query} has document {document} twice, with different values.")
    return values


def _cells(path: Path, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    if table_format(path) in STRUCTURED:
        yield from read_rows(path, encoding)
        return
    with open_text(path, encoding) as lines:
        head = [line.split() for line in islice(lines, 50) if line.strip()]
    # Ids may hold commas, which must not be taken for separators where spaces already make columns of numbers.
    if sum(len(cells) > 2 and cells[1] in ("0", "Q0", "q0") for cells in head) * 2 <= len(head):
        for number, cells in read_rows(path, encoding):
            yield number, cells if len(cells) > 1 else cells[0].split()
        return
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            if line.strip():
                yield (
                    number,
                    [cell.strip() for cell in line.strip().split("\t")] if line.count("\t") > 2 else line.split(),
                )
