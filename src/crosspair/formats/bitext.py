"""Sentence pairs from a table, a TMX file or two line-aligned files, read as a stream."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.files import format_of, open_text
from crosspair.formats.table_input import read_rows

Pair = tuple[str, str]
BitextFiles = Path | tuple[Path, Path]
Row = tuple[int, list[str]]

SAMPLE_ROWS = 200

_BARS = "|||"  # between the sides in fast_align's input
_HEADERS = [("source_text", "target_text"), ("source", "target"), ("src", "tgt"), ("src", "trg")]
_ADDRESS = re.compile(r"\w+://\S+")


def read_bitext(
    files: BitextFiles,
    encoding: str | None = None,
    source_language: str | None = None,
    target_language: str | None = None,
) -> Iterator[Pair]:
    """One pair per line or translation unit. Empty sides stay, and a header is an empty pair, so that numbers hold."""
    if isinstance(files, tuple):
        return _line_aligned(*files, encoding)
    if format_of(files) == ".tmx":
        from crosspair.formats.tmx_input import read_tmx

        return read_tmx(files, source_language, target_language)
    if _mostly(_head(files, encoding), _BARS):
        return _barred(files, encoding)
    return pairs_in_rows(read_rows(files, encoding), str(files), (source_language, target_language))


def group_bitexts(paths: Sequence[Path], encoding: str | None = None) -> list[BitextFiles]:
    """Pair up neighbouring files of plain lines. Every other file is a bitext by itself."""
    groups: list[BitextFiles] = []
    waiting = False
    for at, path in enumerate(paths):
        plain = len(paths) > 1 and format_of(path) not in {".tmx", ".csv"} and _is_plain(path, encoding)
        if plain and waiting:
            groups[-1] = paths[at - 1], path
        else:
            groups.append(path)
        waiting = plain and not waiting
    return groups


def pairs_in_rows(
    rows: Iterable[Row], name: str, languages: tuple[str | None, str | None], headed: bool = False
) -> Iterator[Pair]:
    """The two columns that a header names, or else the two that hold text."""
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    named = _named_columns(sample[0][1], languages)
    source, target = named or _text_columns([cells for _, cells in sample], name)
    done = 0
    for number, cells in chain(sample[headed or bool(named) :], rows):
        yield from [("", "")] * (number - done - 1)
        padded = cells + [""] * (max(source, target) + 1 - len(cells))
        yield padded[source], padded[target]
        done = number


def _named_columns(header: Sequence[str], languages: tuple[str | None, str | None]) -> tuple[int, int] | None:
    names = [cell.lower() for cell in header]
    for source, target in [tuple((language or "?").lower() for language in languages), *_HEADERS]:
        if source in names and target in names and source != target:
            return names.index(source), names.index(target)
    return None


def _text_columns(rows: Sequence[Sequence[str]], name: str) -> tuple[int, int]:
    """The two columns of text among ids, scores and addresses."""
    columns = list(zip_longest(*rows, fillvalue=""))
    if len(columns) < 2 or sum(len(row) > 1 for row in rows) * 2 < len(rows):
        raise InputError(
            f"{name}: has one column, but a bitext or dictionary has two. "
            "For two line-aligned files, give both to 'crosspair lexicon'."
        )
    letters = [
        sum(sum(map(str.isalpha, cell)) for cell in set(column) if not _ADDRESS.fullmatch(cell)) for column in columns
    ]
    first, second, *others = sorted(range(len(columns)), key=lambda column: -letters[column])
    if others and letters[others[0]] * 2 > letters[second]:
        raise InputError(
            f"{name}: more than two columns hold text. Head the two to read with 'source' and 'target', "
            "or with the codes given as --src-lang and --tgt-lang."
        )
    return min(first, second), max(first, second)


def _head(path: Path, encoding: str | None) -> list[str]:
    with open_text(path, encoding) as lines:
        return list(islice(filter(str.strip, lines), SAMPLE_ROWS))


def _mostly(lines: list[str], separator: str) -> bool:
    return sum(separator in line for line in lines) * 2 > len(lines)


def _is_plain(path: Path, encoding: str | None) -> bool:
    head = _head(path, encoding)
    return not _mostly(head, "\t") and not _mostly(head, _BARS)


def _barred(path: Path, encoding: str | None) -> Iterator[Pair]:
    with open_text(path, encoding) as lines:
        for line in lines:
            source, target, *_ = *line.split(_BARS), ""
            yield source.strip(), target.strip()


def _lines(path: Path, encoding: str | None) -> Iterator[str]:
    with open_text(path, encoding) as lines:
        yield from map(str.strip, lines)


def _line_aligned(source: Path, target: Path, encoding: str | None) -> Iterator[Pair]:
    pairs = zip_longest(_lines(source, encoding), _lines(target, encoding))
    for number, pair in enumerate(pairs):
        if None not in pair:
            yield pair
            continue
        extra = [any(rest) for rest in chain([pair], pairs)]
        if any(extra):  # blank lines at the end shift nothing
            counts = [number + len(extra) * (side is not None) for side in pair]
            raise InputError(
                f"{source} has {counts[0]:,} lines but {target} has {counts[1]:,}, so they are not line-aligned. "
                "Align them first with 'crosspair sentences'."
            )
