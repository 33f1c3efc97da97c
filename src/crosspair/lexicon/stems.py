"""A stemmer for every language: crude, but it pools a word's forms well enough to learn from little text."""

from collections.abc import Sequence

import numpy as np

from crosspair.arrays import Ints
from crosspair.lexicon.lexicon import Lexicon, best_of
from crosspair.text.tokenise import number_words

_STEM_LETTERS = 6
_SHORTEST_STEM = 4
_ENDINGS = "aeiouysàáâäåèéêëìíîïòóôöùúûüýąęıаеёиіїйоуыьэюяαεηιουωάέήίόύώσیه"
_ARABIC_ARTICLES = ("ال", "لل", "وال", "بال")


def stem(word: str) -> str:
    if word.isascii():
        if not word.isalpha():  # every character of a number or a code matters
            return word
    elif "가" <= word[0] <= "힣":  # a Hangul character is a whole syllable
        return word[:2]
    elif word.startswith(_ARABIC_ARTICLES) and len(word) > _SHORTEST_STEM:
        word = word[word.index("ل", 1) + 1 :]
    return word[:_SHORTEST_STEM] + word[_SHORTEST_STEM:_STEM_LETTERS].rstrip(_ENDINGS)


class Stems:
    """The stems of a vocabulary."""

    def __init__(self, words: Sequence[str]) -> None:
        numbers: dict[str, int] = {}
        self.of_word: Ints = number_words(map(stem, words), numbers)
        self.names = list(numbers)

    def __len__(self) -> int:
        return len(self.names)


def between_stems(lexicon: Lexicon, source: Stems, target: Stems) -> Lexicon:
    """A lexicon of words as one of their stems. A word's probabilities for one stem add up; the best word counts."""
    sources, targets = source.of_word[lexicon.sources], target.of_word[lexicon.targets]
    pairs, pair_of_entry = np.unique(sources.astype(np.int64) * len(target) + targets, return_inverse=True)

    def pooled(given: Ints, word_count: int, probabilities: np.ndarray) -> np.ndarray:
        groups, group_of_entry = np.unique(pair_of_entry * word_count + given, return_inverse=True)
        sums = np.bincount(group_of_entry, probabilities).astype(np.float32)
        return np.minimum(best_of(groups // word_count, sums, len(pairs)), np.float32(1))

    return Lexicon(
        source.names,
        target.names,
        (pairs // len(target)).astype(np.int32),
        (pairs % len(target)).astype(np.int32),
        pooled(lexicon.sources, len(source.of_word), lexicon.forward),
        pooled(lexicon.targets, len(target.of_word), lexicon.backward),
    )
