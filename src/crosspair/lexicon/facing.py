"""How a user's dictionary fits the text at hand: which way round, how much of it, and whether at all."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN, identify_language

logger = logging.getLogger(__name__)

FIRM = 0.2  # in both directions, for an entry to show which languages a file is in
MIN_TOKENS = 100  # below this, a text may well share no word with the right dictionary
MIN_WORDS = 50  # below this, a word list's language cannot be told
WELL_COVERED = 0.3
OFTEN_MET = 0.25  # of the entries with one word in the texts, the share with both that clears a narrow glossary


class Usage(NamedTuple):
    """The words of a text."""

    find: Callable[[Sequence[str]], Ints | list[int]]  # each word's number, or -1
    word_counts: Ints
    language: str

    @staticmethod
    def of(corpus: Corpus) -> "Usage":
        number_of = corpus.vocabulary.get
        return Usage(lambda words: [number_of(word, -1) for word in words], corpus.word_counts, corpus.language)

    def counts(self, words: Sequence[str]) -> Floats:
        return np.append(self.word_counts, 0.0)[self.find(words)]

    def share(self, words: Sequence[str], listed: Ints) -> float:
        """The share of the text's tokens that are among the listed words."""
        return float(self.counts(words)[np.unique(listed)].sum()) / max(int(self.word_counts.sum()), 1)


NO_TEXT = Usage(lambda words: [-1] * len(words), np.empty(0, np.int64), UNKNOWN)


def fit_to_text(lexicon: Lexicon, name: str, source: Corpus, target: Corpus) -> Lexicon:
    """The entries that apply to two corpora, turned the way that explains more of them, and numbered as they are."""
    return facing(lexicon, name, source, target).over(source.vocabulary, target.vocabulary)


def facing(lexicon: Lexicon, name: str, source: Corpus, target: Corpus) -> Lexicon:
    """The whole lexicon, turned the way that explains more of two corpora. Says how much of them it covers."""
    turned = oriented(lexicon, name, Usage.of(source), Usage.of(target))
    fitted = turned.over(source.vocabulary, target.vocabulary)
    logger.log(
        logging.INFO if len(fitted) else logging.WARNING,
        "%s covers %.0f%% of the source text and %.0f%% of the target text. %s of its %s word pairs apply.",
        name if turned is lexicon else f"{name}, turned round,",
        *(100 * share for share in coverage(turned, source, target)),
        f"{len(fitted):,}",
        f"{len(turned):,}",
    )
    return turned


def oriented(lexicon: Lexicon, name: str, source: Usage, target: Usage) -> Lexicon:
    """The lexicon or its reverse, whichever explains more of the texts. One for other languages is refused."""
    # Names and stray foreign words stand for themselves, and so say nothing of the languages.
    sources, targets = np.array(lexicon.source_words, object), np.array(lexicon.target_words, object)
    telling = lexicon.keep(sources[lexicon.sources] != targets[lexicon.targets])
    if _fit(telling.reversed(), source, target) > _fit(telling, source, target):
        lexicon, telling = lexicon.reversed(), telling.reversed()
    _check_languages(telling.keep(np.minimum(telling.forward, telling.backward) >= FIRM), name, source, target)
    return lexicon


def coverage(lexicon: Lexicon, source: Corpus, target: Corpus) -> list[float]:
    """The share of each side's tokens that have an entry."""
    return [
        Usage.of(source).share(lexicon.source_words, lexicon.sources),
        Usage.of(target).share(lexicon.target_words, lexicon.targets),
    ]


def _entry_counts(lexicon: Lexicon, source: Usage, target: Usage) -> tuple[Floats, Floats]:
    return source.counts(lexicon.source_words)[lexicon.sources], target.counts(lexicon.target_words)[lexicon.targets]


def _fit(lexicon: Lexicon, source: Usage, target: Usage) -> float:
    """Grows with the entries whose words occur, and most with those of which both do."""
    sources, targets = np.sqrt(_entry_counts(lexicon, source, target))
    return float((np.minimum(lexicon.forward, lexicon.backward) * (sources * targets + sources + targets)).sum())


def _check_languages(firm: Lexicon, name: str, source: Usage, target: Usage) -> None:
    """Refuse a file that covers little of one side, and whose words for that side are in another language."""
    sources, targets = _entry_counts(firm, source, target)
    if np.count_nonzero(sources * targets) > OFTEN_MET * np.count_nonzero(sources + targets):
        return
    sides = (firm.source_words, firm.sources), (firm.target_words, firm.targets)
    for side, text in enumerate((source, target)):
        share = text.share(*sides[side])
        if share >= WELL_COVERED or text.word_counts.sum() < MIN_TOKENS or (share and len(firm) < MIN_WORDS):
            continue
        languages = [identify_language([words[number] for number in np.unique(listed)]) for words, listed in sides]
        if languages[side] != text.language and UNKNOWN not in (languages[side], text.language):
            wanted = " and ".join(one.language for one in (source, target) if one is not NO_TEXT)
            which = "" if source is NO_TEXT else ("source ", "target ")[side]
            raise InputError(
                f"{name} seems to be for other languages: its words look like {' and '.join(languages)}, the texts are "
                f"in {wanted}, and it translates {share:.0%} of the {which}text. "
                f"Give a file for {wanted}, or leave it out."
            )
