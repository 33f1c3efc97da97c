"""Sorts documents by language, and tells where spelling alone cannot bridge two languages."""

from collections import Counter, defaultdict

import numpy as np

from crosspair.lexicon.facing import coverage
from crosspair.lexicon.lexicon import Lexicon
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN, identify_language
from crosspair.workers import Workers

_SAMPLED_DOCUMENTS = 100
_GLIMPSE = 300  # characters; a document of under half as many is taken to be in the commonest language
_STRAY_SHARE = 0.01
_ENOUGH_COVERAGE = 0.4  # the share of one side's tokens that have a partner on the other

# Languages that share a script and so many roots, loanwords and names that spelling finds most translated passages.
_KINDRED = (
    "af ast br ca cs cy da de en eo es fr fy gl hr bs is it la lb lt lv nb nl nn no oc pl pt ro sk sl sq sv wa an",
    "be bg mk ru sr uk",
    "id ms jv",
)


def by_language(corpus: Corpus, given: str | None, workers: Workers) -> list[Corpus]:
    """A corpus for each language, since a word's rarity means something only among its own. A given language holds."""
    if given or len(corpus) == 1:
        return [corpus]
    sample = Counter(_glimpse(text) for text in corpus.texts[:: max(1, len(corpus) // _SAMPLED_DOCUMENTS)])
    del sample[""]
    if not sample or sample.most_common(1)[0][1] >= (1 - _STRAY_SHARE) * sample.total():
        return [corpus]
    main, groups = sample.most_common(1)[0][0], defaultdict(list)
    for number, text in enumerate(corpus.texts):
        groups[main if _glimpse(text) in (main, "") else identify_language([text])].append(number)
    parts = [corpus] if len(groups) == 1 else [corpus.reordered(np.array(own), workers) for own in groups.values()]
    return [part for part in parts if part.words]


def bridges(given: Lexicon, suspicious: Corpus, source: Corpus) -> bool:
    """Whether the ordinary words of two texts can be compared, and not only their names, numbers and cognates."""
    return (
        suspicious.language == source.language != UNKNOWN
        or max(coverage(given, suspicious, source)) >= _ENOUGH_COVERAGE
    )


def are_kindred(suspicious: Corpus, source: Corpus) -> bool:
    return any({suspicious.language, source.language} <= set(kin.split()) for kin in _KINDRED)


def _glimpse(text: str) -> str:
    middle = max(len(text) - _GLIMPSE, 0) // 2
    return identify_language([text[middle : middle + _GLIMPSE]]) if 2 * len(text) >= _GLIMPSE else ""
