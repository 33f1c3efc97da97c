"""Two text files in which line n of one translates line n of the other, as MT toolkits read them."""

from collections.abc import Iterable
from pathlib import Path

from crosspair.formats.line_output import open_text_output
from crosspair.formats.table_output import one_line


def aligned_text_paths(path: Path) -> list[Path]:
    """`corpus.source.txt` and `corpus.target.txt`, for `corpus.txt`."""
    dot = path.name.lower().rindex(".txt")
    return [path.with_name(f"{path.name[:dot]}.{side}{path.name[dot:]}") for side in ("source", "target")]


def write_aligned_text(path: Path, pairs: Iterable[tuple[str, str]]) -> None:
    source_path, target_path = aligned_text_paths(path)
    with open_text_output(source_path) as sources, open_text_output(target_path) as targets:
        for source, target in pairs:
            sources.write(one_line(source) + "\n")
            targets.write(one_line(target) + "\n")
