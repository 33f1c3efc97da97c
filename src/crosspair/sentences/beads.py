"""Groups of sentences that translate each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, bounds_of, spans
from crosspair.sentences.lattice import MOVES


class Runs(NamedTuple):
    """One side of some beads: the sentences `start:stop`."""

    starts: Ints
    stops: Ints

    def sums(self, values: Floats | Flags) -> Floats:
        """The total of a value per sentence, over each run."""
        running = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
        return running[self.stops] - running[self.starts]

    def sentences(self) -> Ints:
        return spans(self.starts, self.stops - self.starts)

    def take(self, wanted: Flags) -> "Runs":
        return Runs(self.starts[wanted], self.stops[wanted])

    def distinct(self) -> "Runs":
        return Runs(*np.unique(np.stack(self), axis=1))

    def renumber(self, numbers: Ints) -> "Runs":
        """The same runs, where sentence `i` is number `numbers[i]` of a longer list."""
        return Runs(numbers[self.starts], numbers[self.stops - 1] + 1)

    def tokens(self, of_sentence: Ragged) -> Ragged:
        first = of_sentence.bounds[self.starts]
        counts = of_sentence.bounds[self.stops] - first
        return Ragged(bounds_of(counts), of_sentence.values[spans(first, counts)])


class Beads(NamedTuple):
    rows: Ints  # the node at which each ends
    columns: Ints
    moves: Ints
    scores: Floats  # the probability of exactly this bead

    @staticmethod
    def join(parts: Sequence["Beads"]) -> "Beads":
        none = Beads(*np.empty((3, 0), np.int64), np.empty(0, np.float32))  # type: ignore[call-arg]
        return Beads(*map(np.concatenate, zip(none, *parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def source(self) -> Runs:
        return Runs(self.rows - MOVES[self.moves, 0], self.rows)

    @property
    def target(self) -> Runs:
        return Runs(self.columns - MOVES[self.moves, 1], self.columns)

    def moved(self, rows: int, columns: int) -> "Beads":
        return self._replace(rows=self.rows + rows, columns=self.columns + columns)

    def take(self, wanted: Flags | Ints | slice) -> "Beads":
        return Beads(*(array[wanted] for array in self))  # type: ignore[arg-type]
