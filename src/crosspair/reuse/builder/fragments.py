"""Sentence pairs joined into passages, and passages set into pages."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from crosspair.reuse.builder.obfuscation import LOW

# The chances, in a fragment with artificial obfuscation, for each damaged sentence.
DROPPED, SWAPPED, MERGED = 0.2, 0.3, 0.3

_STOPS = ".!?…؟۔।。！？"
_CLOSERS = "\"'”’»」』) \u00a0\u202f"
_COMMAS = {"。": "，", "！": "，", "？": "，"}


class Sentence(NamedTuple):
    """A pair of the bitext, or a damaged version of one."""

    row: int
    suspicious: str
    source: str
    score: float
    band: int
    artificial: bool


class Fragment(NamedTuple):
    suspicious: str
    source: str
    sentences: list[Sentence]  # in the source's order


def assemble(sentences: list[Sentence], random: Random) -> Fragment:
    """Join both sides. On the suspicious one, a damaged sentence may be dropped, moved back or merged with the last."""
    texts: list[str] = []
    for at, sentence in enumerate(sentences):
        chance = random.random() if sentence.artificial and texts else 1
        if chance < SWAPPED:
            texts.insert(-1, sentence.suspicious)
        elif chance < SWAPPED + MERGED:
            texts[-1] = _merged(texts[-1], sentence.suspicious)
        # A case must not open or end in the source with a sentence that has no partner.
        elif chance < SWAPPED + MERGED + DROPPED and sentence.band == LOW and at < len(sentences) - 1:
            continue
        else:
            texts.append(sentence.suspicious)
    return Fragment(_joined(texts), _joined([sentence.source for sentence in sentences]), sentences)


def insert(page: str, boundaries: Sequence[int], passages: Sequence[str], random: Random) -> tuple[str, list[int]]:
    """The page with each passage before a random sentence or after the last, and the offset of each passage."""
    places = [*boundaries, len(page)]
    chosen = random.sample(places, min(len(places), len(passages)))
    chosen += random.choices(places, k=len(passages) - len(chosen))
    pieces: list[str] = []
    offsets = [0] * len(passages)
    copied = length = 0
    last = page
    for place, number in sorted((place, number) for number, place in enumerate(chosen)):
        passage = passages[number]
        if place == len(page):
            before, after, last = page[copied:] + _separator(last), "", passage
        else:
            before, after = page[copied:place], "\n" if page[place - 1 : place] in ("", "\n") else _separator(passage)
        offsets[number] = length + len(before)
        pieces += before, passage, after
        copied, length = place, offsets[number] + len(passage) + len(after)
    return "".join(pieces) + page[copied:], offsets


def _separator(text: str) -> str:
    """What may follow a text: a heading or a label would run into the next sentence."""
    return " " if text.rstrip(_CLOSERS).endswith(tuple(_STOPS)) else "\n"


def _joined(texts: Sequence[str]) -> str:
    return "".join(text + _separator(text) for text in texts[:-1]) + texts[-1]


def _merged(first: str, second: str) -> str:
    opening = first.rstrip(_STOPS + " ") or first
    comma = _COMMAS.get(first[-1], "، " if "\u0600" <= opening[-1] <= "\u06ff" else ", ")
    return opening + comma + (second[0].lower() + second[1:] if second[1:2].islower() else second)
