"""The options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

READING = "Reading"
EVIDENCE = "Word evidence"
LIMITS = "Limits on pairs"
LATENT = "VSM, GVSM, LSI and ADE"
RUNNING = "Running"

AnyDocuments = Annotated[
    Path, Argument(help="Documents: a folder or ZIP of text, Word, PDF or HTML files, a table, JSONL, or a crawl.")
]
OtherDocuments = Annotated[
    Path | None, Argument(help="Documents in the other language. Default: SOURCE is split by language.")
]
Bitexts = Annotated[list[Path], Argument(help="TMX, XLIFF, TBX, table files, or two line-aligned text files.")]

Output = Annotated[
    Path | None,
    Option("--output", "-o", help="Where to write; the extension picks the format. Default: TSV on standard output."),
]
MinScore = Annotated[float, Option(help="From 0 to 1. Leave out results that are less likely to be right.")]

SourceLanguage = Annotated[
    str | None, Option(metavar="CODE", help="Source language. Default: detected.", rich_help_panel=READING)
]
TargetLanguage = Annotated[
    str | None, Option(metavar="CODE", help="Target language. Default: detected.", rich_help_panel=READING)
]
ListedLanguage = Annotated[
    str | None,
    Option(metavar="CODE", help="Chooses among the languages of a file or its header.", rich_help_panel=READING),
]
Column = Annotated[
    str | None,
    Option(metavar="NAME", help="The column of terms: a heading, or a number from 1.", rich_help_panel=READING),
]
TextField = Annotated[str, Option(metavar="FIELD", help="The field that holds the text.", rich_help_panel=READING)]
IdField = Annotated[
    str | None,
    Option(
        metavar="FIELD", help="The field that holds the id. Default: id, url, or the line.", rich_help_panel=READING
    ),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Encoding of text files. Default: detected.", rich_help_panel=READING)
]

GroupBy = Annotated[
    str | None,
    Option(metavar="FIELD", help="Pair only within one value of a field, host or folder.", rich_help_panel=LIMITS),
]
DateWindow = Annotated[
    int | None, Option(metavar="DAYS", help="Pair only dates at most so far apart.", rich_help_panel=LIMITS)
]
DateField = Annotated[str, Option(metavar="FIELD", help="The field that holds the date.", rich_help_panel=LIMITS)]

Lexicons = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="A dictionary or a bitext, in either direction. Repeatable.", rich_help_panel=EVIDENCE),
]
Vectors = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Word vectors: a Hugging Face model, such as sentence-transformers/LaBSE, or a word2vec or fastText file.",
        rich_help_panel=EVIDENCE,
    ),
]
Encoder = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A sentence-transformers model, spent only on doubtful cases. Needs the 'encoder' extra.",
        rich_help_panel=EVIDENCE,
    ),
]

Dimensions = Annotated[
    int | None, Option(metavar="K", help="Dimensions for lsi and ade. Default: 300.", rich_help_panel=LATENT)
]
Train = Annotated[
    list[Path] | None,
    Option(
        metavar="BITEXT",
        help="Training text: a bitext (repeatable), or documents as JSONL or a folder. Default: the collection.",
        rich_help_panel=LATENT,
    ),
]
Weighting = Annotated[
    str | None, Option(metavar="tfidf|ntc|okapi", help="Term weights. Default: tfidf.", rich_help_panel=LATENT)
]
Joint = Annotated[bool, Option("--joint", help="For lsi: one SVD of both languages.", rich_help_panel=LATENT)]

Threads = Annotated[int | None, Option(help="Threads to use. Default: every core.", rich_help_panel=RUNNING)]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run on this Dask cluster. Needs the 'cluster' extra.", rich_help_panel=RUNNING),
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only warnings and errors.", rich_help_panel=RUNNING)]
