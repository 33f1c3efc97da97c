"""The terms that words are indexed under."""

from collections.abc import Sequence

import Stemmer

from crosspair.lexicon.stems import stem


def terms_of(words: Sequence[str], language: str) -> list[str]:
    """Each word's Snowball stem, or its crude stem in a language that Snowball lacks."""
    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except (KeyError, UnicodeError):
        return list(map(stem, words))
    return [term or word for term, word in zip(stemmer.stemWords(words), words, strict=True)]
