"""Undoes the swapping of letters for look-alikes of another alphabet. Every character keeps its offset."""

import numpy as np

from crosspair.arrays import Ints
from crosspair.text.characters import ALPHANUMERIC, MARK, NON_JOINER, code_points, kinds_of
from crosspair.text.corpus import Corpus
from crosspair.text.document import Document
from crosspair.workers import Workers

_LATIN, _CYRILLIC, _GREEK = range(3)
# Each letter in the three alphabets, with a dot where one has no twin.
_TWINS = (
    "aаα cсϲ eе. oоο pрρ xхχ yуγ iіι jјϳ sѕ. hһ. dԁ. qԛ. wԝ. lӏ. v.ν u.υ kкκ AАΑ BВΒ CСϹ EЕΕ HНΗ IІΙ JЈͿ KКΚ MМΜ N.Ν "
    "OОΟ PРΡ SЅ. TТΤ XХΧ YУΥ Z.Ζ QԚ. WԜ. äӓ. ëё. ïїϊ öӧ. èѐ. ó.ό"
)
_TABLE_SIZE = 0x530
_CLOSE_BY = 40  # letters, within which a neighbouring word shows the alphabet


def _tables() -> tuple[Ints, Ints]:
    """Each character's alphabet or -1, and its twin in each alphabet or 0."""
    alphabets, twins = np.full(_TABLE_SIZE + 1, -1, np.int8), np.zeros((3, _TABLE_SIZE + 1), np.int32)
    for alphabet, first, stop in (_LATIN, 0x41, 0x250), (_GREEK, 0x370, 0x400), (_CYRILLIC, 0x400, _TABLE_SIZE):
        alphabets[[code for code in range(first, stop) if chr(code).isalpha()]] = alphabet
    for letters in _TWINS.split():
        codes = np.array([0 if letter == "." else ord(letter) for letter in letters])
        twins[:, codes[codes > 0]] = codes[:, None]
    for alphabet in range(3):
        twins[alphabet, alphabets == alphabet] = np.flatnonzero(alphabets == alphabet)
    return alphabets, twins


_ALPHABETS, _TWIN_IN = _tables()


def unmasked(corpus: Corpus, language: str | None, workers: Workers) -> Corpus:
    """The corpus itself where nothing in it is disguised."""
    if len(set(_ALPHABETS[np.minimum(code_points("".join(corpus.words)), _TABLE_SIZE)].tolist()) - {-1}) < 2:
        return corpus
    mixed = np.array([not word.isascii() and _is_mixed(word) for word in corpus.words])
    suspects = np.unique(
        np.searchsorted(corpus.tokens.bounds, np.flatnonzero(mixed[corpus.tokens.values]), "right") - 1
    )
    plain = {number: unmask(corpus.texts[number]) for number in suspects.tolist()}
    if all(text == corpus.texts[number] for number, text in plain.items()):
        return corpus
    documents = (Document(id_, plain.get(number) or corpus.texts[number]) for number, id_ in enumerate(corpus.ids))
    return Corpus.of(documents, language, workers, corpus.skipped)


def unmask(text: str) -> str:
    """Spell each word in the one alphabet that can spell it. A word that several can spell follows its neighbours."""
    codes = code_points(text).copy()
    kinds, small = kinds_of(codes), np.minimum(codes, _TABLE_SIZE)
    letters = np.flatnonzero(_ALPHABETS[small] >= 0)
    breaks = np.cumsum((kinds != ALPHANUMERIC) & (kinds != MARK) & (kinds != NON_JOINER))[letters]
    opens = np.diff(breaks, prepend=-1) > 0
    words, firsts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    twins = _TWIN_IN[:, small[letters]]
    possible = np.logical_and.reduceat(twins > 0, firsts, axis=1)
    certain = np.pad(np.cumsum(possible & (possible.sum(0) == 1), axis=1), ((0, 0), (1, 0)))
    low, high = np.searchsorted(firsts, firsts - _CLOSE_BY), np.searchsorted(firsts, firsts + _CLOSE_BY)
    votes = certain[:, high] - certain[:, low] + (certain[:, -1:] + 1) / (certain[:, -1].sum() + 4)
    chosen = twins[(votes * possible).argmax(0)[words], np.arange(len(letters))]
    codes[letters] = np.where(possible.max(0)[words], chosen, codes[letters])
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def _is_mixed(word: str) -> bool:
    return len({_ALPHABET_OF.get(letter) for letter in word} - {None}) > 1


_ALPHABET_OF = {chr(code): alphabet for code, alphabet in enumerate(_ALPHABETS.tolist()) if alphabet >= 0}
