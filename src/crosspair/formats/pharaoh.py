"""Word links in Pharaoh format: a line per sentence pair, such as `0-0 1-2`."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from crosspair.arrays import Ragged
from crosspair.formats.output import open_output


def write_links(path: Path, blocks: Iterable[tuple[Ragged, Ragged]]) -> None:
    """Each block holds the source positions and the target positions of its links, in a row per pair."""
    with open_output(path) as stream:
        for sources, targets in blocks:
            links = list(map("{}-{}".format, sources.values.tolist(), targets.values.tolist()))
            lines = (" ".join(links[start:stop]) + "\n" for start, stop in pairwise(sources.bounds.tolist()))
            stream.write("".join(lines).encode())
