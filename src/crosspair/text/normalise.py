"""The form in which words are compared. Offsets always refer to the original text, never to this form."""

import re
import unicodedata

# Keyboards differ in which of these letters they give, so writers of Arabic and Persian mix them freely.
_LETTER_FORMS = dict(zip("يىكةۀہأإآٱ", "ییکهههاااا", strict=True))
_OPTIONAL_MARKS = re.compile(
    "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670\u06d6-\u06ed]"
)
_INVISIBLE = re.compile("[\u034f\u180b-\u180d\ufe00-\ufe0f\U000e0100-\U000e01ef]")


class _Replacements(dict[int, str]):
    """A `str.translate` table that fills itself, because listing all of Unicode would slow every start."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Cf" or _OPTIONAL_MARKS.match(character) or _INVISIBLE.match(character):
            self[code] = ""
        elif category == "Nd":
            self[code] = str(unicodedata.digit(character))
        else:
            self[code] = _LETTER_FORMS.get(character, character)
        return self[code]


_REPLACEMENTS = _Replacements()


def normalise(text: str) -> str:
    """Fold case, compatibility forms, digits and Arabic letter forms; drop optional vowels and invisible marks."""
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_REPLACEMENTS)
    # Turkish İ folds to an i with a second dot.
    return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))
