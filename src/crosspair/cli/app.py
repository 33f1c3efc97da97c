"""The `crosspair` command."""

import gc
import sys
from typing import Annotated

import typer

import crosspair
from crosspair.cli import align, builder, docs, reuse, terms
from crosspair.cli.console import printable
from crosspair.cli.lexicon import lexicon
from crosspair.cli.reading import add_reading_options
from crosspair.cli.search import evaluate_search, index, search
from crosspair.cli.sentences import evaluate_sentences, sentences
from crosspair.cli.serve import serve
from crosspair.errors import CrosspairError, OptionError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
evaluate = typer.Typer(no_args_is_help=True, help="Score a result against the right answers.")

app.command(epilog=align.EXAMPLES)(align.align)
app.command(epilog=docs.EXAMPLES)(docs.docs)
app.command()(lexicon)
app.command()(sentences)
app.command()(index)
app.command()(search)
app.command()(serve)
app.command("filter")(builder.filter_bitext)
app.command()(builder.normalise)
reuse.app.command()(builder.build)
app.add_typer(terms.app, name="terms")
app.add_typer(reuse.app, name="reuse")
evaluate.command("docs")(docs.evaluate_docs)
evaluate.command("sentences")(evaluate_sentences)
evaluate.command("terms")(terms.evaluate_terms)
evaluate.command("search")(evaluate_search)
evaluate.command("reuse")(reuse.evaluate_reuse)
app.add_typer(evaluate, name="evaluate")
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


def main() -> None:
    # Jobs make many objects and hardly any cycles, so the default collector spends a tenth of a run finding nothing.
    gc.set_threshold(200_000)
    # A thread that returns from a kernel would wait 5 ms for the interpreter, longer than most kernels run.
    sys.setswitchinterval(0.0005)
    try:
        app()
    except CrosspairError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, OptionError) else 1)
    finally:
        gc.freeze()  # spares the last collection at exit
