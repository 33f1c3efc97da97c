"""Cuts texts into sentences, as offsets into the original text.

A kernel finds every possible end, in any script. The few that follow a short word and a dot are then checked
against the language's abbreviations, which come from sentencex.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Flags, Ints, Ragged, bounds_of, runs_of
from crosspair.jit import kernel
from crosspair.text import punctuation as p
from crosspair.text.characters import code_points
from crosspair.text.language import primary_language
from crosspair.text.punctuation import Roles, roles_of
from crosspair.workers import Workers

_BATCH_CHARACTERS = 1_000_000
_LONGEST_ABBREVIATION = 7
_LONGEST_GLOSS = 80  # characters between brackets in which a dot is an abbreviation's, as in "(engl. Name)"
_THAI_CLAUSE = 50  # Thai and Lao end clauses and sentences alike with a space
_HIDDEN_SPACE = re.compile("(?<=[A-Za-z\u00c0-\u052f])\u200b(?=[a-z\u00df-\u052f])")
_TITLES = frozenset(["Dr.", "Prof.", "Mr.", "Mrs.", "Ms.", "St."])  # borrowed by most languages
_ORDINALS_TAKE_A_DOT = frozenset("bs cs da de et eu fi fo hr hu is lb lv nb nn no pl sk sl sr tr".split())  # noqa: SIM905
_QUOTES_CLOSE_INWARDS = frozenset("bg cs da de et hr hu is ka lt mk ru sk sl sr uk".split())  # noqa: SIM905


class Sentences(NamedTuple):
    """Text `t` holds the sentences `bounds[t]:bounds[t + 1]`. Offsets count characters from the start of that text."""

    bounds: Ints
    starts: Ints
    ends: Ints

    @staticmethod
    def join(parts: Sequence["Sentences"]) -> "Sentences":
        """The texts of all the parts, in turn."""
        bounds, starts, ends = zip(*parts, strict=True)
        return Sentences(
            bounds_of(np.concatenate(list(map(np.diff, bounds)))), np.concatenate(starts), np.concatenate(ends)
        )

    def owners(self) -> Ints:
        """The text that each sentence is in."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def token_bounds(self, token_starts: Ragged) -> Ints:
        """Where each sentence starts among the tokens, and where the last ends.

        `token_starts` has a row for each text, such as `Ragged(corpus.tokens.bounds, corpus.starts)`.
        """
        tokens = np.repeat(np.arange(token_starts.rows) << 32, token_starts.lengths) + token_starts.values
        return np.append(np.searchsorted(tokens, (self.owners() << 32) + self.starts), len(tokens))


class Batch(NamedTuple):
    first: int  # the number of its first text
    text: str  # all of them, joined
    bounds: Ints


def split_sentences(texts: Sequence[str], language: str, workers: Workers | None = None) -> Sentences:
    """Every sentence, less the space around it. A line break ends one too, except inside hard-wrapped text."""
    return _in_batches(partial(_sentences, language=primary_language(language)), texts, workers)


def split_lines(texts: Sequence[str], workers: Workers | None = None) -> Sentences:
    """Every line, as an editor numbers them, less the space around it. A blank line is an empty sentence."""
    return _in_batches(_lines, texts, workers)


def sentences_of(text: str, language: str) -> list[str]:
    found = split_sentences([text], language)
    return [text[start:end] for start, end in zip(found.starts.tolist(), found.ends.tolist(), strict=True)]


