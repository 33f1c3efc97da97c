"""Clean Persian text: Persian letter forms, and the zero-width non-joiner wherever typists omit it or type a space.

Unlike `normalise`, which folds words for comparison, this writes text for people to read. Other scripts are untouched.
"""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

NON_JOINER = "\u200c"

_LETTER = "\u0621-\u063f\u0641-\u065f\u0670-\u06d3\u06d5"  # with the vowel marks
_NEVER_JOINING = "ءآأؤإادذرزژوةۀ"
_FORMS = dict(zip("يىكھہە٠١٢٣٤٥٦٧٨٩", "ییکههه۰۱۲۳۴۵۶۷۸۹", strict=True))
_OTHER_FORM = re.compile(f"[{''.join(_FORMS)}]")
_PRESENTATION_FORMS = re.compile("[\ufb50-\ufd3d\ufdf2\ufe80-\ufefc]+")
_STRETCH = re.compile(f"\u0640(?<=[{_LETTER}]\u0640)\u0640*(?=[{_LETTER}])")
# Word's optional hyphen and the zero-width space look like a non-joiner on the typist's screen.
_STAND_INS = re.compile(f"[\u00ac\u00ad\u200b](?<=[{_LETTER}].)(?=[{_LETTER}])")
_SPACED_NON_JOINER = re.compile(f"\u200c(?<=[{_LETTER}] \u200c)\u200c*")
_PHRASE = re.compile(f"[{_LETTER}][{_LETTER}\u200c]*(?: [{_LETTER}][{_LETTER}\u200c]*)*")

_VERB_PREFIXES = ("می", "نمی", "برمی", "برنمی", "درمی", "درنمی")
_PERSONS = ("یم", "ید", "ند", "م", "ی", "د")
_PLURALS = ("ها", "های", "هایی", "هایم", "هایت", "هایش", "هایمان", "هایتان", "هایشان", "هاست")
_COMPARATIVES = ("تر", "تری", "ترین")
_AFTER_HE = ("ی", "ای", "ام", "ات", "اش", "ایم", "اید", "اند")
_AFTER_YE = ("ام", "اش", "اند", "ایم", "اید")
_ACTIONS = ("بندی", "گذاری", "سازی", "نویسی", "شناسی", "پذیری", "برداری")
_SUFFIXES = _PLURALS + _COMPARATIVES + _ACTIONS + _AFTER_HE[1:]
_NO_STEMS = frozenset(
    ["و", "به", "که", "چه", "نه", "از", "در", "با", "را", "یا", "تا", "بر", "هم", "است", "اگرچه", "بلکه"]
)
_CLOSED_UP = frozenset(["بیشتر", "بیشتری", "بیشترین", "کمتر", "کمتری", "کمترین"])
# General text writes many compounds closed up out of haste, so the form with a non-joiner need not be the commoner.
_SPLIT_SHARE = 0.25
# Two words become a listed compound if it is so many times commoner than their meeting by chance.
_COMPOUND_LIFT = 10


class _Usage(NamedTuple):
    rates: dict[str, float]
    compounds: dict[str, str]  # each listed word with a non-joiner, by its closed-up spelling
    verb_stems: frozenset[str]


def normalise_persian(text: str) -> str:
    """Unify letters and digits, drop stretching, and restore the non-joiner. Line breaks stay as they are."""
    text = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _OTHER_FORM.sub(lambda found: _FORMS[found[0]], text)
    text = _STAND_INS.sub(NON_JOINER, _SPACED_NON_JOINER.sub("", _STRETCH.sub("", text)))
    return _PHRASE.sub(_phrase, text)


def _phrase(found: re.Match[str]) -> str:
    words: list[str] = []
    for word in map(_word, found[0].split(" ")):
        while words and _belong_together(words[-1], word):
            word = _word(words.pop() + NON_JOINER + word)
        words.append(word)
    return " ".join(words)


@lru_cache(1 << 17)
def _word(word: str) -> str:
    parts = [_opened(part) for part in word.split(NON_JOINER) if part]
    whole = NON_JOINER.join(parts)
    return whole.replace(NON_JOINER, "") if whole.replace(NON_JOINER, "") in _CLOSED_UP else whole


def _opened(word: str) -> str:
    """A word with the non-joiners that its typist left out."""
    rates, compounds, _ = _usage()
    rate = rates.get(word, 0)
    if word in compounds:
        return compounds[word] if rates[compounds[word]] >= _SPLIT_SHARE * rate else word
    for prefix in _VERB_PREFIXES:
        if word.startswith(prefix) and _is_verb(rest := word[len(prefix) :]) and not rate:
            return prefix + NON_JOINER + rest
    # نامهای is "names of" or "a letter": the commoner stem wins.
    cuts = [(word.removesuffix(suffix), suffix) for suffix in _SUFFIXES if word.endswith(suffix)]
    stem_rate, stem, suffix = max(((_rate(cut[0]), *cut) for cut in cuts if _takes(*cut)), default=(0, "", ""))
    if stem_rate <= 5 * rate or (rate and suffix not in _PLURALS):
        return word
    return _opened(stem) + ("" if stem[-1] in _NEVER_JOINING else NON_JOINER) + suffix


def _takes(stem: str, suffix: str) -> bool:
    return len(stem) > 2 and (suffix not in _AFTER_HE or stem[-1] == "ه")


def _rate(word: str) -> float:
    rates, compounds, _ = _usage()
    return max(rates.get(word, 0), rates.get(compounds.get(word, ""), 0))


@lru_cache(1 << 18)
def _belong_together(first: str, second: str) -> bool:
    rates = _usage().rates
    if first in _VERB_PREFIXES:
        # Alone, می is also wine and the month of May.
        return _is_verb(second) or first + NON_JOINER + second in rates or (first != "می" and second not in _NO_STEMS)
    if first in _NO_STEMS or second in _NO_STEMS:
        return False
    if second in _PLURALS + _COMPARATIVES + _ACTIONS:
        return True
    if (first[-1] == "ه" and second in _AFTER_HE) or (first[-1] == "ی" and second in _AFTER_YE):
        return True
    last, following = first.rpartition(NON_JOINER)[2], second.partition(NON_JOINER)[0]
    together = rates.get(last + NON_JOINER + following, 0)
    return together > _COMPOUND_LIFT * rates.get(last, 0) * rates.get(following, 0)


def _is_verb(word: str) -> bool:
    stems = _usage().verb_stems
    return any(word.endswith(ending) and word.removesuffix(ending) in stems for ending in _PERSONS) or (
        word in stems and word.endswith(("د", "ت"))  # a past stem is a verb by itself
    )


@cache
def _usage() -> _Usage:
    from wordfreq import get_frequency_dict

    rates = get_frequency_dict("fa")
    split = [word for word in rates if NON_JOINER in word and all(word.split(NON_JOINER))]
    verbs = [rest for prefix, _, rest in (word.partition(NON_JOINER) for word in split) if prefix in _VERB_PREFIXES]
    stems = {verb.removesuffix(ending) for verb in verbs for ending in ("", *_PERSONS) if verb.endswith(ending)}
    compounds = {word.replace(NON_JOINER, ""): word for word in reversed(split)}
    return _Usage(rates, compounds, frozenset(stem for stem in stems if len(stem) > 1))
