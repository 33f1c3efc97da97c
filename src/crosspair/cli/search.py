"""`crosspair index` and `crosspair search`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, style

from crosspair.cli import options
from crosspair.cli.console import logger, printable, reporting
from crosspair.cli.preparing import expect_detection, paths_in
from crosspair.errors import InputError

if TYPE_CHECKING:
    from crosspair.search.result import SearchResult


def index(
    documents: Annotated[Path, Argument(help="A file or folder of documents.")],
    output: Annotated[Path, Option("--output", "-o", metavar="INDEX", help="The index's folder.")],
    add: Annotated[bool, Option("--add", help="Add to the index, instead of replacing it.")] = False,
    method: Annotated[str | None, Option(metavar="auto|lm|vsm|gvsm|lsi|ade", help="Default: auto.")] = None,
    dimensions: options.Dimensions = None,
    train: options.Train = None,
    weighting: options.Weighting = None,
    joint: options.Joint = False,
    plot: Annotated[
        Path | None, Option(metavar="FILE.svg", help="Draw the singular values.", rich_help_panel=options.LATENT)
    ] = None,
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    lang: Annotated[
        str | None,
        Option(
            "--lang",
            "--tgt-lang",
            metavar="CODE",
            help="The documents' language. Default: detected.",
            rich_help_panel=options.READING,
        ),
    ] = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Save documents as an index, to search in any language."""
    if not add:
        expect_detection(lang)
    from crosspair.results import counted
    from crosspair.search.index import WORD_METHODS, Index
    from crosspair.search.plot import check_plot_output

    given = {"method": method, "dimensions": dimensions, "train": train, "weighting": weighting, "joint": joint or None}
    model: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if add and model:
        raise InputError(f"--add keeps the index's own settings. Leave out --{next(iter(model))}.")
    earlier = Index(output) if add else None
    if plot:
        check_plot_output(plot)
        if ((method or "auto").lower() if earlier is None else earlier.method) in WORD_METHODS:
            raise InputError("--plot needs --method vsm, gvsm, lsi or ade.")
    with reporting(quiet) as progress:
        shared: dict[str, Any] = {"lexicon": lexicon, "vectors": vectors, "encoder": encoder, "lang": lang}
        shared |= {"text_field": text_field, "id_field": id_field, "encoding": encoding, "scheduler": scheduler}
        if earlier is None:
            made = Index.build(documents, output, **model, **shared, threads=threads, progress=progress)
        else:
            made = earlier
            made.add(documents, **shared, threads=threads, progress=progress)
        if plot:
            made.plot(plot, threads=threads)
        logger.info("%s holds %s in %s.", output, counted(len(made), "document"), made.language)


def search(
    index: Annotated[Path, Argument(help="A folder from `crosspair index`.")],
    query: Annotated[list[str] | None, Argument(help="Plain text. Put -- before one that starts with a dash.")] = None,
    queries: Annotated[
        Path | None, Option(metavar="FILE", help="Queries: an id, a tab and the text on each line, or the text alone.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A TREC run (.trec) or a table of hits. Default: standard output."),
    ] = None,
    top: Annotated[int, Option(metavar="N", help="Hits for each query.")] = 10,
    query_lang: Annotated[
        str | None,
        Option(metavar="CODE", help="The queries' language. Default: detected.", rich_help_panel=options.READING),
    ] = None,
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Ask in one language, and find documents in another or the same."""
    from crosspair.formats.output import check_writable
    from crosspair.formats.table_output import check_table_output
    from crosspair.formats.trec import is_run

    if bool(query) == (queries is not None):
        raise InputError("Give either a query, or a file of them with --queries.")
    inputs = paths_in(index, queries, lexicon, vectors)
    (check_writable if output and is_run(output) else check_table_output)(output, inputs)
    from crosspair.results import counted
    from crosspair.search.index import Index

    with reporting(quiet) as progress:
        hits = Index(index).search(
            queries or " ".join(query or ()),
            top=top,
            query_lang=query_lang,
            lexicon=lexicon,
            vectors=vectors,
            encoder=encoder,
            encoding=encoding,
            threads=threads,
            progress=progress,
        )
        if query and output is None and sys.stdout.isatty():
            _show(hits)
        else:
            hits.write(output)
        if output:
            logger.info("Wrote %s to %s.", counted(len(hits), "hit"), output)


def _show(hits: "SearchResult") -> None:
    from crosspair.formats.table_output import one_line

    before, after = style("|", bold=True, underline=True).split("|")
    for at, (_, rank, document, score) in enumerate(hits.ranking()):
        snippet = hits.snippet(at).marked(before, after, lambda text: printable(one_line(text)))
        print(f"{rank:>2}. {printable(document)}  ({score:.3g})\n    {snippet}")
