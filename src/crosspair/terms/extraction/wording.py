"""How a glossary writes a term: which of its forms, in which letter case, and with which example."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Ints
from crosspair.terms.extraction.phrases import MOST_WORDS, Phrases
from crosspair.terms.extraction.running_text import BREAK

_SAMPLE = 24  # uses read for each term
_BASE_FORM_WEIGHT = 2.5  # for each word that stands in its dictionary form
_OPENING_WEIGHT = 15  # a heading or a subject is seldom in an oblique case
_FREQUENCY_POWER = 0.4
_FORM_FACTORS = np.random.default_rng(0).integers(1 << 62, size=2 * MOST_WORDS)
_EXAMPLE_CHARACTERS = 90  # the length that reads best
_LONGEST_EXAMPLE = 400
_OTHER_FORMS = 5


class Wording(NamedTuple):
    term: str
    forms: str
    example: str


class _Use(NamedTuple):
    written: str
    opens: bool  # where any word would have a capital
    sentence: str
    start: int


class Wordings:
    """Words the phrases of one text, or those of a bitext together, so that the two forms agree in number."""

    def __init__(self, sides: Sequence[Phrases]) -> None:
        self._sides = sides
        self._sentences = [list(side.text.corpus.texts) for side in sides]

    def of(self, phrases: Sequence[int]) -> list[Wording]:
        """A wording for each side's phrase, from the sentences that hold them all."""
        everywhere = [side.positions(phrase) for side, phrase in zip(self._sides, phrases, strict=True)]
        rows = [side.text.sentences[firsts] for side, firsts in zip(self._sides, everywhere, strict=True)]
        shared = np.intersect1d(rows[0], rows[-1], assume_unique=True)
        positions = [firsts[np.searchsorted(own, shared)] for firsts, own in zip(everywhere, rows, strict=True)]
        best = np.flatnonzero(self._in_best_form(phrases, positions))
        chosen = [self._uses(side, phrases[side], _sample(firsts[best])) for side, firsts in enumerate(positions)]
        misfits = np.sum([[abs(len(use.sentence) - _EXAMPLE_CHARACTERS) for use in uses] for uses in chosen], 0)
        return [
            self._wording(side, phrases[side], firsts, chosen[side], chosen[side][np.argmin(misfits)])
            for side, firsts in enumerate(everywhere)
        ]

    def _in_best_form(self, phrases: Sequence[int], positions: list[Ints]) -> Flags:
        words = [self._words(side, phrases[side], firsts) for side, firsts in enumerate(positions)]
        texts = [side.text for side in self._sides]
        base_words = sum(text.is_base[own].sum(1) for text, own in zip(texts, words, strict=True))
        opens = np.all([text.gaps[firsts] == BREAK for text, firsts in zip(texts, positions, strict=True)], 0)
        forms = np.unique(_fingerprints(np.hstack(words)), return_inverse=True)[1]
        counts = np.bincount(forms, 1 + _OPENING_WEIGHT * opens)
        return forms == forms[np.argmax(counts[forms] ** _FREQUENCY_POWER * _BASE_FORM_WEIGHT**base_words)]

    def _wording(self, side: int, phrase: int, firsts: Ints, in_form: list[_Use], example: _Use) -> Wording:
        """Capitals stay only if nearly every use inside a sentence has them."""
        inside = _inside(self._uses(side, phrase, _sample(firsts)))
        lower = sum(written == written.lower() for written in inside) * 5 >= len(inside)
        term = example.written.lower() if lower else Counter(_inside(in_form)).most_common(1)[0][0]
        _, seen, counts = np.unique(_fingerprints(self._words(side, phrase, firsts)), True, return_counts=True)
        commonest = self._uses(side, phrase, firsts[seen[np.argsort(-counts, kind="stable")[: _OTHER_FORMS + 1]]])
        forms = [use.written.lower() if lower else use.written for use in commonest]
        others = [form for form in forms if form.lower() != term.lower()][:_OTHER_FORMS]
        return Wording(term, "; ".join(others), _excerpt(example))

    def _words(self, side: int, phrase: int, firsts: Ints) -> Ints:
        """A row for each occurrence."""
        return self._sides[side].text.words[firsts[:, None] + np.arange(self._sides[side].sizes[phrase])]

    def _uses(self, side: int, phrase: int, firsts: Ints) -> list[_Use]:
        text, lasts = self._sides[side].text, firsts + self._sides[side].sizes[phrase] - 1
        columns = text.sentences[firsts], text.starts[firsts], text.ends[lasts], text.gaps[firsts] == BREAK
        sentences = self._sentences[side]
        return [
            _Use(sentences[number][start:end].replace("' ", "'"), opens, sentences[number], start)
            for number, start, end, opens in zip(*(column.tolist() for column in columns), strict=True)
        ]


def _sample(positions: Ints) -> Ints:
    return positions[:: len(positions) // _SAMPLE + 1]


def _fingerprints(rows: Ints) -> Ints:
    return rows @ _FORM_FACTORS[: rows.shape[1]]


def _inside(uses: list[_Use]) -> list[str]:
    return [use.written for use in uses if not use.opens] or [use.written for use in uses]


def _excerpt(use: _Use) -> str:
    start = max(use.start - _LONGEST_EXAMPLE // 2, 0) if len(use.sentence) > _LONGEST_EXAMPLE else 0
    stop = start + _LONGEST_EXAMPLE
    return "…" * (start > 0) + use.sentence[start:stop] + "…" * (stop < len(use.sentence))
