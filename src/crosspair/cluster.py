"""Runs the same block functions as the threads do, on a Dask cluster.

Large arrays do not pass through the scheduler. Each is written once to a folder that every worker sees, and workers
map it, so they read only the parts that their blocks need.
"""

import io
import logging
import mmap
import pickle
import platform
import secrets
import time
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from crosspair.errors import CrosspairError, import_extra
from crosspair.spill import writing_temporary
from crosspair.workers import Array, Item, Progress, Result, Workers

logger = logging.getLogger(__name__)

SHARED_BYTES = 1 << 20
_LARGE_GRAPH_WARNING = "distributed.admin.large-graph-warning-threshold"
_CONNECT_SECONDS, _WORKER_SECONDS, _DESERTED_SECONDS = 5, 8, 120


class SharedArrays:
    """Each array's file lasts as long as the array, which must not change once it has been sent."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files: dict[int, Path] = {}
        self._lock = Lock()

    def file_of(self, array: NDArray[Any]) -> Path:
        with self._lock:
            return self._files.get(id(array)) or self._adopt(array, self._written(array))

    def keep(self, array: NDArray[Any]) -> NDArray[Any]:
        """The same values, mapped from a file in place of memory."""
        file = self._written(array)
        self._adopt(mapped := _mapped(file, array.dtype, array.shape), file)
        return mapped

    def _written(self, array: NDArray[Any]) -> Path:
        file = self.folder / secrets.token_hex(8)
        with writing_temporary():
            array.tofile(file)
        return file

    def _adopt(self, array: NDArray[Any], file: Path) -> Path:
        self._files[id(array)] = file
        weakref.finalize(array, self._forget, id(array))
        return file

    def _forget(self, key: int) -> None:
        self._files.pop(key).unlink(missing_ok=True)


class Cluster(Workers):
    """Only `spread` goes to the cluster. Work that shares memory with its caller stays on this machine's threads."""

    def __init__(self, client: Any, shared: SharedArrays, threads: int | None, progress: Progress | None) -> None:
        super().__init__(threads, progress)
        self._client, self._shared = client, shared
        self.remote = True

    def spread(self, function: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> Iterator[Result]:
        return self._reported(self._on_cluster(function, items), items, stage)

    def keep(self, array: Array) -> Array:
        return cast(Array, self._shared.keep(array)) if array.nbytes >= SHARED_BYTES else array

    def _on_cluster(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        sent: list[NDArray[Any]] = []  # keeps their files until the stage ends
        # As a task, not as scattered data, the function outlives the worker that first holds it.
        packed = self._client.submit(bytes, self._pack(function, sent), pure=False)
        ahead = 3 * max(sum(self._client.nthreads().values()), 1)
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(self._client.submit(_call, packed, self._pack(item, sent), pure=False))
                if len(pending) > ahead:
                    yield self._result(pending.popleft())
            while pending:
                yield self._result(pending.popleft())
        finally:
            if pending and self._client.status == "running":
                self._client.cancel(list(pending))

    def _pack(self, value: object, sent: list[NDArray[Any]]) -> bytes:
        from cloudpickle import Pickler

        shared = self._shared

        class Packer(Pickler):  # type: ignore[misc]
            def reducer_override(self, part: object) -> object:
                if isinstance(part, np.ndarray) and part.nbytes >= SHARED_BYTES and not part.dtype.hasobject:
                    sent.append(part)
                    return _mapped, (shared.file_of(part), part.dtype, part.shape)
                return (Workers, (1,)) if isinstance(part, Workers) else super().reducer_override(part)

        stream = io.BytesIO()
        Packer(stream).dump(value)
        return stream.getvalue()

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
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="crosspair-")))
        _check_workers(client, scheduler, folder)
        # A stage's function is large, but travels only once.
        stack.enter_context(import_extra("dask", "cluster").config.set({_LARGE_GRAPH_WARNING: "10GB"}))
        yield Cluster(client, SharedArrays(folder), threads, progress)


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


def _mapped(file: Path, dtype: np.dtype[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    with file.open("rb") as stream:
        return np.frombuffer(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_COPY), dtype).reshape(shape)


def _call(function: bytes, item: bytes) -> object:
    # Both come from the client through Dask, which sends all its tasks as pickles. None is read from a file.
    return _unpacked(function)(pickle.loads(item))


@lru_cache(2)
def _unpacked(function: bytes) -> Callable[[object], object]:
    return pickle.loads(function)
