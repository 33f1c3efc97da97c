"""Copies a text file, with its text changed and all else as it was."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import format_of, open_text
from crosspair.formats.output import check_writable, open_output
from crosspair.formats.readers.jsonl import EXTENSIONS


def rewrite_text(
    path: Path, output: Path | None, change: Callable[[str], str], text_field: str = "text", encoding: str | None = None
) -> None:
    """Apply `change` to each line, or in JSONL to one field. The copy is UTF-8."""
    check_writable(output, [path])
    with open_output(output) as stream:
        lines = _lines(path, encoding)
        changed = _records(lines, change, text_field, path) if format_of(path) in EXTENSIONS else map(change, lines)
        for line in changed:
            stream.write(line.encode("utf-8", "backslashreplace"))


def _lines(path: Path, encoding: str | None) -> Iterator[str]:
    with open_text(path, encoding) as lines:
        lines.reconfigure(newline="")  # type: ignore[attr-defined]
        yield from lines


def _records(lines: Iterable[str], change: Callable[[str], str], field: str, path: Path) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
            key = next(key for key in record if key.casefold() == field.casefold())
            record[key] = change(record[key])
        except (ValueError, TypeError, AttributeError, StopIteration) as error:
            raise InputError(
                f"{path}:{number}: not a JSON object with text in {field!r}. Choose the field with --text-field."
            ) from error
        yield json.dumps(record, ensure_ascii=False) + "\n"
