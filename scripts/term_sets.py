"""The Eurovoc terms and the bitexts that the term models are trained with."""

from functools import cache
from pathlib import Path

from crosspair.formats.table_input import read_rows
from crosspair.lexicon.learning import learn_lexicon

BITEXTS = {
    "sl": ["ui-sl-en", "lohelp-sl-en"],
    "fr": ["europarl-fr-en"],
    "nl": ["ui-nl-en", "lohelp-nl-en", "tatoeba-nl-en"],
    "de": ["mixed-de-en"],
}


def concepts(path: Path) -> list[dict[str, str]]:
    """Each concept's id, and its term in each language."""
    header, *rows = (cells for _, cells in read_rows(path))
    return [dict(zip(header, row, strict=True)) for row in rows]


def bitexts(data: Path, language: str) -> list[Path]:
    return [data / "bitext" / f"{name}.tsv.gz" for name in BITEXTS[language]]


@cache
def lexicon_into_english(data: Path, language: str):
    return learn_lexicon(*bitexts(data, language))
