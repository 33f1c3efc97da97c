"""`crosspair docs`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosspair.cli import options
from crosspair.cli.console import logger, reporting
from crosspair.cli.preparing import expect_detection, paths_in

RESULTS = "More results"
FADA = "FaDA"

EXAMPLES = """Examples:

crosspair docs french/ english/ -o pairs.tsv

crosspair docs fr.jsonl.gz en.jsonl.gz --group-by host --unpaired rest.tsv -o pairs.tsv

crosspair docs crawl.warc.gz --src-lang fr --tgt-lang en -o pairs.wmt16

crosspair docs fa/ en/ --vectors sentence-transformers/LaBSE --top 3 --explain"""


def _fada(meaning: str) -> object:
    return Option(help=meaning, rich_help_panel=FADA)


def docs(
    source: options.AnyDocuments,
    target: options.OtherDocuments = None,
    output: options.Output = None,
    min_score: Annotated[
        float | None,
        Option(help="Leave out pairs less likely than this to be right. Default: 0.5, or 0 with --top."),
    ] = None,
    group_by: options.GroupBy = None,
    date_window: options.DateWindow = None,
    date_field: options.DateField = "date",
    top: Annotated[
        int | None,
        Option(metavar="K", help="Give each source up to K candidates.", rich_help_panel=RESULTS),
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
    translate_with: Annotated[
        str | None,
        Option(
            metavar="COMMAND",
            help="Translate the sources first with a program that reads lines and writes lines.",
            rich_help_panel=options.EVIDENCE,
        ),
    ] = None,
    method: Annotated[
        str, Option(metavar="NAME", help="auto, or a published method: fada, jaccard, vsm, gvsm, lsi or ade.")
    ] = "auto",
    term_lambda: Annotated[float, _fada("λ in the term score: frequency against rarity.")] = 0.9,
    query_share: Annotated[float, _fada("σ: the share of a document's words in its query.")] = 0.6,
    translations: Annotated[int, _fada("M: translations for each word.")] = 7,
    model_lambda: Annotated[float, _fada("λ in the language model: document against collection.")] = 0.9,
    train_vectors: Annotated[
        bool,
        Option(
            "--train-vectors", help="Rerank by word2vec trained on the targets, not --vectors.", rich_help_panel=FADA
        ),
    ] = False,
    classes: Annotated[int, _fada("K: classes of word vectors.")] = 50,
    alpha: Annotated[float, _fada("α: the text score against the vector score.")] = 0.9,
    reranked: Annotated[int, _fada("n: candidates to rerank.")] = 10,
    train: options.Train = None,
    dimensions: options.Dimensions = None,
    weighting: options.Weighting = None,
    joint: options.Joint = False,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the documents that translate or cover each other."""
    from crosspair.formats.crawl_output import DOCALIGN, is_crawl_output
    from crosspair.formats.files import format_of
    from crosspair.formats.output import check_writable
    from crosspair.formats.table_output import check_table_outputs

    inputs = paths_in(source, target, lexicon, vectors, train)
    check_writable(output, inputs)
    # These formats have no column for --explain, so with it they are refused like any other that is no table.
    check_table_outputs([None if is_crawl_output(output) and not explain else output, unpaired, save_lexicon], inputs)
    if not quiet:  # the summary names the languages
        expect_detection(src_lang, tgt_lang)
    from crosspair.documents.align import align_documents
    from crosspair.documents.published.fada import FadaSettings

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
            translate_with=translate_with,
            method=method,
            fada=FadaSettings(
                term_lambda, query_share, translations, model_lambda, classes, alpha, reranked, train_vectors
            ),
            train=train,
            dimensions=dimensions,
            weighting=weighting,
            joint=joint,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            line_numbers=output is not None and format_of(output) == DOCALIGN,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
        (pairs.explained() if explain else pairs).write(output)
        if unpaired:
            pairs.unpaired.write(unpaired)
        if save_lexicon:
            pairs.lexicon.write(save_lexicon)
        if not quiet:
            logger.info(pairs.summary())
