"""Connects to a Dask scheduler, and checks that its workers can do the job."""

import logging
import platform
import shutil
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import dask
from distributed import Client
from distributed.comm.core import CommClosedError

from crosspair.cluster.tasks import forget
from crosspair.errors import CrosspairError
from crosspair.spill import writing_temporary

logger = logging.getLogger(__name__)

_LARGE_GRAPH_WARNING = "distributed.admin.large-graph-warning-threshold"
_CONNECT_SECONDS, _WORKER_SECONDS = 5, 8


@contextmanager
def connected(scheduler: str) -> Iterator[tuple[Any, Path]]:
    """The client, and a new folder that every worker sees."""
    with ExitStack() as stack:
        # These log a traceback for a failure that is raised here too.
        for chatter in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(chatter.setLevel, chatter.level)
            chatter.setLevel(logging.CRITICAL)
        try:
            with warnings.catch_warnings(action="ignore"):  # versions are checked below
                client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
            stack.callback(client.close)
        except (OSError, ValueError, RuntimeError) as error:
            raise CrosspairError(f"No Dask scheduler answers at {scheduler} ({error}).") from error
        with writing_temporary():
            folder = Path(mkdtemp(prefix="crosspair-"))
        stack.callback(_remove, folder)
        _check_workers(client, scheduler, folder)
        # A stage's function is large, but travels only once.
        stack.enter_context(dask.config.set({_LARGE_GRAPH_WARNING: "10GB"}))
        try:
            yield client, folder
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError | CommClosedError):
                raise
            raise CrosspairError("The connection to the scheduler was lost. Restart it, and run again.") from error
        finally:
            with suppress(Exception):  # the scheduler may be gone
                client.run(forget, on_error="ignore")


def _remove(folder: Path) -> None:
    """Under another name, so that a task that is still running cannot add to it."""
    with suppress(OSError):
        shutil.rmtree(folder.rename(folder.with_suffix(".ended")), ignore_errors=True)


def _check_workers(client: Any, scheduler: str, folder: Path) -> None:
    def facts() -> tuple[dict[str, str], bool]:
        """Nested, so that it travels whole and runs on a worker that lacks crosspair."""
        from importlib.metadata import version
        from importlib.util import find_spec

        # Importing the libraries would take a cold worker many seconds.
        versions = {"crosspair": __import__("crosspair").__version__ if find_spec("crosspair") else "none"}
        versions |= {name: version(name) if find_spec(name) else "none" for name in libraries}
        return versions | {"Python": platform.python_version().rpartition(".")[0]}, folder.is_dir()

    libraries = "numpy", "scipy", "numba", "distributed"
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
