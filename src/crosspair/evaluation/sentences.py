"""Precision, recall and F1 of sentence links, as Vecalign defines them."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.formats.links import Link, read_links
from crosspair.results import Table
from crosspair.sentences.result import SentenceAlignment

Links = str | os.PathLike[str] | SentenceAlignment | Iterable[Link | tuple[Iterable[int], Iterable[int]]]
"""A links file, an alignment, or pairs of sentence numbers."""

_Key = tuple[tuple[str, str], tuple[int, ...], tuple[int, ...]]


class SentenceScore(NamedTuple):
    measure: str
    precision: float
    recall: float
    f1: float


def evaluate_sentences(result: Links, gold: Links, *, encoding: str | None = None) -> Table[SentenceScore]:
    """Three measures. Links with an empty side count towards precision only, and `two_sided` ignores them.

    `strict` and `two_sided` want the very link; `lax` is content with one that overlaps on both sides.
    """
    found, wanted = _keys(result, encoding), _keys(gold, encoding)
    if not _two_sided(wanted):
        raise InputError(f"{gold if isinstance(gold, str | os.PathLike) else 'The gold'} has no links with two sides.")
    found_documents, wanted_documents = ({key[0] for key in keys} for keys in (found, wanted))
    if len(found_documents) == len(wanted_documents) == 1:
        found = {(*wanted_documents, source, target) for _, source, target in found}  # type: ignore[misc]
    elif found and not found_documents & wanted_documents:
        raise InputError(
            "The result and the gold name no document pair in common, in their '# source TAB target' lines."
        )
    paired, needed = _two_sided(found), _two_sided(wanted)
    exact = len(paired & needed)
    return Table(
        SentenceScore,
        [
            _score("strict", len(found & wanted), len(found), exact, len(needed)),
            _score("lax", _overlapping(found, wanted), len(found), _overlapping(needed, paired), len(needed)),
            _score("two_sided", exact, len(paired), exact, len(needed)),
        ],
    )


def _keys(links: Links, encoding: str | None) -> set[_Key]:
    if isinstance(links, str | os.PathLike):
        links = read_links(Path(links), encoding)
    elif isinstance(links, SentenceAlignment):
        links = links.links()
    whole = (link if isinstance(link, Link) else Link(tuple(sorted(link[0])), tuple(sorted(link[1]))) for link in links)
    return {(link.documents, link.source, link.target) for link in whole if link.source or link.target}


def _two_sided(links: set[_Key]) -> set[_Key]:
    return {link for link in links if link[1] and link[2]}


def _overlapping(links: set[_Key], others: set[_Key]) -> int:
    partners: defaultdict[tuple[tuple[str, str], int], set[int]] = defaultdict(set)
    for documents, source, target in others:
        for sentence in source:
            partners[documents, sentence].update(target)
    return sum(
        link in others or any(partners[link[0], sentence].intersection(link[2]) for sentence in link[1])
        for link in links
    )


def _score(measure: str, right: int, found: int, recalled: int, wanted: int) -> SentenceScore:
    precision, recall = right / max(found, 1), recalled / wanted
    return SentenceScore(measure, precision, recall, 2 * precision * recall / (precision + recall or 1))
