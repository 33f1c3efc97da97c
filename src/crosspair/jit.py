"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

logger = logging.getLogger(__name__)


class _Cache(FunctionCache):
    """Numba's own cache first loads everything that compiling needs, which is half the time of a small job."""

    def load_overload(self, sig: object, target_context: object) -> object:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        return None


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code for later runs.

    Numba notices edits to a kernel's own file only, so a kernel calls no kernel of another file.
    """
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # neither the install nor the user's cache folder is writable
        compiled._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(Function, compiled)


class _CompilationNotice(event.Listener):
    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("crosspair."):
            self.given = True
            logger.info("Compiling for this machine. It takes some seconds, and later runs skip it.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
