"""The `crosspair` command."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

import crosspair
from crosspair.cli import align, builder, docs, evaluate, lexicon, reuse, search, sentences, serve, terms
from crosspair.cli.console import printable
from crosspair.cli.reading import add_reading_options
from crosspair.errors import CrosspairError, OptionError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

app.command(epilog=align.EXAMPLES)(align.align)
app.command(epilog=docs.EXAMPLES)(docs.docs)
app.command()(sentences.sentences)
app.command()(lexicon.lexicon)
app.command()(search.index)
app.command()(search.search)
app.command()(serve.serve)
app.command("filter")(builder.filter_bitext)
app.command()(builder.normalise)
reuse.app.command()(builder.build)
app.add_typer(terms.app, name="terms")
app.add_typer(reuse.app, name="reuse")
app.add_typer(evaluate.app, name="evaluate")
add_reading_options(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"crosspair {crosspair.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find what corresponds across two languages. Your text stays on this machine."""


def run_app() -> None:
    try:
        app()
    except CrosspairError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, OptionError) else 1)


def _stop(number: int, _frame: object) -> None:
    """A batch system stops a job this way, often twice over, and temporary files with the user's text must still go."""
    signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + number)


def main() -> None:
    # Jobs make many objects and hardly any cycles, so the default collector spends a tenth of a run finding nothing.
    gc.set_threshold(200_000)
    # A thread that returns from a kernel would wait 5 ms for the interpreter, longer than most kernels run.
    sys.setswitchinterval(0.0005)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # jobs use none of its threads, so it need not start them
    signal.signal(signal.SIGTERM, _stop)
    try:
        run_app()
    finally:
        gc.freeze()  # spares the last collection at exit
