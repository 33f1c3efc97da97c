"""How common words are in general text."""

from collections.abc import Mapping
from functools import cache

from crosspair.text.normalise import normalise

_FREQUENCY_CODES = {"no": "nb", "nn": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}


@cache
def general_rates(language: str) -> Mapping[str, float]:
    """Each common word's share of general text. Empty for a language without a list."""
    import wordfreq

    code = _FREQUENCY_CODES.get(language, language)
    if code not in wordfreq.available_languages("small"):
        return {}
    return {normalise(word): rate for word, rate in reversed(wordfreq.get_frequency_dict(code, "small").items())}
