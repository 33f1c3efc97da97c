"""`crosspair align`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosspair.cli import options
from crosspair.cli.console import logger, reporting
from crosspair.cli.preparing import expect_detection

EXAMPLES = """Examples:

crosspair align french/ english/ -o result

crosspair align fr.jsonl.gz en.jsonl.gz --group-by host --min-sentence-score 0.8 -o result"""


def align(
    source: options.AnyDocuments,
    target: options.OtherDocuments = None,
    *,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the results. A stopped run resumes there.")],
    min_score: Annotated[float, Option(help="Leave out document pairs less likely than this to be right.")] = 0.5,
    min_sentence_score: Annotated[float, Option(help="The same for sentence pairs.")] = 0.25,
    group_by: options.GroupBy = None,
    date_window: options.DateWindow = None,
    date_field: options.DateField = "date",
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
    quiet: options.Quiet = False,
) -> None:
    """Turn two piles of documents into a translation memory, a glossary and a report."""
    expect_detection(src_lang, tgt_lang)
    from crosspair.pipeline import job

    with reporting(quiet) as progress:
        result = job.align(
            source,
            target,
            output,
            min_score=min_score,
            min_sentence_score=min_sentence_score,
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
            scheduler=scheduler,
            progress=progress,
        )
        logger.info(result.summary())
