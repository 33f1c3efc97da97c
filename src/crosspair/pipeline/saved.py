"""Reads back the folder that `align` wrote."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

import polars as pl

from crosspair.errors import InputError
from crosspair.formats.dictionary import LEXICON_HEADER
from crosspair.formats.files import open_bytes
from crosspair.formats.run_folder import RECORD, read_record
from crosspair.results import counted
from crosspair.terms.glossary import GlossaryEntry

logger = logging.getLogger(__name__)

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
    documents = _table(folder / "documents.tsv", _PAIR | {"kind": str})
    every = _table(folder / "sentences.tsv", _PAIR | {"source": str, "target": str})
    sentences = every.join(documents, ["source_id", "target_id"], "semi", maintain_order="left")
    if left_out := len(every) - len(sentences):
        logger.warning("Left out %s of sentences.tsv, for pairs that documents.tsv lacks.", counted(left_out, "row"))
    return SavedAlignment(
        (source, target),
        settings,
        documents,
        _table(folder / "unpaired.tsv", {"side": str, "id": str, "reason": str}),
        sentences,
        _table(folder / "lexicon.tsv", dict(zip(LEXICON_HEADER, (str, str, float, float), strict=True))),
        _table(folder / "glossary.tsv", get_type_hints(GlossaryEntry)),
    )


def _table(path: Path, columns: Mapping[str, type]) -> pl.DataFrame:
    """Rows may have been deleted or emptied since. The general table reader would be several times slower."""
    with open_bytes(path) as stream:
        try:
            table = pl.read_csv(stream.read(), separator="\t", quote_char=None, infer_schema=False)
            filled = table.select(list(columns)).fill_null("").filter(pl.any_horizontal(pl.all().str.contains(r"\S")))
            typed = filled.select(pl.col(name).cast(kind) for name, kind in columns.items())
            numbers = typed.select(pl.col(pl.Float64))
            if "\r" not in "".join(table.columns) and all(column.is_finite().all() for column in numbers):
                return typed
        except pl.exceptions.PolarsError:
            pass
    raise InputError(
        f"{path}: not as crosspair wrote it. It must be UTF-8, with tabs between cells, no quoting, plain numbers, "
        f"and a first line that names {', '.join(columns)}."
    )
