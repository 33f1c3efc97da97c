"""Progress bars and messages, all on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from crosspair.workers import Progress

logger = logging.getLogger("crosspair")


def printable(message: str) -> str:
    """One line that cannot steer the terminal, whatever file names or ids it quotes."""
    return "".join(c if c.isprintable() or c == "\u200c" else repr(c)[1:-1] for c in message)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Rich replaces `sys.stderr` while bars are showing, so it is looked up each time.
        print(printable(record.getMessage()), file=sys.stderr)


@contextmanager
def reporting(quiet: bool) -> Iterator[Progress | None]:
    """Show the library's messages, and give a progress callback where standard error is a terminal."""
    handler = _Messages()
    logger.addHandler(handler)
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        if quiet or not sys.stderr.isatty():
            yield None
        else:
            with _bars() as progress:
                yield progress
    finally:
        logger.removeHandler(handler)


@contextmanager
def _bars() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    bars = progress.Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    tasks: dict[str, progress.TaskID] = {}

    def show(stage: str, done: int, total: int | None) -> None:
        # Bars show only while a stage runs, so they never cover a table on standard output.
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=total)
            bars.start()
        bars.update(tasks[stage], completed=done, total=total)
        if done == total:
            bars.remove_task(tasks.pop(stage))
            if not tasks:
                bars.stop()

    try:
        yield show
    finally:
        if tasks:
            bars.stop()
