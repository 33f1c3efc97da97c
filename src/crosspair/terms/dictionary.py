"""The user's lexicons in full. Terms need entries for words that they hold only inflected, or inside a compound."""

import os
from pathlib import Path

from crosspair.lexicon.dictionaries import fit_to_text, read_lexicon
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Lexicons, Name
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers


def listed(given: Lexicons | None) -> list[Name | Lexicon]:
    return [given] if isinstance(given, str | os.PathLike | Lexicon) else list(given or [])


def whole_lexicon(
    given: Lexicons | None, source: Corpus, target: Corpus, encoding: str | None, workers: Workers
) -> Lexicon:
    """All the entries, turned to run from source to target."""
    turned = []
    for item in listed(given):
        lexicon = item if isinstance(item, Lexicon) else read_lexicon(Path(item), encoding, workers)
        fitted = fit_to_text(lexicon, "The lexicon" if item is lexicon else str(item), source, target)
        as_given = lexicon.over(source.vocabulary, target.vocabulary)
        same_way = len(as_given) == len(fitted) and (as_given.sources == fitted.sources).all()
        turned.append(lexicon if same_way else lexicon.reversed())
    return Lexicon.merge(turned)
