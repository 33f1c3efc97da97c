"""Finds the documents whose addresses or paths differ only by a language marker."""

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

import numpy as np

from crosspair.arrays import Ints
from crosspair.formats.headings import language_names
from crosspair.formats.records import URL
from crosspair.text.corpus import Corpus

if TYPE_CHECKING:
    import polars as pl

_ADDRESS = re.compile(r"/|\.[A-Za-z]\w*\Z")  # which a serial number or `file.jsonl:12` is not
_EDGE = r"[^\p{L}\p{N}]"
_PARAMETER = r"(?:(?:hl|l|lang|langue|language|lng|locale|setlang)[=/_-])?"
_VARIANT = r"(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl|419))?"
_MOST_VARIANTS = 3  # of one page on one side, as in fr-FR, fr-CA and fr-BE
_SAMPLE = 200


def addresses_of(corpus: Corpus) -> list[str]:
    return [
        url if isinstance(url, str) and url else id_ for url, id_ in zip(corpus.field(URL), corpus.ids, strict=True)
    ]


def pairs_by_address(source: Corpus, target: Corpus) -> tuple[Ints, Ints]:
    """Indexes of sources and targets. Equal paths count too, since the marker is then in the name of their folder."""
    if not (_has_addresses(source) and _has_addresses(target)):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    names = language_names()
    markers = [marker for code in (source.language, target.language) for marker in (code, *names.get(code, ()))]
    keys = [_keys(addresses_of(corpus), markers) for corpus in (source, target)]
    found = keys[0].join(keys[1], on="key").sort("index", "index_right")
    return found["index"].to_numpy().astype(np.int64), found["index_right"].to_numpy().astype(np.int64)


def _has_addresses(corpus: Corpus) -> bool:
    """Judged from a sample, so that a collection without any costs nothing."""
    sample = (
        corpus.fields[at].get(URL) or corpus.ids[at]
        for rows in corpus.parts()
        for at in range(len(corpus))[rows][:_SAMPLE]
    )
    return any(_ADDRESS.search(str(address)) for address in sample)


def _keys(addresses: list[str], markers: list[str]) -> "pl.DataFrame":
    import polars as pl

    marker = f"(?:^|{_EDGE}){_PARAMETER}(?:{'|'.join(map(re.escape, markers))}){_VARIANT}(?:$|{_EDGE})"
    key = (
        pl.col("address")
        .str.to_lowercase()
        .str.replace(
            r"^\w+://(?:www\d?\.)?([^/?#]+?)(?:\.com?)?\.[a-z]+(?::\d+)?(?:$|[/?#])", "$1/"
        )  # shop.fr, shop.com
        .str.replace(r"(?:index\.\w+|\.(?:[sx]?html?|pdf|docx|txt|md))$", "")
        .str.replace_all(marker, "/")
        .str.replace_all(marker, "/")  # two markers in a row share the mark between them
        .str.replace_all(f"{_EDGE}+", "/")
        .str.strip_chars("/")
    )
    readable = [unquote(address.encode("utf-8", "replace").decode()) for address in addresses]
    keys = pl.DataFrame({"address": readable}).select(key=key).with_row_index()
    return keys.filter(pl.len().over("key") <= _MOST_VARIANTS)
