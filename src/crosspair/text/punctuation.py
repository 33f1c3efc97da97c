"""What each character means to the sentence splitter and the sentence aligner."""

import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

from crosspair.text.characters import HAN, HIRAGANA, KATAKANA, LINE_BREAK, MARK, code_points, kind_of

Roles = NDArray[np.uint8]

_UNSEEN, BREAK, SPACE = range(3)
# These may end a sentence. The first four also occur inside words, numbers and addresses.
DOT, ELLIPSIS, QUESTION, EXCLAMATION, WIDE_QUESTION, WIDE_EXCLAMATION, STOP = range(3, 10)
# These stay with the sentence that they follow.
CLOSING_BRACKET, CLOSING_QUOTE, QUOTE, INVISIBLE = range(10, 14)
OPENING_QUOTE, OPENING_BRACKET, COLON, SEMICOLON, COMMA, DASH, SYMBOL = range(14, 21)
DIGIT, UPPER, LOWER, CASELESS, THAI, SYLLABLE, IDEOGRAPH = range(21, 28)

_ROLE_BY_CHARACTER = {
    character: role
    for characters, role in {
        ".．․﹒": DOT,
        "…⋯": ELLIPSIS,
        "?‽⁇⁈\u037e": QUESTION,
        "!‼⁉": EXCLAMATION,
        "？﹖؟፧᥅꘏": WIDE_QUESTION,
        "！﹗߹᥄": WIDE_EXCLAMATION,
        "。｡︒۔։।॥።፨။។៕།༎܀܁܂᙮᠃᠉᱾᱿꓿꘎꛳꯫᭞᭟꧈꧉๚๛": STOP,
        "”»›」』｣〞〟": CLOSING_QUOTE,
        "\"'’＂": QUOTE,
        "“‘«‹„‚「『｢〝": OPENING_QUOTE,
        ":：": COLON,
        ";；؛፤": SEMICOLON,
        ",，、､،፣": COMMA,
        "\u200b": SPACE,
    }.items()
    for character in characters
}
_ROLE_BY_CATEGORY = {"Pe": CLOSING_BRACKET, "Ps": OPENING_BRACKET, "Pd": DASH, "Nd": DIGIT, "Lu": UPPER, "Ll": LOWER}

_roles = np.full(sys.maxunicode + 1, _UNSEEN, np.uint8)


def roles_of(text: str) -> Roles:
    """The role of each character."""
    codes = code_points(text)
    roles = _roles.take(codes)
    if roles.all():
        return roles
    unseen = np.flatnonzero(np.bincount(codes[roles == _UNSEEN]))
    _roles[unseen] = [_role_of(chr(code)) for code in unseen.tolist()]
    return _roles.take(codes)


def _role_of(character: str) -> int:
    if character in _ROLE_BY_CHARACTER:
        return _ROLE_BY_CHARACTER[character]
    kind, category = kind_of(character), unicodedata.category(character)
    if kind == LINE_BREAK:
        return BREAK
    if character.isspace() or category == "Cc":
        return SPACE
    if category == "Cf":
        return INVISIBLE
    if "\u0e01" <= character <= "\u0eff" and category[0] in "LM":  # Lao too
        return THAI
    if kind == HAN:
        return IDEOGRAPH
    if kind in (HIRAGANA, KATAKANA) or "가" <= character <= "힣":
        return SYLLABLE
    if kind == MARK or "\u10d0" <= character <= "\u10ff":  # Georgian has capitals, but opens no sentence with one
        return CASELESS
    return _ROLE_BY_CATEGORY.get(category, CASELESS if category[0] == "L" else SYMBOL)
