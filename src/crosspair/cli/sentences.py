"""`crosspair sentences`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosspair.cli import options
from crosspair.cli.console import reporting
from crosspair.cli.preparing import expect_detection, paths_in


def sentences(
    source: Annotated[Path, Argument(help="A text or, with --pairs, a folder or JSONL file of documents.")],
    target: Annotated[Path, Argument(help="Its translation.")],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .tsv, .tmx, .xlsx, .jsonl or .links file. NAME.txt writes the line-aligned NAME.source.txt and "
            "NAME.target.txt. Default: TSV on standard output.",
        ),
    ] = None,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", help="Which documents belong together, as `crosspair docs` writes it.")
    ] = None,
    presplit: Annotated[bool, Option("--presplit", help="Each line is one sentence.")] = False,
    min_score: options.MinScore = 0.25,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    text_field: options.TextField = "text",
    id_field: options.IdField = None,
    encoding: options.Encoding = None,
    lexicon: options.Lexicons = None,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    threads: options.Threads = None,
    quiet: options.Quiet = False,
) -> None:
    """Align the sentences of two texts, or of paired documents."""
    if not presplit:  # each side is split by its language's rules
        expect_detection(src_lang, tgt_lang)
    from crosspair.sentences.align import align_sentences
    from crosspair.sentences.result import check_sentence_output

    check_sentence_output(output, paths_in(source, target, pairs, lexicon, vectors))
    with reporting(quiet) as progress:
        alignment = align_sentences(
            source,
            target,
            pairs=pairs,
            presplit=presplit,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            lexicon=lexicon,
            vectors=vectors,
            encoder=encoder,
            min_score=min_score,
            text_field=text_field,
            id_field=id_field,
            encoding=encoding,
            threads=threads,
            progress=progress,
        )
    alignment.write(output)
