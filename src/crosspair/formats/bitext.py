"""Sentence pairs from a table, a translation tool's export or two line-aligned files, read as a stream."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product, zip_longest
from pathlib import Path

from crosspair.errors import InputError
from crosspair.formats.delimited import Row
from crosspair.formats.files import open_text
from crosspair.formats.headings import language_of
from crosspair.formats.media import XLIFF
from crosspair.formats.sniffing import content_format
from crosspair.formats.table_input import RECORDS, STRUCTURED, TABLES, read_rows
from crosspair.formats.units import choose_languages, language_tag, tag_in
from crosspair.text.language import primary_language

Pair = tuple[str, str]
BitextFiles = Path | tuple[Path, Path]

SAMPLE_ROWS = 200
EXPORTS = (".tmx", ".tbx", *XLIFF)

_NEVER_PLAIN = (*EXPORTS, *STRUCTURED, ".csv")
_DOCUMENTS = (".pdf", ".docx", ".zip", ".warc", ".rtf")
_BARS = "|||"  # between the sides in fast_align's input
_HEADERS = [("source-text", "target-text"), ("source", "target"), ("src", "tgt"), ("src", "trg")]
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]{2,4})?")
_SYNONYMS = 50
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
    kind, languages = bitext_format(files), (source_language, target_language)
    if kind in EXPORTS:
        return _exported(files, kind, languages)
    if kind not in STRUCTURED and _mostly(_head(files, encoding), _BARS):
        return _barred(files, encoding)
    return pairs_in_rows(read_rows(files, encoding), str(files), languages, headed=kind in RECORDS)


def bitext_format(path: Path) -> str:
    kind = content_format(path, (*EXPORTS, *TABLES, ".txt"))
    if kind in _DOCUMENTS:
        raise InputError(f"{path}: holds documents, not pairs of texts. Align them first with 'crosspair align'.")
    return kind


def group_bitexts(paths: Sequence[Path], encoding: str | None = None) -> list[BitextFiles]:
    """Pair up neighbouring files of plain lines. Every other file is a bitext by itself."""
    groups: list[BitextFiles] = []
    waiting = False
    for at, path in enumerate(paths):
        plain = len(paths) > 1 and bitext_format(path) not in _NEVER_PLAIN and _is_plain(path, encoding)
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


def _exported(path: Path, kind: str, languages: tuple[str | None, str | None]) -> Iterator[Pair]:
    from crosspair.formats.tbx import read_tbx
    from crosspair.formats.tmx_input import read_tmx
    from crosspair.formats.xliff import read_xliff

    if kind != ".tbx":
        yield from (read_tmx if kind == ".tmx" else read_xliff)(path, *languages)
        return
    concepts = read_tbx(path)
    source, target = choose_languages(concepts, path, *languages)
    for concept in concepts:  # an entry with synonyms gives every pair of them
        sides = tag_in(concept, source, target), tag_in(concept, target, source)
        yield from product(*(concept.get(tag, [])[:_SYNONYMS] for tag in sides))


def _named_columns(header: Sequence[str], languages: tuple[str | None, str | None]) -> tuple[int, int] | None:
    names = [language_tag(cell).replace(" ", "-") for cell in header]
    tags = [language_tag(language or "?") for language in languages]
    codes = [primary_language(name) if _LANGUAGE_CODE.fullmatch(name) else language_of(name) or name for name in names]
    ways = [(names, tags), (codes, list(map(primary_language, tags))), *((names, known) for known in _HEADERS)]
    for cells, (source, target) in ways:
        if source in cells and target in cells and source != target:
            return cells.index(source), cells.index(target)
    # Any two languages will do, in the order that either of the given ones asks for.
    found = [(at, code) for at, cell in enumerate(header) if (code := language_of(cell))]
    if len(found) != 2 or found[0][1] == found[1][1]:
        return None
    (first, one), (second, other) = found
    swapped = primary_language(tags[0]) == other or primary_language(tags[1]) == one
    return (second, first) if swapped else (first, second)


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
