"""Runs the same block functions as the threads do, on a Dask cluster."""

import logging
import platform
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crosspair.errors import CrosspairError, import_extra
from crosspair.parcels import Sender, unpacked
from crosspair.spill import writing_temporary
from crosspair.workers import Item, Progress, Result, Workers

logger = logging.getLogger(__name__)

_LARGE_GRAPH_WARNING = "distributed.admin.large-graph-warning-threshold"
_CONNECT_SECONDS, _WORKER_SECONDS, _DESERTED_SECONDS = 5, 8, 120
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
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        last_seen = time.monotonic()
        while True:
            try:
                return future.result(timeout=_CONNECT_SECONDS)
            except TimeoutError as error:
                if self._client.status == "running" and self._client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _DESERTED_SECONDS:
                    raise CrosspairError("The cluster has lost all its workers. Start some, and run again.") from error
            except KilledWorker as error:
                raise CrosspairError("Workers keep dying on one block. Give them more memory.") from error
            except CancelledError as error:
                raise CrosspairError("The connection to the scheduler was lost. Restart it, and run again.") from error


@contextmanager
def open_workers(threads: int | None, progress: Progress | None, scheduler: str | None) -> Iterator[Workers]:
    """This machine's threads, and the cluster at `scheduler` if one is named."""
    if scheduler is None:
        yield Workers(threads, progress)
        return
    distributed = import_extra("distributed", "cluster")
    with ExitStack() as stack:
        try:
            with warnings.catch_warnings(action="ignore"):  # versions are checked below
                client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            stack.callback(client.close)
        except (OSError, ValueError, RuntimeError) as error:
            raise CrosspairError(f"No Dask scheduler answers at {scheduler} ({error}).") from error
        with writing_temporary():
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="crosspair-", ignore_cleanup_errors=True)))
        _check_workers(client, scheduler, folder)
        # A stage's function is large, but travels only once.
        stack.enter_context(import_extra("dask", "cluster").config.set({_LARGE_GRAPH_WARNING: "10GB"}))
        yield Cluster(client, folder, threads, progress)
        with suppress(OSError):
            client.run(_forget, on_error="ignore")


def _check_workers(client: Any, scheduler: str, folder: Path) -> None:
    def facts() -> tuple[dict[str, str], bool]:
        """Nested, so that it travels whole and runs on a worker that lacks crosspair."""
        from importlib.util import find_spec

        versions = {name: __import__(name).__version__ if find_spec(name) else "none" for name in libraries}
        return versions | {"Python": platform.python_version().rpartition(".")[0]}, folder.is_dir()

    libraries = "crosspair", "numpy", "scipy", "numba", "distributed"
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise CrosspairError(f"The scheduler at {scheduler} has no workers. Start some with 'dask worker'.") from error
    try:
        answers = client.run(facts)
    except Exception as error:
        raise CrosspairError(f"The workers cannot run this Python's code ({error}). Install the same there.") from error
    ours, _ = facts()
    for address, (theirs, sees_folder) in answers.items():
        if name := next((name for name in ours if theirs[name] != ours[name]), None):
            raise CrosspairError(
                f"The worker at {address} has {name} {theirs[name]}, not {ours[name]}. Install the same version there."
            )
        if not sees_folder:
            raise CrosspairError(
                f"The worker at {address} cannot see {folder.parent}. Point TMPDIR at a folder that all machines share."
            )
    logger.info("Running on %s workers.", len(answers))


def _call(work: bytes, items: bytes) -> bytes:
    function, answer = _stage(work)
    return answer([function(item) for item in unpacked(items)])


def _forget() -> None:
    """A deleted file keeps its room on the disk for as long as a worker maps it."""
    _stage.cache_clear()


@lru_cache(2)
def _stage(work: bytes) -> tuple[Callable[[object], object], Callable[[object], bytes]]:
    return unpacked(work)
