"""Holds the linear algebra library to one thread while a job runs.

Its own threads would make sums depend on the number of cores, and on a busy machine they spin waiting for each other.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import RLock
from typing import Any

_lock = RLock()  # the collector may close an abandoned stream at any moment
_limit = ExitStack()
_holders: list[None] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so the last thread to leave gives the caller's own back."""
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders.append(None)
    try:
        yield
    finally:
        with _lock:
            _holders.pop()
            if not _holders:
                _limit.close()


@cache
def _libraries() -> Any:
    """Finding them takes milliseconds, and finds only those that are loaded."""
    import numpy as np  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
