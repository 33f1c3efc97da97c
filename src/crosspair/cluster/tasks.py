"""Runs the same block functions as the threads do, as Dask tasks."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from distributed import KilledWorker

from crosspair.blas import one_blas_thread
from crosspair.cluster.parcels import Sender, unpacked
from crosspair.errors import CrosspairError
from crosspair.workers import Item, Progress, Result, Workers

_CHECK_SECONDS, _DESERTED_SECONDS = 5, 120
_TASKS_PER_THREAD, _MOST_ITEMS = 32, 16  # a task costs milliseconds to schedule, so many small items share one


class Cluster(Workers):
    """Only `spread` goes to the cluster. Work that shares memory with its caller stays on this machine's threads."""

    def __init__(self, client: Any, shared: Path, threads: int | None, progress: Progress | None) -> None:
        super().__init__(threads, progress)
        self._client, self._sender, self.shared = client, Sender(shared), shared

    def spread(self, function: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> Iterator[Result]:
        return self._reported(self._on_cluster(function, items), items, stage)

    def _on_cluster(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        parcel, _held = self._sender.task((function, self._sender.answering()))
        # As a task, not as scattered data, the function outlives the worker that first holds it.
        work = self._client.submit(bytes, parcel, pure=False)
        threads = max(sum(self._client.nthreads().values()), 1)
        size = min(len(items) // (threads * _TASKS_PER_THREAD) + 1, _MOST_ITEMS) if isinstance(items, Sized) else 1
        pending: deque[tuple[Any, object]] = deque()
        remaining = iter(items)
        try:
            while True:
                while len(pending) < 3 * threads and (batch := list(islice(remaining, size))):
                    parcel, held = self._sender.task(batch)
                    pending.append((self._client.submit(_call, work, parcel, pure=False), held))
                if not pending:
                    return
                results = unpacked(self._result(pending[0][0]))
                pending.popleft()
                yield from results
        finally:
            if pending and self._client.status == "running":
                self._client.cancel([future for future, _ in pending])

    def _result(self, future: Any) -> Any:
        last_seen = time.monotonic()
        while True:
            try:
                return future.result(timeout=_CHECK_SECONDS)
            except TimeoutError as error:
                if self._client.status == "running" and self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _DESERTED_SECONDS:
                    raise CrosspairError("The cluster has lost all its workers. Start some, and run again.") from error
            except KilledWorker as error:
                raise CrosspairError("Workers keep dying on one block. Give them more memory.") from error


@one_blas_thread()
def _call(work: bytes, items: bytes) -> bytes:
    function, answer = _stage(work)
    return answer([function(item) for item in unpacked(items)])


def forget() -> None:
    """A deleted file keeps its room on the disk for as long as a worker maps it."""
    _stage.cache_clear()


@lru_cache(2)
def _stage(work: bytes) -> tuple[Callable[[object], object], Callable[[object], bytes]]:
    return unpacked(work)
