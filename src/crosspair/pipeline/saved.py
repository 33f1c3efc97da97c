"""Reads back the folder that `align` wrote."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import polars as pl

from crosspair.errors import InputError
from crosspair.formats.dictionary import LEXICON_HEADER
from crosspair.formats.files import open_bytes
from crosspair.formats.run_folder import RECORD, read_record
from crosspair.terms.glossary import GlossaryEntry

_PAIR = {"source_id": str, "target_id": str, "score": float}


class SavedAlignment(NamedTuple):
    """The tables have the columns of their files, less offsets. An empty text is an empty string."""

    languages: tuple[str, str]
    settings: dict[str, Any]
    documents: pl.DataFrame
    unpaired: pl.DataFrame
    sentences: pl.DataFrame
    lexicon: pl.DataFrame
    glossary: pl.DataFrame


def read_alignment(folder: Path) -> SavedAlignment:
    record = read_record(folder)
    try:
        source, target = map(str, record["languages"])
        settings = {**record["settings"]}
        settings |= {name: float(settings[name]) for name in ("min_score", "min_sentence_score")}
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder / RECORD}: damaged, or not written by crosspair.") from error
    return SavedAlignment(
        (source, target),
        settings,
        _table(folder / "documents.tsv", _PAIR | {"kind": str}),
        _table(folder / "unpaired.tsv", {"side": str, "id": str, "reason": str}),
        _table(folder / "sentences.tsv", _PAIR | {"source": str, "target": str}),
        _table(folder / "lexicon.tsv", dict(zip(LEXICON_HEADER, (str, str, float, float), strict=True))),
        _table(folder / "glossary.tsv", get_type_hints(GlossaryEntry)),
    )


def _table(path: Path, columns: Mapping[str, type]) -> pl.DataFrame:
    with open_bytes(path) as stream:
        try:
            table = pl.read_csv(stream.read(), separator="\t", quote_char=None, infer_schema=False)
            return table.select(pl.col(name).fill_null("").cast(kind) for name, kind in columns.items())
        except pl.exceptions.PolarsError as error:
            raise InputError(f"{path}: not as 'crosspair align' wrote it, so run that again.") from error
