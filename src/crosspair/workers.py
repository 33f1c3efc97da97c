"""Runs plain functions over blocks of work, and reports progress."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from crosspair.blas import one_blas_thread
from crosspair.errors import check_count

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the steps done, and the steps in all where that is known."""


class Workers:
    """A thread budget. Results come in input order, so the thread count never changes an answer."""

    def __init__(self, threads: int | None = None, progress: Progress | None = None) -> None:
        check_count("--threads", threads)
        self.threads = threads or _usable_cores()
        self.progress = progress
        self.shared: Path | None = None  # on a cluster, a folder that every worker sees

    def stream(self, function: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> Iterator[Result]:
        """Apply `function` to each item, reading only a few items ahead. A named stage shows as progress."""
        alone = self.threads == 1 or (isinstance(items, Sized) and len(items) == 1)
        return self._reported(map(function, items) if alone else self._threaded(function, items), items, stage)

    def spread(self, function: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> Iterator[Result]:
        """As `stream`, for a function that changes nothing and so may run on a cluster."""
        return self.stream(function, items, stage)

    def map(self, function: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> list[Result]:
        return list(self.stream(function, items, stage))

    def report(self, stage: str, done: int, total: int | None) -> None:
        if stage and self.progress:
            self.progress(stage, done, total)

    def _reported(self, results: Iterator[Result], items: object, stage: str) -> Iterator[Result]:
        total, done = len(items) if isinstance(items, Sized) else None, 0
        self.report(stage, done, total)
        with one_blas_thread():
            for done, result in enumerate(results, 1):
                self.report(stage, done, total)
                yield result
        self.report(stage, done, done)

    def _threaded(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        pool = ThreadPoolExecutor(self.threads)
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def slices(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into pieces of `size`. There is always a piece, so results can be concatenated."""
    return [slice(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def in_batches(items: Iterable[Item], size_of: Callable[[Item], int], enough: int) -> Iterator[list[Item]]:
    """Group a stream into lists, each ending once its items' sizes add up to `enough`."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= enough:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
