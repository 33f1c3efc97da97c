"""What each character means to the tokeniser."""

import sys
import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

UNSEEN, SEPARATOR, LINE_BREAK, SIGN, MARK, NON_JOINER = range(6)
# Letters. A word ends where the kind of letter changes, as in "LibreOffice에서".
ALPHANUMERIC, ARABIC, KATAKANA, HIRAGANA, OTHER_LETTER, HAN, UNSPACED, LEADING_VOWEL = range(6, 14)

_KIND_BY_SCRIPT = {
    # One kind for three scripts keeps a word whole when a look-alike letter is slipped into it.
    **dict.fromkeys(["LATIN", "GREEK", "CYRILLIC", "MODIFIER"], ALPHANUMERIC),
    **dict.fromkeys(["CJK", "IDEOGRAPHIC", "YI"], HAN),
    **dict.fromkeys(["THAI", "LAO", "KHMER", "MYANMAR"], UNSPACED),
    "ARABIC": ARABIC,
    "KATAKANA": KATAKANA,
    "HIRAGANA": HIRAGANA,
}
_KIND_BY_CHARACTER = {
    **dict.fromkeys("\n\r\v\f\x85\u2028\u2029", LINE_BREAK),
    **dict.fromkeys("+#", SIGN),
    # Letters by category, which only lengthen or finish the letter before them.
    **dict.fromkeys("ـーｰﾞﾟะาำະາຳ", MARK),
    **dict.fromkeys("เแโใไເແໂໃໄ", LEADING_VOWEL),
    "\u200c": NON_JOINER,
}

_kinds = np.full(sys.maxunicode + 1, UNSEEN, np.uint8)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def kinds_of(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """The kind of each code point. The table fills as characters turn up, which keeps the start quick."""
    kinds = _kinds.take(codes)
    if kinds.all():
        return kinds
    for code in np.flatnonzero(np.bincount(codes[kinds == UNSEEN])).tolist():
        _kinds[code] = kind_of(chr(code))
    return _kinds.take(codes)


def are_unspaced(words: Sequence[str]) -> NDArray[np.bool_]:
    """Whether each word is in a script whose tokens overlap."""
    return kinds_of(code_points("".join(word[0] for word in words))) >= HAN


def kind_of(character: str) -> int:
    if character in _KIND_BY_CHARACTER:
        return _KIND_BY_CHARACTER[character]
    category = unicodedata.category(character)
    if category == "Nd":
        return ALPHANUMERIC
    if category[0] == "M" or category == "Cf":
        return MARK
    if category[0] != "L" and category != "Nl":
        return SEPARATOR
    plain = unicodedata.normalize("NFKC", character)[0]
    if not plain.isalnum():  # a vowel sign drawn on a space
        return MARK
    return _KIND_BY_SCRIPT.get(unicodedata.name(plain, "").partition(" ")[0], OTHER_LETTER)
