"""`crosspair lexicon`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from crosspair.cli.console import logger, reporting
from crosspair.cli.options import READING, Bitexts, Encoding, Output, Quiet, Scheduler, Threads

Language = Annotated[
    str | None,
    Option(metavar="CODE", help="Chooses among the languages of a TMX file or a header.", rich_help_panel=READING),
]


def lexicon(
    bitext: Bitexts,
    output: Output = None,
    links: Annotated[
        Path | None, Option(metavar="FILE", help="Also write each pair's word links, in Pharaoh format.")
    ] = None,
    src_lang: Language = None,
    tgt_lang: Language = None,
    encoding: Encoding = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Learn word translation probabilities from sentences and their translations."""
    from crosspair.formats.output import check_distinct
    from crosspair.formats.table_output import check_table_output
    from crosspair.lexicon.learning import learn_lexicon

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
        logger.info("Learned %s word pairs.", f"{len(learned):,}")
