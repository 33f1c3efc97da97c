"""Dictionaries in the formats of other tools, and crosspair's own saved lexicon."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats.bitext import (
    EXPORTS,
    SAMPLE_ROWS,
    Pair,
    bitext_format,
    pairs_in_rows,
    read_bitext,
)
from crosspair.formats.delimited import NUMBER, Row
from crosspair.formats.headings import heading_of
from crosspair.formats.table_input import RECORDS, read_rows
from crosspair.formats.units import MissingLanguageError

LEXICON_HEADER = ("source", "target", "p_target_given_source", "p_source_given_target")
"""The signature of version 1. A later version changes it, and keeps a name that starts with `p_`."""

_TITLE_ROWS = 3
_NULL_WORDS = {"NULL", "<eps>"}
_LANGUAGE_CODE = re.compile(r"[a-z]{2}([-_][a-z]{2,4})?", re.IGNORECASE)


class WeightedEntries(NamedTuple):
    sources: list[str]
    targets: list[str]
    weights: list[list[float]]  # one column of unknown direction, or a column for each direction


def read_dictionary(
    path: Path, encoding: str | None = None, languages: tuple[str | None, str | None] = (None, None)
) -> WeightedEntries | Iterator[Pair]:
    """The entries of a file that has probabilities. Any other file gives pairs of words, phrases or sentences.

    The `languages` of the text choose among those of a file that has more than two.
    """
    extension = bitext_format(path)
    if extension in EXPORTS:
        return _exported(path, languages)
    rows = read_rows(path, encoding)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{path}: is empty.")

    def mostly(test: Callable[[list[str]], object]) -> bool:
        return sum(bool(test(cells)) for _, cells in sample) * 2 >= len(sample)

    if mostly(lambda cells: len(cells) == 1 and " @ " in cells[0]):  # hunalign, which puts the target first
        return ((cells[0].partition(" @ ")[2], cells[0].partition(" @ ")[0]) for _, cells in chain(sample, rows))
    if mostly(lambda cells: len(cells) == 1 and _is_spaced_entry(cells[0].split())):
        sample = list(_split_at_spaces(sample))
        rows = _split_at_spaces(rows)
    for at, (_, cells) in enumerate(sample[:_TITLE_ROWS]):
        names = list(map(heading_of, cells))
        if any(name.startswith("p_") for name in names) and not any(map(NUMBER.fullmatch, names)) and len(names) > 2:
            return _saved_lexicon(names, chain(sample[at + 1 :], rows), path)
    if mostly(_is_weighted_entry):
        return _weighted(chain(sample[not _is_weighted_entry(sample[0][1]) :], rows), 1, path)
    if mostly(lambda cells: any("|||" in cell for cell in cells) or "" in cells[1:-1]):
        return read_bitext(path, encoding, *languages)
    heads_languages = extension == ".dic" and all(map(_LANGUAGE_CODE.fullmatch, sample[0][1]))  # Bitextor
    return pairs_in_rows(chain(sample[heads_languages:], rows), str(path), languages, headed=extension in RECORDS)


def _saved_lexicon(header: list[str], rows: Iterable[Row], path: Path) -> WeightedEntries:
    if sorted(filter(None, header)) != sorted(LEXICON_HEADER):
        raise InputError(
            f"{path}: has the columns {', '.join(header)}, not those of a version 1 lexicon "
            f"({', '.join(LEXICON_HEADER)}). If a later crosspair wrote it, upgrade."
        )
    order = [header.index(name) for name in LEXICON_HEADER]
    return _weighted(((number, [cells[at] for at in order if at < len(cells)]) for number, cells in rows), 2, path)


def _exported(path: Path, languages: tuple[str | None, str | None]) -> Iterator[Pair]:
    """A text's language may be detected wrongly, so a file that lacks it is judged later, by its words."""
    pairs = read_bitext(path, None, *languages)
    try:
        return chain(list(islice(pairs, 1)), pairs)
    except MissingLanguageError:
        return read_bitext(path)


def _split_at_spaces(rows: Iterable[Row]) -> Iterator[Row]:
    return ((number, " ".join(cells).split()) for number, cells in rows)


def _is_spaced_entry(words: list[str]) -> bool:
    return len(words) == 2 or (len(words) > 2 and all(map(NUMBER.fullmatch, words[2:])))


def _is_weighted_entry(cells: list[str]) -> bool:
    return len(cells) > 2 and " " not in cells[0] + cells[1] and bool(NUMBER.fullmatch(cells[2]))


def _weighted(rows: Iterable[Row], columns: int, path: Path) -> WeightedEntries:
    entries = WeightedEntries([], [], [[] for _ in range(columns)])
    for number, cells in rows:
        try:
            values = [float(cells[2 + column].replace(",", ".")) for column in range(columns)]
        except (IndexError, ValueError):
            values = [math.nan]
        if not all(value < math.inf for value in values) or (columns == 2 and not 0 <= min(values) <= max(values) <= 1):
            wanted = "a weight" if columns == 1 else "two probabilities"
            raise InputError(f"{path}:{number}: expected two words and {wanted}, found {' '.join(cells)[:80]!r}.")
        if cells[0] not in _NULL_WORDS and cells[1] not in _NULL_WORDS:
            entries.sources.append(cells[0])
            entries.targets.append(cells[1])
            for column, value in zip(entries.weights, values, strict=True):
                column.append(value)
    return entries
