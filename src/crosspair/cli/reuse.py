"""`crosspair reuse detect`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from crosspair.cli import options
from crosspair.cli.console import logger, reporting
from crosspair.cli.preparing import expect_detection, paths_in

app = Typer(no_args_is_help=True, help="Find translated and copied passages.")

_EXAMPLES = """Examples:

crosspair reuse detect thesis.txt sources/ -o report.html

crosspair reuse detect theses/ sources.index --vectors sentence-transformers/LaBSE -o passages.tsv -o report.html
"""
_PAGES = (".html", ".htm")

Language = Annotated[
    str | None, Option(metavar="CODE", help="Default: detected for each document.", rich_help_panel=options.READING)
]


@app.command(epilog=_EXAMPLES)
def detect(
    suspicious: Annotated[Path, Argument(help="The document to check, or a folder or JSONL file of them.")],
    sources: Annotated[Path, Argument(help="Documents in any languages, or an index made by `crosspair index`.")],
    output: Annotated[
        list[Path] | None,
        Option(
            "--output",
            "-o",
            help="A table (.tsv, .xlsx, .jsonl), PAN XML (.xml) or a report (.html). Repeatable. "
            "Default: TSV on standard output.",
        ),
    ] = None,
    pan: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write a PAN XML file for each pair of documents into a new folder.")
    ] = None,
    min_score: options.MinScore = 0.5,
    suspicious_lang: Language = None,
    sources_lang: Language = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the passages of a document that are translated or copied from sources."""
    from crosspair.formats.files import format_of

    _check_outputs(output or [], pan, paths_in(suspicious, sources, lexicon, vectors))
    expect_detection(suspicious_lang, sources_lang)
    from crosspair.reuse.detect import detect_reuse

    with reporting(quiet) as progress:
        findings = detect_reuse(
            suspicious,
            sources,
            suspicious_lang=suspicious_lang,
            sources_lang=sources_lang,
            lexicon=lexicon,
            vectors=vectors,
            encoder=encoder,
            min_score=min_score,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
        for path in output or []:
            if format_of(path) in _PAGES:
                from crosspair.report.reuse import write_reuse_report

                write_reuse_report(findings, path)
            else:
                findings.write(path)
        if pan:
            findings.write_pan_folder(pan)
        elif not output:
            findings.write()
        logger.info("%s", findings.summary())


def _check_outputs(paths: list[Path], pan: Path | None, inputs: list[Path]) -> None:
    from crosspair.errors import OutputError
    from crosspair.formats.files import format_of
    from crosspair.formats.output import check_outside, check_writable
    from crosspair.formats.pan import check_pan_folder
    from crosspair.formats.table_output import check_table_output

    for path in paths:
        check_writable(path, inputs)
        if format_of(path) not in (".xml", *_PAGES):
            try:
                check_table_output(path)
            except OutputError as error:
                raise OutputError(f"{error} PAN XML takes .xml, and a report .html.") from error
    if pan:
        check_outside(pan, inputs)
        check_pan_folder(pan)
