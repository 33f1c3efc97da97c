"""`crosspair terms align`, `extract` and `train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from crosspair.cli import options
from crosspair.cli.console import logger, reporting
from crosspair.cli.preparing import expect_detection, paths_in

AKER = "The method aker"

app = Typer(no_args_is_help=True, help="Align term lists, and extract glossaries from text.")

Preset = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A configuration of the paper: replication, in-corpus, cleaned, lemmas, unbalanced, filtering-1, "
        "filtering-2, filtering-3, no-needleman-wunsch, length-filter or cognates (the default).",
        rich_help_panel=AKER,
    ),
]
Favour = Annotated[
    str | None, Option(metavar="precision|recall", help="Picks the preset that is best at that.", rich_help_panel=AKER)
]
Rules = Annotated[
    Path | None, Option(metavar="FILE", help="More transliteration rules, in TOML.", rich_help_panel=AKER)
]
TbxVersion = Annotated[int, Option(metavar="2008|3", help="The generation of TBX to write. Most tools import 2008.")]


@app.command()
def align(
    source: Annotated[Path, Argument(help="Terms in one language: text with one a line, a table or a termbase.")],
    target: Annotated[Path, Argument(help="Terms in the other language. It may be the same file.")],
    output: options.Output = None,
    method: Annotated[
        str, Option(metavar="auto|aker", help="aker is the published classifier; it needs --lexicon.")
    ] = "auto",
    candidates: Annotated[Path | None, Option(metavar="FILE", help="Judge only these pairs, each by itself.")] = None,
    many: Annotated[bool, Option("--many", help="Let a term have several equivalents.")] = False,
    min_score: options.MinScore = 0.5,
    tbx_version: TbxVersion = 2008,
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    preset: Preset = None,
    favour: Favour = None,
    classifier: Annotated[
        Path | None, Option(metavar="FILE", help="One made by `terms train`.", rich_help_panel=AKER)
    ] = None,
    rules: Rules = None,
    src_column: options.Column = None,
    tgt_column: options.Column = None,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Pair the terms of two lists. Writes a table or TBX."""
    from crosspair.terms.glossary import check_glossary_output

    inputs = paths_in(source, target, candidates, classifier, rules, lexicon, vectors)
    check_glossary_output(output, inputs, tbx_version)
    expect_detection(src_lang, tgt_lang)
    from crosspair.terms.align import align_terms

    with reporting(quiet) as progress:
        align_terms(
            source,
            target,
            method=method,
            candidates=candidates,
            many=many,
            min_score=min_score,
            lexicon=lexicon,
            vectors=vectors,
            encoder=encoder,
            preset=preset,
            favour=favour,
            classifier=classifier,
            rules=rules,
            src_column=src_column,
            tgt_column=tgt_column,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            encoding=encoding,
            threads=threads,
            progress=progress,
        ).write(output, tbx_version)


@app.command()
def extract(
    source: Annotated[Path, Argument(help="A bitext or TMX file, or else documents in one language.")],
    target: Annotated[Path | None, Argument(help="Documents on the same subject in the other language.")] = None,
    output: options.Output = None,
    parallel: Annotated[bool, Option("--parallel", help="The two files translate each other line by line.")] = False,
    top: Annotated[int, Option(metavar="N", help="Give at most this many pairs.")] = 2000,
    min_frequency: Annotated[int, Option(metavar="N", help="Leave out terms that occur less often.")] = 2,
    min_score: options.MinScore = 0.5,
    tbx_version: TbxVersion = 2008,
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
    """Find the terms of a text and their equivalents. Writes a table or TBX."""
    from crosspair.terms.glossary import check_glossary_output

    check_glossary_output(output, paths_in(source, target, lexicon, vectors), tbx_version)
    expect_detection(src_lang, tgt_lang)
    from crosspair.terms.extraction.extract import extract_terms

    with reporting(quiet) as progress:
        extract_terms(
            source,
            target,
            parallel=parallel,
            top=top,
            min_frequency=min_frequency,
            min_score=min_score,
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
        ).write(output, tbx_version)


@app.command()
def train(
    glossary: Annotated[Path, Argument(help="Right pairs of terms: a table or a termbase.")],
    output: Annotated[Path, Option("--output", "-o", help="Where to write the classifier, as JSON.")],
    lexicon: options.Lexicons = None,
    preset: Preset = None,
    favour: Favour = None,
    rules: Rules = None,
    src_column: options.Column = None,
    tgt_column: options.Column = None,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Train a classifier for `terms align --method aker --classifier` from a glossary and a lexicon."""
    from crosspair.formats.output import check_writable

    check_writable(output, paths_in(glossary, rules, lexicon))
    expect_detection(src_lang, tgt_lang)
    from crosspair.terms.aker.training import train_terms

    with reporting(quiet) as progress:
        train_terms(
            glossary,
            lexicon or [],
            preset=preset,
            favour=favour,
            rules=rules,
            src_column=src_column,
            tgt_column=tgt_column,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            encoding=encoding,
            threads=threads,
            progress=progress,
        ).write(output)
        logger.info("Wrote %s. Use it with: crosspair terms align --method aker --classifier", output)
