"""The options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

from typer import Option

READING = "Reading"
EVIDENCE = "Word evidence"
RUNNING = "Running"

Output = Annotated[
    Path | None,
    Option("--output", "-o", help="Where to write; the extension picks the format. Default: TSV on standard output."),
]
MinScore = Annotated[float, Option(min=0, max=1, help="Leave out results that are less likely than this to be right.")]

SourceLanguage = Annotated[
    str | None, Option(metavar="CODE", help="Source language. Default: detected.", rich_help_panel=READING)
]
TargetLanguage = Annotated[
    str | None, Option(metavar="CODE", help="Target language. Default: detected.", rich_help_panel=READING)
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

Threads = Annotated[int | None, Option(min=1, help="Threads to use. Default: every core.", rich_help_panel=RUNNING)]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only warnings and errors.", rich_help_panel=RUNNING)]
