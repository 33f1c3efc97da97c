"""`crosspair docs` and `crosspair evaluate docs`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosspair.cli import options
from crosspair.cli.console import logger, reporting

RESULTS = "More results"

EXAMPLES = """Examples:

crosspair docs french/ english/ -o pairs.tsv

crosspair docs fr.jsonl.gz en.jsonl.gz --group-by host --unpaired rest.tsv -o pairs.tsv

crosspair docs fa/ en/ --vectors sentence-transformers/LaBSE --top 3 --explain"""


def docs(
    source: options.SourceDocuments,
    target: options.TargetDocuments,
    output: options.Output = None,
    min_score: Annotated[
        float | None,
        Option(min=0, max=1, help="Leave out pairs less likely than this to be right. Default: 0.5, or 0 with --top."),
    ] = None,
    group_by: options.GroupBy = None,
    date_window: options.DateWindow = None,
    date_field: options.DateField = "date",
    top: Annotated[
        int | None,
        Option(metavar="K", min=1, help="Give each source's K best candidates.", rich_help_panel=RESULTS),
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add a column of the words that support each pair.", rich_help_panel=RESULTS)
    ] = False,
    unpaired: Annotated[
        Path | None, Option(metavar="FILE", help="List the documents left unpaired, and why.", rich_help_panel=RESULTS)
    ] = None,
    save_lexicon: Annotated[
        Path | None, Option(metavar="FILE", help="Save the word translations learned.", rich_help_panel=RESULTS)
    ] = None,
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the documents that translate or cover each other."""
    from crosspair.formats.table_output import check_table_outputs
    from crosspair.text.language import prepare_identification

    check_table_outputs([output, unpaired, save_lexicon], [source, target, *(lexicon or [])])
    if not quiet and not (src_lang and tgt_lang):
        prepare_identification()
    from crosspair.documents.align import align_documents

    with reporting(quiet) as progress:
        pairs = align_documents(
            source,
            target,
            min_score=min_score,
            top=top,
            group_by=group_by,
            date_window=date_window,
            date_field=date_field,
            lexicon=lexicon,
            vectors=vectors,
            encoder=encoder,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            threads=threads,
            progress=progress,
        )
        (pairs.explained() if explain else pairs).write(output)
        if unpaired:
            pairs.unpaired.write(unpaired)
        if save_lexicon:
            pairs.lexicon.write(save_lexicon)
        if not quiet:
            logger.info(pairs.summary())


def evaluate_docs(
    result: Annotated[Path, Argument(help="Pairs, as `crosspair docs` writes them.")],
    gold: Annotated[Path, Argument(help="The right pairs: a source id and a target id on each line.")],
    encoding: options.Encoding = None,
) -> None:
    """Precision, recall and F1 of document pairs."""
    from crosspair.evaluation.pairs import PairScores, evaluate_pairs
    from crosspair.results import Table

    Table(PairScores, [evaluate_pairs(result, gold, encoding=encoding)]).write()
