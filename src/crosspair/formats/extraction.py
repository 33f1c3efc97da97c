"""Extracts text in separate processes: on every core, and where a crash or a stall costs only one document."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import IO, NamedTuple, cast

from crosspair.errors import CrosspairError, InputError
from crosspair.formats.extractors.messages import receive, send
from crosspair.formats.limits import current_limits, current_reading
from crosspair.text.document import Document, Skipped
from crosspair.workers import Workers, in_batches

_BATCH_BYTES = 256 << 10
_BATCH_ITEMS = 256


class Pending(NamedTuple):
    """A document whose text is still to be extracted."""

    document: Document
    kind: str  # a module of `extractors`
    data: bytes
    encoding: str | None = None


Item = Document | Skipped | Pending


def extracted(items: Iterable[Item], workers: Workers) -> Iterator[Document | Skipped]:
    """The items in their order, each with its text. Until one needs extracting, this costs nothing."""
    items = iter(items)
    for item in items:
        if isinstance(item, Pending):
            with closing(_Processes()) as processes:
                yield from chain.from_iterable(workers.stream(processes.extract, _batches(chain([item], items))))
        else:
            yield item


def extract_one(kind: str, data: bytes, place: str) -> str:
    with closing(_Processes()) as processes:
        (result,) = processes.extract([Pending(Document("", "", place=place), kind, data)])
    if isinstance(result, Skipped):
        raise InputError(f"{place}: {result.reason}.")
    return result.text


def start_module(module: str, *arguments: str, stdin: int | IO[bytes] = subprocess.PIPE) -> "subprocess.Popen[bytes]":
    """Run one of this package's modules. `multiprocessing` would run the caller's script again, or fork its threads."""
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "MALLOC_ARENA_MAX": "1"},
        )
    except OSError as error:
        raise CrosspairError(f"Cannot start a process to extract text: {error.strerror}.") from error


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    def size(item: Item) -> int:
        return max(len(item.data if isinstance(item, Pending) else item[1]), _BATCH_BYTES // _BATCH_ITEMS)

    return in_batches(items, size, _BATCH_BYTES)


class _Process:
    def __init__(self) -> None:
        self._process = start_module("crosspair.formats.extractors")
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.alive = True

    def extract(self, batch: Sequence[Pending]) -> Iterator[Document | Skipped]:
        """The results, up to and including the document that ends the process."""
        limits = current_limits()
        with suppress(OSError, ValueError):  # shows below, as a missing answer
            send(self._requests, (tuple(limits), len(batch)))
            for pending in batch:
                send(self._requests, (pending.kind, pending.encoding), pending.data)
            self._requests.flush()
        started = time.monotonic()
        for document, *_ in batch:
            answer = receive(self._answers)
            if answer is None:
                self.close()
                slow = f"takes over {limits.max_seconds:g} seconds to read. If it is just long, raise --max-seconds"
                crashed = "damaged, or too complex: its reader crashed or ran out of memory"
                # The process starts its clock a little before this thread does.
                yield Skipped(document.place, slow if time.monotonic() - started > limits.max_seconds / 2 else crashed)
                return
            reason, text = answer
            yield Skipped(document.place, reason) if reason else document._replace(text=text.decode())
            started = time.monotonic()

    def close(self) -> None:
        self.alive = False
        self._process.kill()
        self._process.wait()
        for pipe in self._requests, self._answers:
            with suppress(OSError):
                pipe.close()


class _Processes:
    """As many processes as there are threads that ask at once, started on demand."""

    def __init__(self) -> None:
        self._idle: list[_Process] = []
        self._started: set[_Process] = set()
        self._closed, self._reading = False, current_reading()
        self._reading.stoppers.add(self.close)

    def extract(self, batch: Sequence[Item]) -> list[Document | Skipped]:
        pending = [item for item in batch if isinstance(item, Pending)]
        results: list[Document | Skipped] = []
        while len(results) < len(pending):
            process = self._take()
            results.extend(process.extract(pending[len(results) :]))
            if process.alive:
                self._idle.append(process)
        done = iter(results)
        return [next(done) if isinstance(item, Pending) else item for item in batch]

    def close(self) -> None:
        self._closed = True
        self._reading.stoppers.discard(self.close)
        for process in list(self._started):
            process.close()

    def _take(self) -> _Process:
        with suppress(IndexError):
            return self._idle.pop()
        self._started.add(process := _Process())
        if self._closed or self._reading.ended:
            process.close()
            raise CrosspairError("Reading was stopped.")
        return process