def text_batches(texts: Sequence[str]) -> Iterator[Batch]:
    """Consecutive texts, few enough for their characters to fit in arrays. There is always a batch."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    for part in runs_of(lengths, _BATCH_CHARACTERS):
        text = "".join(one.replace("\r\n", " \n") for one in texts[part])  # a CRLF is one break
        yield Batch(part.start, text, bounds_of(lengths[part]))


def _in_batches(
    split: Callable[[str, Ints], tuple[Ints, Ints]], texts: Sequence[str], workers: Workers | None
) -> Sentences:
    def split_batch(batch: Batch) -> Sentences:
        _, text, text_bounds = batch
        starts, ends = split(text, text_bounds)
        bounds = np.searchsorted(starts, text_bounds)
        firsts = np.repeat(text_bounds[:-1], np.diff(bounds))
        return Sentences(bounds, starts - firsts, ends - firsts)

    return Sentences.join((workers or Workers()).map(split_batch, text_batches(texts)))


def _lines(text: str, text_bounds: Ints) -> tuple[Ints, Ints]:
    starts, ends = np.empty((2, len(text)), np.int64)
    count = _find_lines(code_points(text), roles_of(text), text_bounds, starts, ends)
    return starts[:count], ends[:count]


def _sentences(text: str, text_bounds: Ints, language: str) -> tuple[Ints, Ints]:
    roles = roles_of(text)
    if "\u200b" in text:  # inside a word it is no space, and must not make the last letter an initial
        roles[[hidden.start() for hidden in _HIDDEN_SPACE.finditer(text)]] = p.LOWER
    if language == "el":
        roles[roles == p.SEMICOLON] = p.QUESTION
    if language in _QUOTES_CLOSE_INWARDS:
        roles[(roles == p.OPENING_QUOTE) | (roles == p.CLOSING_QUOTE)] = p.QUOTE
    _unwrap(roles, text_bounds)
    starts, ends, words = np.empty((3, len(text)), np.int64)
    count = _find_ends(roles, text_bounds, language in _ORDINALS_TAKE_A_DOT, starts, ends, words)
    doubtful = np.flatnonzero(words[:count] >= 0)
    places = zip(words[doubtful].tolist(), ends[doubtful].tolist(), starts[doubtful + 1].tolist(), strict=True)
    real = np.ones(count, np.bool_)
    real[doubtful] = [
        # The next word is looked at only after an abbreviation, so that most answers come from the cache.
        _ends_between(text[word:end], "Xyz", language)
        or _ends_between(text[word:end], text[following : following + 20].partition(" ")[0], language)
        for word, end, following in places
    ]
    opens: Flags = np.roll(real, 1)
    return starts[:count][opens], ends[:count][real]


@lru_cache(1 << 16)
def _ends_between(word: str, following: str, language: str) -> bool:
    import sentencex

    probe = f"Abc def {word} {following} abc".encode("utf-8", "replace").decode()
    return word not in _TITLES and sentencex.segment(language, probe)[0].rstrip().endswith(f"def {word}")


@kernel
def _find_lines(codes: NDArray[np.uint32], roles: Roles, text_bounds: Ints, starts: Ints, ends: Ints) -> int:
    count = 0
    for text in range(len(text_bounds) - 1):
        at, stop = text_bounds[text], text_bounds[text + 1]
        line_end = 13  # a carriage return ends lines only in a text without line feeds
        for position in range(at, stop):
            if codes[position] == 10:
                line_end = 10
                break
        while at < stop:
            start = end = at
            while at < stop and codes[at] != line_end:
                if roles[at] > p.SPACE:
                    if start == end:
                        start = at
                    end = at + 1
                at += 1
            starts[count], ends[count] = start, end
            count, at = count + 1, at + 1
    return count


@kernel
def _unwrap(roles: Roles, text_bounds: Ints) -> None:
    """In each text whose lines are cut at a fixed width, turn the breaks after full lines into spaces."""
    for text in range(len(text_bounds) - 1):
        first, stop = text_bounds[text], text_bounds[text + 1]
        squares, line = 0.0, first
        for at in range(first, stop):
            if roles[at] == p.BREAK or at == stop - 1:
                squares, line = squares + min(at - line, 200) * (at + 1 - line), at + 1
        width = squares / max(stop - first, 1)  # of the line that the average character is in
        if not 25 <= width <= 130:
            continue
        breaks = cut_short = 0
        for rewriting in (False, True):
            line = first
            for at in range(first, stop):
                if roles[at] != p.BREAK:
                    continue
                last, following = at, at + 1
                while last > line and roles[last] <= p.SPACE:
                    last -= 1
                while following < stop and roles[following] == p.SPACE:
                    following += 1
                if last > line and following < stop and roles[following] != p.BREAK:
                    full = at - line >= 0.8 * width
                    if not rewriting:
                        breaks += 1
                        cut_short += full and roles[last] >= p.COMMA and roles[following] >= p.LOWER
                    elif (full or roles[following] == p.LOWER) and not p.DASH <= roles[following] <= p.SYMBOL:
                        roles[at] = p.SPACE
                line = at + 1
            if cut_short < 2 or cut_short < 0.4 * breaks:
                break


@kernel
def _word_before(roles: Roles, start: int, dot: int) -> int:
    word = dot
    while word > start and (roles[word - 1] >= p.DIGIT or roles[word - 1] == p.DOT):
        word -= 1
    return word


@kernel
def _is_end(roles: Roles, start: int, mark: int, end: int, following: int, stop: int, dotted_ordinals: bool) -> bool:
    """Whether the punctuation at `mark:end` ends the sentence from `start`, abbreviations aside."""
    role, opening = roles[mark], following
    while opening < stop - 1 and opening < following + 6 and roles[opening] <= p.SYMBOL:
        opening += 1
    closed = p.CLOSING_BRACKET <= roles[end - 1] <= p.QUOTE
    if p.COLON <= roles[following] <= p.COMMA or p.DOT <= roles[following] <= p.CLOSING_BRACKET:
        return False
    if role >= p.WIDE_QUESTION:  # Japanese goes on after a quotation: 「はい。」と言った
        return not (closed and following == end and roles[following] == p.SYLLABLE)
    if following == end:
        return bool(role != p.ELLIPSIS and roles[mark - 1] >= p.SYLLABLE and roles[following] >= p.SYLLABLE)
    if role != p.DOT or end > mark + 1:
        return bool(roles[opening] != p.LOWER)
    word = _word_before(roles, start, mark)
    letters = mark - word
    if letters and roles[mark - 1] == p.DIGIT:
        if word == start or roles[opening] == p.LOWER:  # a numbered heading, or an ordinal
            return False
        scored = roles[word - 1] == p.COLON or roles[word - 1] == p.COMMA  # 3:1, 2,5
        return scored or not (dotted_ordinals and (letters <= 2 or roles[opening] == p.DIGIT))
    if (
        letters == 1 and roles[word] <= p.LOWER and (word == start or roles[word - 1] <= p.SPACE)
    ):  # an initial or a label
        return False
    return bool(roles[opening] != p.LOWER or letters > 4)


@kernel
def _gloss_end(roles: Roles, start: int, stop: int) -> int:
    """Where a short bracket closes, unless its last mark shows that it holds whole sentences. Otherwise 0."""
    for at in range(start, min(start + _LONGEST_GLOSS, stop)):
        if roles[at] == p.CLOSING_BRACKET:
            return 0 if roles[start] == p.UPPER and p.DOT <= roles[at - 1] <= p.STOP else at
    return 0


@kernel
def _find_ends(roles: Roles, text_bounds: Ints, dotted_ordinals: bool, starts: Ints, ends: Ints, words: Ints) -> int:
    """Cut at each possible end. `words` gets the start of a possible abbreviation before it, or -1."""
    count = 0
    for text in range(len(text_bounds) - 1):
        at, stop = text_bounds[text], text_bounds[text + 1]
        while at < stop:
            if roles[at] <= p.SPACE:
                at += 1
                continue
            start, word, worded, gloss_end = at, -1, False, 0
            while at < stop and roles[at] != p.BREAK:
                mark, role = at, roles[at]
                at += 1
                if role > p.STOP:
                    if worded and role == p.OPENING_BRACKET:
                        gloss_end = _gloss_end(roles, at, stop)
                    worded = worded or role >= p.DIGIT
                elif role == p.SPACE:
                    if roles[mark - 1] == p.THAI and mark - start >= _THAI_CLAUSE and at < stop and roles[at] == p.THAI:
                        break
                elif worded:
                    while at < stop and p.DOT <= roles[at] <= p.INVISIBLE:
                        at += 1
                    if (
                        role == p.DOT
                        and at < gloss_end
                        and mark - _word_before(roles, start, mark) <= _LONGEST_ABBREVIATION
                    ):
                        continue
                    # French sets a space before a closing quotation mark.
                    if at + 1 < stop and roles[at] == p.SPACE and roles[at + 1] == p.CLOSING_QUOTE:
                        at += 2
                    following = at
                    while following < stop and roles[following] == p.SPACE:
                        following += 1
                    if following == stop or roles[following] == p.BREAK:
                        break
                    if _is_end(roles, start, mark, at, following, stop, dotted_ordinals):
                        if role == p.DOT and at == mark + 1 and p.UPPER <= roles[mark - 1] <= p.CASELESS:
                            word = _word_before(roles, start, mark)
                            word = word if mark - word <= _LONGEST_ABBREVIATION else -1
                        break
            end = at
            while roles[end - 1] <= p.SPACE:
                end -= 1
            starts[count], ends[count], words[count] = start, end, word
            count += 1
    return count
