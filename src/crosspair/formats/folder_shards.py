"""Reads a folder on a cluster. Each worker opens its own files, so their text arrives already tokenised."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from crosspair.formats.extraction import extracted
from crosspair.formats.folders import files_below
from crosspair.formats.limits import Limits, current_limits, reading
from crosspair.formats.readers import Layout, read_some
from crosspair.formats.records import ReadOptions
from crosspair.text.corpus import Block, batches
from crosspair.text.document import Document, Skipped
from crosspair.workers import Workers, in_batches

SHARD_BYTES = 4 << 20
_turn = Lock()


class Shard(NamedTuple):
    blocks: list[Block]
    documents: list[list[Document]]  # each block's, without their texts
    skipped: list[Skipped]


def read_shards(folder: Path, options: ReadOptions, workers: Workers, stage: str) -> Iterator[Shard]:
    files, unreadable = files_below(folder.absolute())
    groups = list(in_batches(files, lambda name: files[name].stat().st_size, SHARD_BYTES))
    yield from workers.spread(partial(_read, files, Layout.of(files), options, current_limits()), groups, stage)
    yield Shard([], [], unreadable)


def _read(files: Mapping[str, Path], layout: Layout, options: ReadOptions, limits: Limits, names: list[str]) -> Shard:
    # Several threads of one worker share the process's limits, so they read in turn.
    with _turn, reading(**limits._asdict()):
        items = list(extracted(read_some(files, layout, options, names), Workers(1)))
    read = list(batches(item for item in items if isinstance(item, Document)))
    outlines = [[document._replace(text="") for document in batch] for batch in read]
    return Shard(list(map(Block.build, read)), outlines, [item for item in items if isinstance(item, Skipped)])
