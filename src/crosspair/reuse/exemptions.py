"""Sentences that two honest texts may share: entries of a bibliography, lists of names, and boilerplate."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from crosspair.arrays import Flags, Ints
from crosspair.reuse.side import CASELESS, NAME, NUMBER, PLAIN, Side

_SURNAME = r"[^\W\d_a-z][\w'’-]+"
_INITIALS = r"[^\W\d_a-z]\.(?:[ -]?[^\W\d_a-z]\.)*"
# The opening of a line such as "[3] Smith, J. (1999)", "Smith JA, Lee B." or "[3] J. Smith and B. Lee".
_ENTRY = re.compile(
    rf"^[ \t]*(?:\[\w{{1,12}}\]|\d{{1,3}}[.)]?|[-•*])?[ \t]*(?:(?:van|von|de|der|den|di|le|la) )*"
    rf"(?:{_SURNAME}(?: {_SURNAME})?, (?:{_INITIALS}|{_SURNAME}(?: {_INITIALS})?(?:[.:;/]| ?\(\d{{4}}\w?\)[.:]))"
    rf"|{_SURNAME} [A-Z]{{1,3}}(?:,|\.| \(| et al)"
    rf"|{_INITIALS} {_SURNAME}(?:,|\.|:| and | und | et | & ))",
    re.MULTILINE,
)
_NOTICES = (
    "ll rights reserved",
    "hereby declare",
    "terms of the Creative Commons",
    "licensed under a Creative Commons",
    "terms of the GNU",
    "in partial fulfil",
    "no competing interests",
    "no conflict of interest",
    "lle Rechte vorbehalten",
    "ous droits réservés",
    "odos los derechos reservados",
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_LINE = re.compile(r"[^\r\n]*(?:\r?\n|\r|$)")
_LONGEST_ENTRY = 600  # characters
_WRAPPED_LINE = 55, 125  # the lengths of a line that may go on in the next
FEWEST_WORDS = 3  # the items of a list are no sentences
_MOSTLY_NAMES = 0.72
_WORDS_OF_PROSE = 3  # a list of names has few lower-case words longer than "and" or "van"
_BOILERPLATE_DOCUMENTS, _CROWD = 4, 20
_OWN_TEXT = 0.3  # the share of a document that must be its own, for it not to be just another copy


def exempt_sentences(side: Side) -> Flags:
    return _formulas(side) | _names(side) | (side.tokens.lengths < FEWEST_WORDS)


def first_copies(side: Side) -> Ints:
    """For each sentence, the first one with the same words."""
    tokens = side.tokens
    hashes = np.random.default_rng(0).integers(0, 2**64, len(side.stems), np.uint64)[tokens.values]
    _, firsts, copies = np.unique(np.add.reduceat(hashes, tokens.bounds[:-1]), return_index=True, return_inverse=True)
    return firsts[copies]


def _formulas(side: Side) -> Flags:
    listed = np.zeros(len(side), np.bool_)
    keys = side.documents.astype(np.int64) << 32 | side.starts
    for document, text in enumerate(side.corpus.texts):
        for start, end in [*_references(text), *_notices(text)]:
            listed[slice(*np.searchsorted(keys, [document << 32 | start, document << 32 | end]))] = True
    return listed


def _references(text: str) -> Iterator[tuple[int, int]]:
    for start, following in pairwise([*(found.start() for found in _ENTRY.finditer(text)), len(text)]):
        end = _entry_end(text, start, following)
        if end - start <= _LONGEST_ENTRY and _YEAR.search(text, start, end):
            yield start, end


def _notices(text: str) -> Iterator[tuple[int, int]]:
    """The lines that hold a legal formula. One language is enough, as a match needs both of its sentences."""
    for formula in _NOTICES:
        at = text.find(formula)
        while at >= 0:
            start = text.rfind("\n", max(at - _LONGEST_ENTRY, 0), at) + 1
            end = _entry_end(text, start, len(text)) if at - start < _LONGEST_ENTRY else 0
            if at < end <= start + _LONGEST_ENTRY:
                yield start, end
            at = text.find(formula, at + 1)


def _entry_end(text: str, start: int, following: int) -> int:
    """An entry is a line or, in wrapped text, a few."""
    for line in _LINE.finditer(text, start, min(following, start + _LONGEST_ENTRY + 1)):
        if not _WRAPPED_LINE[0] <= len(line[0]) <= _WRAPPED_LINE[1] or line[0].rstrip().endswith("."):
            return line.end()
    return following


def _names(side: Side) -> Flags:
    shapes = side.words.shapes
    cased = side.count(shapes != CASELESS)
    named = side.count((shapes == NAME) | (shapes == NUMBER))
    listed = (named > _MOSTLY_NAMES * cased) & (2 * cased >= side.tokens.lengths) & (side.count(shapes == NAME) > 0)
    listed &= side.count((shapes == PLAIN) & side.long_stems[side.words.stems]) < _WORDS_OF_PROSE
    # Prose in capitals looks like names, but has the commonest words too.
    common = side.rates > max(0.004, 2 * side.rates.min())
    return listed & (side.count(common[side.words.stems] & (shapes == NAME)) < 0.15 * cased)


def boilerplate(side: Side, copies: Ints, are_checked: bool) -> Flags:
    """What stands word for word in several documents that otherwise differ, such as a licence or a declaration.

    Where those are themselves being checked, a few may well have copied, so it takes most of them.
    """
    enough = (
        np.clip(len(side.corpus) // 2 + 1, _BOILERPLATE_DOCUMENTS, _CROWD) if are_checked else _BOILERPLATE_DOCUMENTS
    )

    def holders(counted: Flags) -> Ints:
        pairs = np.unique(copies[counted].astype(np.int64) << 32 | side.documents[counted])
        return np.bincount(pairs >> 32, minlength=len(side))[copies]

    repeated = holders(np.ones(len(side), np.bool_)) >= enough
    if not repeated.any():
        return repeated
    own, whole = (np.bincount(side.documents, lengths) for lengths in (side.lengths * ~repeated, side.lengths))
    return holders((own >= _OWN_TEXT * whole)[side.documents]) >= enough
