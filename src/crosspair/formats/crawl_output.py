"""Document pairs as crawl pipelines read them: docalign's columns, and WMT16's pairs of addresses."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from crosspair.errors import OutputError
from crosspair.formats.files import format_of
from crosspair.formats.line_output import open_text_output
from crosspair.formats.records import LINE
from crosspair.formats.table_output import one_line

if TYPE_CHECKING:
    from crosspair.text.corpus import Corpus

DOCALIGN, WMT16 = ".docalign", ".wmt16"

Scored = Sequence[tuple[int, int, float]]
"""Indexes of a source and a target, with their score, best first."""


def is_crawl_output(path: Path | None) -> bool:
    return path is not None and format_of(path) in (DOCALIGN, WMT16)


def write_crawl_pairs(path: Path, source: "Corpus", target: "Corpus", pairs: Scored) -> None:
    """Write the format that the extension names."""
    from crosspair.formats.addresses import addresses_of

    if format_of(path) == DOCALIGN:
        sources, targets = _lines(source, path), _lines(target, path)
        lines = ["mt_doc_aligner_score\tidx_translated\tidx_trg\n"]
        lines += [f"{score:.5f}\t{sources[one]}\t{targets[other]}\n" for one, other, score in pairs]
    else:
        urls = [list(map(one_line, addresses_of(corpus))) for corpus in (source, target)]
        lines = [f"{urls[0][one]}\t{urls[1][other]}\n" for one, other, _ in pairs]
    with open_text_output(path) as stream:
        stream.writelines(lines)


def _lines(corpus: "Corpus", path: Path) -> list[object]:
    lines = corpus.field(LINE)
    if None in lines:
        raise OutputError(f"Cannot write {path}: it needs line numbers. Align with line_numbers=True.")
    if len(set(lines)) < len(lines):
        raise OutputError(f"Cannot write {path}: its line numbers need each side in one file. Write .tsv instead.")
    return lines
