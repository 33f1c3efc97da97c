"""The one way that kernels are compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

logger = logging.getLogger(__name__)


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code for later runs.

    Numba notices edits to a kernel's own file only, so a kernel calls no kernel of another file.
    """
    try:
        return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # neither the install nor the user's cache folder is writable
        return cast(Function, njit(nogil=True, error_model="numpy")(function))


class _CompilationNotice(event.Listener):
    given = False

    def on_start(self, started: event.Event) -> None:
        if not self.given and started.data["dispatcher"].py_func.__module__.startswith("crosspair."):
            self.given = True
            logger.info("Compiling for this machine. It takes some seconds, and later runs skip it.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
