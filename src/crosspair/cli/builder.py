"""`crosspair reuse build`, and two of its steps by themselves: `crosspair filter` and `crosspair normalise`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosspair.cli.console import logger, reporting
from crosspair.cli.options import READING, Bitexts, Encoding, IdField, ListedLanguage, Output, Quiet, TextField, Threads
from crosspair.cli.preparing import expect_detection, paths_in
from crosspair.errors import OutputError

TABLES = "Tables about the corpus"

PageLanguage = Annotated[str | None, Option(metavar="CODE", help="Default: detected.", rich_help_panel=READING)]


def build(
    suspicious_pages: Annotated[Path, Argument(help="Pages to receive translations: JSONL, a wiki dump or a folder.")],
    source_pages: Annotated[Path, Argument(help="Pages in the other language, to receive the originals.")],
    bitext: Annotated[list[Path], Option(metavar="FILE", help="Sentence pairs, in either direction. Repeatable.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.")],
    scores: Annotated[
        Path | None, Option(metavar="FILE", help="Your own score for each pair: a column 'score', or one a line.")
    ] = None,
    links: Annotated[
        Path | None, Option(metavar="FILE", help="Interlanguage links: a table of two columns, or langlinks.sql.")
    ] = None,
    min_words: Annotated[int, Option(help="Leave out shorter pages.")] = 300,
    suspicious: Annotated[int | None, Option(metavar="N", help="At most so many suspicious documents.")] = None,
    sources: Annotated[int | None, Option(metavar="N", help="At most so many source documents.")] = None,
    obfuscation: Annotated[
        str, Option(metavar="mixed|natural|artificial", help="Fill the lower bands with weak pairs, or damaged ones.")
    ] = "mixed",
    floor: Annotated[float, Option(help="Never use a pair that scores less.")] = 0.3,
    seed: Annotated[int, Option(help="The same seed gives the same corpus.")] = 0,
    statistics: Annotated[
        Path | None, Option(metavar="FILE", help="The totals. Default: standard output.", rich_help_panel=TABLES)
    ] = None,
    cases: Annotated[Path | None, Option(metavar="FILE", help="Every case.", rich_help_panel=TABLES)] = None,
    documents: Annotated[
        Path | None, Option(metavar="FILE", help="The page behind each document.", rich_help_panel=TABLES)
    ] = None,
    clusters: Annotated[
        Path | None, Option(metavar="FILE", help="Each cluster's supply and shortages.", rich_help_panel=TABLES)
    ] = None,
    suspicious_lang: PageLanguage = None,
    sources_lang: PageLanguage = None,
    text_field: TextField = "text",
    id_field: IdField = None,
    encoding: Encoding = None,
    threads: Threads = None,
    quiet: Quiet = False,
) -> None:
    """Build a PAN corpus of translated reuse, for testing detectors. Needs the 'builder' extra."""
    from crosspair.formats.output import check_outside
    from crosspair.formats.pan import check_pan_folder
    from crosspair.formats.table_output import check_table_outputs
    from crosspair.results import counted

    tables = [statistics, cases, documents, clusters]
    for table in filter(None, tables):
        if table.resolve().is_relative_to(output.resolve()):
            raise OutputError(f"Cannot write {table}: PAN's layout allows no other file in {output}. Put it beside it.")
    check_outside(output, [suspicious_pages, source_pages])
    check_pan_folder(output)
    check_table_outputs(tables, paths_in(suspicious_pages, source_pages, bitext, scores, links))
    expect_detection(suspicious_lang, sources_lang)
    from crosspair.reuse.builder.build import build_reuse_corpus

    with reporting(quiet) as progress:
        corpus = build_reuse_corpus(
            suspicious_pages,
            source_pages,
            bitext=bitext,
            scores=scores,
            links=links,
            min_words=min_words,
            suspicious=suspicious,
            sources=sources,
            obfuscation=obfuscation,
            floor=floor,
            seed=seed,
            suspicious_lang=suspicious_lang,
            sources_lang=sources_lang,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            threads=threads,
            progress=progress,
        )
        corpus.write(output)
        for path, rows in (cases, corpus.cases), (documents, corpus.documents), (clusters, corpus.clusters):
            if path:
                rows.write(path)
        corpus.statistics.write(statistics)
        logger.info("Wrote %s to %s.", counted(len(corpus.cases), "case"), output)


def filter_bitext(
    bitext: Bitexts,
    output: Output = None,
    min_score: Annotated[float, Option(help="Leave out pairs that score less; 0 keeps all.")] = 0.5,
    train: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Learn from this clean bitext instead. Repeatable.")
    ] = None,
    src_lang: ListedLanguage = None,
    tgt_lang: ListedLanguage = None,
    encoding: Encoding = None,
    threads: Threads = None,
    quiet: Quiet = False,
) -> None:
    """Score sentence pairs from 0 to 1, and keep those that translate each other."""
    from crosspair.formats.table_output import check_table_output
    from crosspair.reuse.builder.filtering import score_bitext

    check_table_output(output, paths_in(bitext, train))
    with reporting(quiet) as progress:
        score_bitext(
            bitext,
            train=train or None,
            min_score=min_score,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            encoding=encoding,
            threads=threads,
            progress=progress,
        ).write(output)


def normalise(
    file: Annotated[Path, Argument(help="Persian text: plain, a table, or JSONL.")],
    output: Annotated[Path | None, Option("--output", "-o", help="Where to write. Default: standard output.")] = None,
    text_field: TextField = "text",
    encoding: Encoding = None,
) -> None:
    """Write clean Persian: Persian letter forms and digits, with the zero-width non-joiner restored."""
    from crosspair.formats.rewriting import rewrite_text
    from crosspair.text.persian import normalise_persian

    rewrite_text(file, output, normalise_persian, text_field, encoding)
