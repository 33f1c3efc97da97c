"""The indexed words that some Han characters may spell by its sounds, as 特斯拉 spells Tesla.

Each character is a pinyin initial and final, and each of those stands for a few letters. A beam of such spellings grows
along the name, and keeps only those that open some indexed word. `scripts/fit_name_spellings.py` fits the table.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from crosspair.arrays import Flags, Floats, Ints, Ragged, bounds_of, ranks_within, spans
from crosspair.lexicon.lexicon import distinct_pairs
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.top_k import Hits
from crosspair.text.tokenise import number_words

SPELLINGS = Path(__file__).with_name("name_spellings.json")
END = "$"
LONGEST_CHUNK = 4
LONGEST_NAME = 8  # characters
MOST_WORDS, CANDIDATES = 100_000, 10
RARE_IN_NAMES = -11.0  # the log rate of a character that the table lacks

_LETTERS = 13  # of a word, which then fits 63 bits in base 27
_POWERS = 27 ** np.arange(_LETTERS + 1, dtype=np.int64)
_BEAM = 60
_LEAST_FIT = -5.0
_SYLLABLE = re.compile("([zcs]h|[^aeiou]?)(.*)")
_DOUBLED = re.compile(r"([a-z])(?=\1)|[^a-z\n]")


class _Table(NamedTuple):
    characters: dict[str, float]
    units: dict[str, int]
    chunks: Ragged  # for each unit, of letters in base 27
    sizes: Ints
    fits: Floats


class _Beam(NamedTuple):
    owners: Ints
    codes: Ints  # the letters so far, from the highest place down
    sizes: Ints
    fits: Floats

    def take(self, places: Ints | Flags) -> "_Beam":
        return _Beam(self.owners[places], self.codes[places], self.sizes[places], self.fits[places])


def plain_letters(words: Sequence[str]) -> list[str]:
    return _DOUBLED.sub("", anyascii("\n".join(words)).lower()).split("\n")[: len(words)]


def units_of(character: str) -> tuple[str, str]:
    """A character's initial, and its final after a hyphen."""
    found = _SYLLABLE.match(plain_letters([character])[0])
    assert found is not None
    return found[1], f"-{found[2]}"


def name_rate(word: str) -> float:
    """The log of the chance that a foreign name has these characters."""
    return sum(map(_table().characters.get, word, repeat(RARE_IN_NAMES)))


class Soundings:
    """An index's commonest words, sorted by their letters."""

    def __init__(self, index: SavedIndex) -> None:
        numbers = index.commonest(MOST_WORDS)
        words = index.words.take(numbers)
        letters = plain_letters(words)
        usable = np.flatnonzero(
            [2 < len(one) <= _LETTERS and w.isalpha() for w, one in zip(words, letters, strict=True)]
        )
        codes = _coded([letters[at] for at in usable.tolist()], _LETTERS)
        order = np.argsort(codes, kind="stable")
        self._words, self._codes = numbers[usable[order]], np.append(codes[order], np.iinfo(np.int64).max)

    def spelled_by(self, names: Sequence[str]) -> Hits:
        """The best words for each name of two characters or more.

        A score is the log of how much likelier the characters make the word's letters than chance does.
        """
        table, characters = _table(), dict[str, int]()
        numbers = number_words("".join(names), characters)
        units = np.array([[table.units.get(unit, 0) for unit in units_of(one)] for one in characters])[numbers]
        bounds = bounds_of(list(map(len, names)))
        owners = np.flatnonzero(np.diff(bounds) > 1)
        beam = _Beam(owners, np.zeros_like(owners), np.zeros_like(owners), np.zeros(len(owners)))
        found = []
        for done in range(LONGEST_NAME):
            for half in 0, 1:
                beam = self._grown(beam, units[bounds[beam.owners] + done, half])
            ended = bounds[beam.owners] + done + 1 == bounds[beam.owners + 1]
            whole = self._grown(beam.take(ended), np.full(ended.sum(), table.units[END]))
            firsts, stops = (np.searchsorted(self._codes, whole.codes, side) for side in ("left", "right"))
            whole = whole.take(np.repeat(np.arange(len(firsts)), stops - firsts))
            found.append(Hits(whole.owners, self._words[spans(firsts, stops - firsts)], whole.fits))
            beam = beam.take(~ended)
        hits = Hits.join(found)
        return hits.take(hits.scores > 0).best(CANDIDATES)

    def _grown(self, beam: _Beam, units: Ints) -> _Beam:
        """The beam after one more unit. The ways to reach the same letters add up."""
        table = _table()
        counts = table.chunks.lengths[units]
        parents, chunks = np.repeat(np.arange(len(units)), counts), spans(table.chunks.bounds[units], counts)
        fits, sizes = beam.fits[parents] + table.fits[chunks], beam.sizes[parents] + table.sizes[chunks]
        kept = (fits > _LEAST_FIT) & (sizes <= _LETTERS)
        parents, chunks, fits, sizes = parents[kept], chunks[kept], fits[kept], sizes[kept]
        room = _POWERS[_LETTERS - sizes]
        codes = beam.codes[parents] + table.chunks.values[chunks] * room
        opening = np.flatnonzero(self._codes[places := np.searchsorted(self._codes, codes)] < codes + room)
        beam = _Beam(beam.owners[parents], codes, sizes, fits).take(opening)
        firsts, same = distinct_pairs(beam.owners, places[opening] * (_LETTERS + 1) + beam.sizes)
        beam = beam.take(firsts)._replace(fits=np.log(np.bincount(same, np.exp(beam.fits))))
        return beam.take(np.flatnonzero(ranks_within(beam.owners, beam.fits) < _BEAM))


def _coded(letters: Sequence[str], width: int) -> Ints:
    padded = np.array(letters, f"S{width}").view(np.uint8).reshape(-1, width).astype(np.int64)
    return np.maximum(padded - ord("`"), 0) @ _POWERS[width - 1 :: -1]


@cache
def _table() -> _Table:
    stored = json.loads(SPELLINGS.read_bytes())
    units = {"unknown": {}} | stored["units"]
    chunks = [chunk for spellings in units.values() for chunk in spellings]
    sizes = np.array(list(map(len, chunks)))
    codes = _coded(chunks, LONGEST_CHUNK) // _POWERS[LONGEST_CHUNK - sizes]
    fits = np.array([fit for spellings in units.values() for fit in spellings.values()])
    numbers = {unit: number for number, unit in enumerate(units)}
    return _Table(stored["characters"], numbers, Ragged(bounds_of(list(map(len, units.values()))), codes), sizes, fits)
