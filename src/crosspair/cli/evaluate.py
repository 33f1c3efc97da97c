"""`crosspair evaluate`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Typer

import crosspair
from crosspair.cli import options
from crosspair.cli.console import reporting

app = Typer(no_args_is_help=True, help="Score a result against the right answers.")


@app.command()
def docs(
    result: Annotated[Path, Argument(help="Pairs, as `crosspair docs` writes them.")],
    gold: Annotated[Path, Argument(help="The right pairs: a source id and a target id on each line.")],
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Precision, recall and F1 of document pairs."""
    _score(crosspair.evaluate_pairs, result, gold, output, encoding=encoding)


@app.command()
def sentences(
    result: Annotated[Path, Argument(help="A .links file from `crosspair sentences`.")],
    gold: Annotated[Path, Argument(help="The right links, in the same form.")],
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """Strict and lax precision, recall and F1 of sentence links."""
    _score(crosspair.evaluate_sentences, result, gold, output, encoding=encoding)


@app.command()
def terms(
    result: Annotated[Path, Argument(help="Pairs, as `crosspair terms` writes them.")],
    gold: Annotated[Path, Argument(help="The right pairs: a table or a termbase.")],
    output: options.Output = None,
    src_column: options.Column = None,
    tgt_column: options.Column = None,
    src_lang: options.ListedLanguage = None,
    tgt_lang: options.ListedLanguage = None,
    encoding: options.Encoding = None,
) -> None:
    """Precision, recall and F1 of term pairs, whatever their letter case and spacing."""
    chosen = {"src_column": src_column, "tgt_column": tgt_column, "src_lang": src_lang, "tgt_lang": tgt_lang}
    _score(crosspair.evaluate_terms, result, gold, output, encoding=encoding, **chosen)


@app.command()
def search(
    result: Annotated[Path, Argument(help="A TREC run, or a table from `crosspair search`.")],
    gold: Annotated[Path, Argument(help="TREC relevance judgements (qrels).")],
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """MAP, MRR, nDCG and recall of a ranking."""
    _score(crosspair.evaluate_search, result, gold, output, encoding=encoding)


@app.command()
def reuse(
    result: Annotated[Path, Argument(help="Detected passages: a table, a PAN XML file, or a folder of those files.")],
    gold: Annotated[Path, Argument(help="The true cases, in any of the same forms.")],
    output: options.Output = None,
    encoding: options.Encoding = None,
) -> None:
    """PAN's precision, recall, granularity and plagdet, overall and for each kind of case."""
    _score(crosspair.evaluate_reuse, result, gold, output, encoding=encoding)


def _score(evaluate: Callable[..., Any], result: Path, gold: Path, output: Path | None, **settings: object) -> None:
    from crosspair.formats.table_output import check_table_output
    from crosspair.results import as_table

    check_table_output(output, [result, gold])
    with reporting(quiet=True):
        scores = evaluate(result, gold, **settings)
    as_table(scores).write(output)
