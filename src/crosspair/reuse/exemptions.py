"""Sentences that two honest texts may share: entries of a bibliography, lists of names, and boilerplate."""

import re

import numpy as np

from crosspair.arrays import Flags, Ints
from crosspair.reuse.side import CASELESS, NAME, NUMBER, Side

_SURNAME = r"[^\W\d_a-z][\w'’-]+"
_INITIALS = r"[^\W\d_a-z]\.(?:[ -]?[^\W\d_a-z]\.)*"
# The opening of a line such as "[3] Smith, J. (1999)", "Smith JA, Lee B." or "[3] J. Smith and B. Lee".
_ENTRY = re.compile(
    rf"^[ \t]*(?:\[\w{{1,12}}\]|\d{{1,3}}[.)]?|[-•*])?[ \t]*(?:(?:van|von|de|der|den|di|le|la) )*"
    rf"(?:{_SURNAME}(?: {_SURNAME})?, (?:{_INITIALS}|{_SURNAME}(?: {_INITIALS})?(?:[.:;/]| ?\(\d{{4}}|, and | & ))"
    rf"|{_SURNAME} [A-Z]{{1,3}}(?:,|\.| \(| et al)"
    rf"|{_INITIALS} {_SURNAME}(?:,|\.|:| and | und | et | & ))",
    re.MULTILINE,
)
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_LINE = re.compile(r"[^\r\n]*(?:\r?\n|\r|$)")
_LONGEST_ENTRY = 600  # characters
_WRAPPED_LINE = 55, 125  # the lengths of a line that may go on in the next
_MOSTLY_NAMES = 0.72
_BOILERPLATE_DOCUMENTS = 4
_OWN_TEXT = 0.3  # the share of a document that must be its own, for it not to be just another copy


def exempt_sentences(side: Side, copies: Ints) -> Flags:
    """`copies` is the first sentence with the same words as each."""
    return _references(side) | _names(side) | _boilerplate(side, copies)


def first_copies(side: Side) -> Ints:
    tokens = side.tokens
    hashes = np.random.default_rng(0).integers(0, 2**64, len(side.stems), np.uint64)[tokens.values]
    _, firsts, copies = np.unique(np.add.reduceat(hashes, tokens.bounds[:-1]), return_index=True, return_inverse=True)
    return firsts[copies]


def _references(side: Side) -> Flags:
    listed = np.zeros(len(side), np.bool_)
    keys = side.documents.astype(np.int64) << 32 | side.starts
    for document, text in enumerate(side.corpus.texts):
        starts = [found.start() for found in _ENTRY.finditer(text)]
        for start, following in zip(starts, [*starts[1:], len(text)], strict=False):
            end = _entry_end(text, start, following)
            if end - start <= _LONGEST_ENTRY and _YEAR.search(text, start, end):
                listed[slice(*np.searchsorted(keys, [document << 32 | start, document << 32 | end]))] = True
    return listed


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
    # Prose in capitals looks like names, but has the commonest words too.
    common = side.rates > max(0.004, 2 * side.rates.min())
    return listed & (side.count(common[side.words.stems] & (shapes == NAME)) < 0.15 * cased)


def _boilerplate(side: Side, copies: Ints) -> Flags:
    """What stands word for word in several documents that otherwise differ, such as a licence or a declaration."""

    def holders(counted: Flags) -> Ints:
        pairs = np.unique(copies[counted].astype(np.int64) << 32 | side.documents[counted])
        return np.bincount(pairs >> 32, minlength=len(side))[copies]

    repeated = holders(np.ones(len(side), np.bool_)) >= _BOILERPLATE_DOCUMENTS
    if not repeated.any():
        return repeated
    own, whole = (np.bincount(side.documents, lengths) for lengths in (side.lengths * ~repeated, side.lengths))
    return holders((own >= _OWN_TEXT * whole)[side.documents]) >= _BOILERPLATE_DOCUMENTS
