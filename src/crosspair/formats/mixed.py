"""Splits a collection that holds several languages, such as one site's crawl, into a source and a target."""

import logging
import re
from collections import Counter

from crosspair.errors import InputError
from crosspair.formats.skips import PassedOver, Skips
from crosspair.text.corpus import Corpus
from crosspair.text.document import Document
from crosspair.text.language import UNKNOWN, identify_language, primary_language
from crosspair.workers import Workers, slices

logger = logging.getLogger(__name__)

LABEL = "language"  # the field in which a crawl may give a page's language

_CODE = re.compile(r"[a-z]{2}([-_][a-z0-9]{2,4})?", re.IGNORECASE)
_PIECES = 3
_PIECE_CHARACTERS = 600
_DOCUMENTS_PER_STEP = 500
_NOTABLE_SHARE = 0.25  # of the smaller side, for a third language to be worth a warning


def split_by_language(
    mixed: Corpus, wanted: tuple[str | None, str | None], skips: Skips, workers: Workers
) -> tuple[Corpus, Corpus]:
    """Languages that are not named are the commonest. English, or else the commoner, is then the target."""
    fields = mixed.fields

    def identify(rows: slice) -> list[str]:
        return [_language(mixed.texts[row], fields[row].get(LABEL)) for row in range(rows.start, rows.stop)]

    steps = slices(len(mixed), _DOCUMENTS_PER_STEP)
    languages = [language for part in workers.stream(identify, steps, "Telling languages apart") for language in part]
    chosen = _choose(Counter(languages), wanted, skips.name)
    for id_, language in zip(mixed.ids, languages, strict=True):
        if language not in chosen:
            skips.add(PassedOver(id_, "in no known language" if language == UNKNOWN else f"in {language}"))
    skips.settle(len(mixed))

    def side(language: str, skipped: bool) -> Corpus:
        rows = (row for row, found in enumerate(languages) if found == language)
        documents = (Document(mixed.ids[row], mixed.texts[row], fields[row]) for row in rows)
        return Corpus.of(documents, language, workers, mixed.skipped if skipped else ())

    return side(chosen[0], True), side(chosen[1], False)


def _language(text: str, label: object) -> str:
    if isinstance(label, str) and _CODE.fullmatch(label):
        return primary_language(label)
    if len(text) > _PIECES * _PIECE_CHARACTERS:
        starts = ((2 * piece + 1) * len(text) // (2 * _PIECES) - _PIECE_CHARACTERS // 2 for piece in range(_PIECES))
        text = "".join(text[start : start + _PIECE_CHARACTERS] for start in starts)
    return identify_language([text])


def _choose(counts: Counter[str], wanted: tuple[str | None, str | None], name: str) -> tuple[str, str]:
    del counts[UNKNOWN]
    found = ", ".join(f"{language} ({count:,})" for language, count in counts.most_common(8)) or "no known language"
    source, target = (language and primary_language(language) for language in wanted)
    if source and source == target:
        raise InputError(f"{name} cannot be split into {source} and {target}. Give the two sides separately.")
    for language in filter(None, (source, target)):
        if not counts[language]:
            raise InputError(f"{name} has no document in {language!r}, only in {found}.")
    others = [language for language, _ in counts.most_common() if language not in (source, target)]
    if len(others) < (missing := (not source) + (not target)):
        raise InputError(f"{name} has documents only in {found}. Give a second collection in another language.")
    picked = sorted(others[:missing], key=lambda language: (language == "en", counts[language]))
    chosen = source or picked[0], target or picked[-1]
    smaller = min(counts[language] for language in chosen)
    doubtful = missing and len(others) > missing and counts[others[missing]] >= _NOTABLE_SHARE * smaller
    advice = " Choose others with --src-lang and --tgt-lang." if doubtful else ""
    level = logging.WARNING if doubtful else logging.INFO
    logger.log(level, "%s holds %s. Pairing %s with %s.%s", name, found, *chosen, advice)
    return chosen
