"""What is known of a language in general: how common its words are, which are function words, and their lemmas."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats
from crosspair.lexicon.rates import general_rates
from crosspair.text.characters import HAN, kind_of
from crosspair.text.normalise import normalise

DATA = Path(__file__).with_name("data")
RAREST = 5e-7  # the rate given to a word that the general list lacks

_FUNCTION_RATE = 1e-3
_CONNECTOR_RATE = 8e-3
_SHORTEST_BASE = 3
_COMMON_ENDINGS = "(?<=.)[aeiouysаеиоуыя]+$"
_LEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}


class FunctionWords(NamedTuple):
    every: frozenset[str]
    markers: frozenset[str]  # come before noun phrases
    connectors: frozenset[str]  # may stand inside a term

    @staticmethod
    def commonest(rates: Mapping[str, float], least_rate: float = _FUNCTION_RATE) -> "FunctionWords":
        every = frozenset(
            word for word, rate in rates.items() if rate >= (_CONNECTOR_RATE if _is_han(word) else least_rate)
        )
        return FunctionWords(every, every, frozenset(word for word in every if rates[word] >= _CONNECTOR_RATE))


def rates_of(words: Sequence[str], language: str) -> Floats:
    rates = general_rates(language)
    return np.array([rates.get(word, RAREST) for word in words])


@cache
def function_words(language: str) -> FunctionWords:
    listed = _described(language)
    if not listed:
        return FunctionWords.commonest(general_rates(language))
    connectors, markers, others = (
        frozenset(normalise(listed[kind]).split()) for kind in ("connectors", "markers", "others")
    )
    return FunctionWords(connectors | markers | others, connectors | markers, connectors)


def lemmas_of(words: Sequence[str], language: str) -> list[str] | None:
    """Each word's normalised dictionary form, or None for a language without a lemmatiser."""
    from simplemma import Lemmatizer
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _LEMMA_CODES.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return None
    lemmatise = Lemmatizer().lemmatize
    return [normalise(lemmatise(word, code)) if word.isalpha() else word for word in words]


def noun_bases(words: Sequence[str], language: str) -> tuple[list[str], Flags]:
    """What a noun or adjective shares with its inflected forms, and whether each word is a dictionary form.

    `setting` stays apart from `set`.
    """
    described, lemmas = _described(language), lemmas_of(words, language)
    verbs = re.compile(described.get("verbs", "(?!)"))
    bases = [
        word.removesuffix("s") if word != lemma and verbs.search(f"{word}>{lemma}") else lemma
        for word, lemma in zip(words, lemmas or words, strict=True)
    ]
    listed = set(bases)
    if lemmas is None or "endings" in described:
        endings = re.compile(described.get("endings", _COMMON_ENDINGS))
        bases = [word[:_SHORTEST_BASE] + endings.sub("", word[_SHORTEST_BASE:]) for word in words]
    return bases, np.array([word in listed for word in words])


def vague_words(language: str) -> list[str]:
    return _described(language).get("vague", "").split()


def _described(language: str) -> dict[str, str]:
    return tomllib.loads((DATA / "function_words.toml").read_text("utf-8")).get(language, {})


def _is_han(word: str) -> bool:
    """A character is part of many words, so only the very commonest are function words."""
    return len(word) == 1 and kind_of(word) == HAN
