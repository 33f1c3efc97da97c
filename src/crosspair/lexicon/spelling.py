"""Word pairs that spelling alone suggests: names, numbers, loanwords and cognates, across scripts too."""

import re
from collections.abc import Sequence

import numpy as np
from anyascii import anyascii

from crosspair.arrays import Floats, Ints, bounds_of, spans
from crosspair.lexicon.lexicon import Lexicon
from crosspair.text.tokenise import number_words

# How often a word is translated by the one that it resembles, for each kind of resemblance.
_SAME_WORD = 0.7
_SAME_OPENING = 0.4
_SAME_CONSONANTS = 0.2

_OPENING_LETTERS = 6
_MOST_PAIRS_PER_KEY = 150  # a key that more pairs share says nothing about any of them

_DIGRAPHS = {"ph": "f", "th": "t", "sch": "s", "sh": "s", "ch": "k", "kh": "k", "zh": "j", "gh": "g", "qu": "kv"}
_SOUNDS = str.maketrans({"c": "k", "q": "k", "x": "ks", "z": "s", "y": "i", "w": "v", "`": "", "'": "", " ": ""})
# Abjads omit vowels, and scripts differ in which voiced and liquid consonants they tell apart.
_CONSONANTS = str.maketrans("lpgj", "rbkk", "aeiouvh")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_SOFT_C = re.compile("c(?=[eiy])")
_NON_LATIN = re.compile("[\u0370-\u1dff\u1f00-\U0010ffff]")
_OVERLAPPING_TOKEN = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3400-\u9fff]")


class _Romanisation(dict[int, str]):
    def __missing__(self, code: int) -> str:
        # Pieces of words in unspaced scripts would match short words by accident.
        self[code] = "0" if _OVERLAPPING_TOKEN.match(chr(code)) else anyascii(chr(code)).lower()
        return self[code]


_ROMANISATION = _Romanisation()


def sounds_of(words: Sequence[str]) -> list[str]:
    """Each word in ASCII, with the spellings of like sounds merged: `photography` and `фотография` start alike."""
    text = "\n".join(words).translate(_ROMANISATION)
    for digraph, sound in _DIGRAPHS.items():
        text = text.replace(digraph, sound)
    return _DOUBLED.sub("", _SOFT_C.sub("s", text).translate(_SOUNDS)).split("\n")[: len(words)]


def spelling_lexicon(source_words: Sequence[str], target_words: Sequence[str]) -> Lexicon:
    """Pair words that are the same, start with the same sounds, or share their consonants across two scripts."""
    source_sounds, target_sounds = sounds_of(source_words), sounds_of(target_words)
    found = [
        _sharing_a_key(source_words, target_words, _SAME_WORD),
        _sharing_a_key(_openings(source_sounds), _openings(target_sounds), _SAME_OPENING),
    ]
    source_latin, target_latin = _in_latin(source_words), _in_latin(target_words)
    for latin in (False, True):
        sources, targets = [is_ == latin for is_ in source_latin], [is_ != latin for is_ in target_latin]
        if any(sources) and any(targets):
            keys = _skeletons(source_sounds, sources), _skeletons(target_sounds, targets)
            found.append(_sharing_a_key(*keys, _SAME_CONSONANTS))
    rows, columns, forward, backward = map(np.concatenate, zip(*found, strict=True))
    _, closest = np.unique(rows.astype(np.int64) * len(target_words) + columns, return_index=True)
    return Lexicon(source_words, target_words, rows[closest], columns[closest], forward[closest], backward[closest])


def _in_latin(words: Sequence[str]) -> list[bool]:
    return [word.isascii() or not _NON_LATIN.match(word) for word in words]


def _openings(sounds: list[str]) -> list[str]:
    """Endings differ most between languages, so a key is the first letters less any vowel or plural at their end."""
    cut = (sound[:_OPENING_LETTERS] if sound.isalpha() and len(sound) > 2 else "" for sound in sounds)
    return [opening[:4] + opening[4:].rstrip("aeious") for opening in cut]


def _skeletons(sounds: list[str], wanted: list[bool]) -> list[str]:
    text = "\n".join(sound if want and sound.isalpha() else "" for sound, want in zip(sounds, wanted, strict=True))
    skeletons = _DOUBLED.sub("", text.translate(_CONSONANTS)).split("\n")
    return [skeleton[:_OPENING_LETTERS] if len(skeleton) > 2 else "" for skeleton in skeletons]


def _sharing_a_key(
    source_keys: Sequence[str], target_keys: Sequence[str], probability: float
) -> tuple[Ints, Ints, Floats, Floats]:
    """Every pair of words with one key, the empty key aside. Rivals for a word divide the probability."""
    numbers = {"": 0}
    source, target = number_words(source_keys, numbers), number_words(target_keys, numbers)
    source_sizes, target_sizes = (np.bincount(side, minlength=len(numbers)) for side in (source, target))
    telling = source_sizes * target_sizes <= _MOST_PAIRS_PER_KEY
    telling[0] = False
    partners = (target_sizes * telling)[source]
    rows = np.repeat(np.arange(len(source), dtype=np.int32), partners)
    columns = np.argsort(target, kind="stable")[spans(bounds_of(target_sizes)[source], partners)].astype(np.int32)
    forward, backward = (probability / sizes[source[rows]] for sizes in (target_sizes, source_sizes))
    return rows, columns, forward.astype(np.float32), backward.astype(np.float32)
