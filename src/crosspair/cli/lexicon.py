"""`crosspair lexicon`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosspair.cli.console import logger, reporting
from crosspair.cli.options import Bitexts, Encoding, ListedLanguage, Output, Quiet, Scheduler, Threads


def lexicon(
    bitext: Bitexts,
    output: Output = None,
    links: Annotated[
        Path | None, Option(metavar="FILE", help="Also write each pair's word links, in Pharaoh format.")
    ] = None,
    src_lang: ListedLanguage = None,
    tgt_lang: ListedLanguage = None,
    encoding: Encoding = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Learn word translation probabilities from sentences and their translations."""
    from crosspair.formats.output import check_distinct
    from crosspair.formats.table_output import check_table_output
    from crosspair.lexicon.learning import learn_lexicon
    from crosspair.results import counted

    check_table_output(output, bitext)
    check_distinct([output, links])
    with reporting(quiet) as progress:
        learned = learn_lexicon(
            *bitext,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            links=links,
            encoding=encoding,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
        learned.write(output)
        logger.info("Learned %s.", counted(len(learned), "word pair"))
