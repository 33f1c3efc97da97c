"""The passage of a document that best matches a query, with the matching words marked."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.retrieval.saved_index import SavedIndex

LENGTH = 240  # characters, about
MARKED_SHARE = 0.2  # of the weight of the document's best match; lighter words are seldom why it was found
_LEAD = 60


class Snippet(NamedTuple):
    text: str
    start: int  # in the document
    marks: list[tuple[int, int]]  # the matching words, as offsets into `text`

    def marked(self, before: str = "**", after: str = "**", escape: Callable[[str], str] = str) -> str:
        """The text, passed through `escape`, with each match between two strings."""
        pieces: list[str] = []
        done = 0
        for start, end in self.marks:
            pieces += escape(self.text[done:start]), before, escape(self.text[start:end]), after
            done = end
        return "".join([*pieces, escape(self.text[done:])])


class Matches:
    """A document's tokens, with the weight that a query gives to each."""

    def __init__(self, index: SavedIndex, document: int, term_of_word: Ints, term_weights: Floats) -> None:
        number = int(np.searchsorted(index.firsts, document, "right")) - 1
        shard, row = index.shards[number], document - index.firsts[number]
        tokens, sentences = (slice(*shard[name][row : row + 2]) for name in ("tokens_bounds", "sentences_bounds"))
        self._text = index.texts[document]
        self._starts, self._ends = shard["starts"][tokens], shard["ends"][tokens]
        self._sentence_starts, self._sentence_ends = (
            shard["sentence_starts"][sentences],
            shard["sentence_ends"][sentences],
        )
        self._terms = term_of_word[shard["tokens"][tokens]]
        self._weights = np.maximum(term_weights[self._terms], 0) * (self._terms >= 0)
        self._sentences = np.maximum(np.searchsorted(self._sentence_starts, self._starts, "right") - 1, 0)

    def best_sentences(self, count: int) -> list[str]:
        chosen = self._ranked()[:count]
        return [self._text[self._sentence_starts[at] : self._sentence_ends[at]] for at in chosen] or [self._text]

    def snippet(self) -> Snippet:
        """The best sentence and what follows it, or the heaviest stretch of a long one."""
        if not len(self._terms):  # found by its title
            return Snippet(self._text[:LENGTH], 0, [])
        sentence = self._ranked()[0]
        start, stop = int(self._sentence_starts[sentence]), int(self._sentence_ends[sentence])
        strong = (self._weights > 0) & (self._weights >= MARKED_SHARE * self._weights.max())
        inside = np.flatnonzero(strong & (self._sentences == sentence))
        if len(inside) and self._ends[inside[-1]] > start + LENGTH:
            sums, places = np.append(0, np.cumsum(self._weights[inside])), self._starts[inside]
            anchor = places[np.argmax(sums[np.searchsorted(places, places + LENGTH - _LEAD)] - sums[:-1])]
            start = max(start, int(self._starts[np.searchsorted(self._starts, anchor - _LEAD)]))
        fitting = self._sentence_ends if stop <= start + LENGTH else self._ends
        fitting = fitting[(fitting > start) & (fitting <= start + LENGTH)]
        stop = int(fitting.max()) if len(fitting) else start + LENGTH
        shown = strong & (self._starts >= start) & (self._ends <= stop)
        return Snippet(self._text[start:stop], start, _joined(self._starts[shown] - start, self._ends[shown] - start))

    def _ranked(self) -> Ints:
        """Sentences by the weight of their distinct terms."""
        _, firsts = np.unique(self._sentences << 32 | (self._terms + 1), return_index=True)
        return np.argsort(-np.bincount(self._sentences[firsts], self._weights[firsts]), kind="stable")


def _joined(starts: Ints, ends: Ints) -> list[tuple[int, int]]:
    """Tokens overlap in scripts without spaces."""
    marks: list[tuple[int, int]] = []
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        if marks and start <= marks[-1][1]:
            marks[-1] = marks[-1][0], max(end, marks[-1][1])
        else:
            marks.append((start, end))
    return marks
