"""Pairs of texts from translation units, which may hold any number of languages."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from crosspair.errors import InputError
from crosspair.text.language import UNKNOWN, primary_language

logger = logging.getLogger(__name__)

_SAMPLE_UNITS = 2000

Unit = dict[str, str]  # text by language tag, the declared source first


class MissingLanguageError(InputError):
    """A file has no text in a language that was asked for."""


def language_tag(language: str) -> str:
    return language.strip().lower().replace("_", "-")


def pairs_in_units(
    units: Iterable[Unit], place: object, source_language: str | None, target_language: str | None
) -> Iterator[tuple[str, str]]:
    """Each unit's text in two languages, with "" for a side that it lacks."""
    units = iter(units)
    sample = list(islice(units, _SAMPLE_UNITS))
    source, target = choose_languages(sample, place, source_language, target_language)
    for unit in chain(sample, units):
        yield unit.get(tag_in(unit, source, target), ""), unit.get(tag_in(unit, target, source), "")


def choose_languages(
    sample: list[Unit] | list[dict[str, list[str]]], place: object, source: str | None, target: str | None
) -> tuple[str, str]:
    """Languages that are not named are the commonest, with the declared source first."""
    counts = Counter(language for unit in sample for language in dict.fromkeys(map(primary_language, unit)))
    present = [language for language, _ in counts.most_common()]
    given = [language_tag(language) for language in (source, target) if language]
    # A memory may pair two variants of one language, such as zh-CN and zh-TW.
    choices = present if len(present) > 1 else list(dict.fromkeys(tag for unit in sample for tag in unit))
    if len(choices) < 2:
        raise InputError(f"{place}: has no translation units in two languages.")
    lacking = [tag for tag in given if primary_language(tag) not in present]
    if len(lacking) > (UNKNOWN in present):  # text whose language is not declared stands for any one
        raise MissingLanguageError(f"{place}: has no text in {lacking[0]!r}, only in {', '.join(choices)}.")
    source, target = (
        language and (UNKNOWN if language_tag(language) in lacking else language_tag(language))
        for language in (source, target)
    )
    taken = {form for tag in (source, target) if tag for form in (tag, primary_language(tag))}
    free = (choice for choice in choices if choice not in taken)
    chosen = source or next(free), target or next(free)
    if len(choices) > 2 and len(given) < 2:
        logger.warning(
            "%s holds %s. Reading %s and %s; choose with --src-lang and --tgt-lang.", place, ", ".join(choices), *chosen
        )
    return chosen


def tag_in(tags: Iterable[str], wanted: str, other: str) -> str:
    """The tag that stands for `wanted`: itself, or another variant of its language."""
    if wanted in tags:
        return wanted
    language = primary_language(wanted)
    return next((tag for tag in tags if primary_language(tag) == language and tag != other), wanted)
