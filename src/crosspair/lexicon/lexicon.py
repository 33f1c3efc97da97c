"""Which words translate which."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints
from crosspair.formats.dictionary import LEXICON_HEADER
from crosspair.formats.table_output import write_table
from crosspair.text.tokenise import number_words

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True, slots=True, eq=False)
class Lexicon:
    """Word pairs with a probability in each direction. The four arrays run parallel, and no pair occurs twice.

    Words are normalised tokens, as a `Corpus` holds them.
    """

    source_words: Sequence[str]
    target_words: Sequence[str]
    sources: Ints  # indexes into `source_words`
    targets: Ints
    forward: Floats  # P(target | source)
    backward: Floats  # P(source | target)

    @staticmethod
    def empty(source_words: Sequence[str] = (), target_words: Sequence[str] = ()) -> "Lexicon":
        numbers, values = np.empty(0, np.int32), np.empty(0, np.float32)
        return Lexicon(source_words, target_words, numbers, numbers, values, values)

    @staticmethod
    def merge(lexicons: Sequence["Lexicon"]) -> "Lexicon":
        """Each pair at its highest probability in any of the lexicons, scaled down where a word's add up to over 1.

        The first lexicon's words keep their numbers.
        """
        if len(lexicons) < 2:
            return lexicons[0] if lexicons else Lexicon.empty()
        source_vocabulary: dict[str, int] = {}
        target_vocabulary: dict[str, int] = {}
        sources = np.concatenate([number_words(one.source_words, source_vocabulary)[one.sources] for one in lexicons])
        targets = np.concatenate([number_words(one.target_words, target_vocabulary)[one.targets] for one in lexicons])
        firsts, entries = distinct_pairs(sources, targets)
        sources, targets = sources[firsts], targets[firsts]
        forward = best_of(entries, np.concatenate([one.forward for one in lexicons], dtype=np.float32), len(firsts))
        backward = best_of(entries, np.concatenate([one.backward for one in lexicons], dtype=np.float32), len(firsts))
        words = list(source_vocabulary), list(target_vocabulary)
        return Lexicon(*words, sources, targets, capped(forward, sources), capped(backward, targets))

    def __len__(self) -> int:
        return len(self.sources)

    def __repr__(self) -> str:
        return f"Lexicon({len(self):,} word pairs)"

    def keep(self, wanted: Flags | Ints) -> "Lexicon":
        """The wanted entries, numbered as before."""
        words = self.source_words, self.target_words
        return Lexicon(*words, self.sources[wanted], self.targets[wanted], self.forward[wanted], self.backward[wanted])

    def reversed(self) -> "Lexicon":
        return Lexicon(self.target_words, self.source_words, self.targets, self.sources, self.backward, self.forward)

    def over(self, source_vocabulary: Mapping[str, int], target_vocabulary: Mapping[str, int]) -> "Lexicon":
        """The entries whose words are in two vocabularies, numbered as those are."""
        sources = np.array([source_vocabulary.get(word, -1) for word in self.source_words], np.int32)[self.sources]
        targets = np.array([target_vocabulary.get(word, -1) for word in self.target_words], np.int32)[self.targets]
        known = (sources >= 0) & (targets >= 0)
        entries = (array[known] for array in (sources, targets, self.forward, self.backward))
        return Lexicon(list(source_vocabulary), list(target_vocabulary), *entries)  # type: ignore[arg-type]

    def matrix(self, values: Floats) -> csr_array:
        """One value per entry, such as `forward`, as a source words × target words matrix."""
        shape = len(self.source_words), len(self.target_words)
        return csr_array((values.astype(np.float32), (self.sources, self.targets)), shape=shape)

    def to_frame(self) -> "pl.DataFrame":
        """A Polars data frame with the columns of the written table."""
        import polars as pl

        return pl.DataFrame(
            self._columns(), dict(zip(LEXICON_HEADER, (str, str, float, float), strict=True)), orient="col"
        )

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Write the format that the extension names, or TSV to standard output. `--lexicon` reads the TSV."""
        write_table(None if path is None else Path(path), LEXICON_HEADER, zip(*self._columns(), strict=True))

    def _columns(self) -> list[list[Any]]:
        """In order of source word, likeliest translation first."""
        sources, targets = np.array(self.source_words, object), np.array(self.target_words, object)
        source_ranks, target_ranks = sources.argsort().argsort(), targets.argsort().argsort()
        order = np.lexsort((target_ranks[self.targets], -self.backward, -self.forward, source_ranks[self.sources]))
        columns = sources[self.sources], targets[self.targets], self.forward, self.backward
        return [column[order].tolist() for column in columns]


def distinct_pairs(sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Where each distinct pair first stands, in sorted order, and which of them each given pair is."""
    _, firsts, entries = np.unique(sources.astype(np.int64) << 32 | targets, return_index=True, return_inverse=True)
    return firsts, entries


def best_of(groups: Ints, values: Floats, count: int) -> Floats:
    """The highest value in each of `count` groups, and at least 0."""
    best = np.zeros(count, values.dtype)
    np.maximum.at(best, groups, values)
    return best


def capped(probabilities: Floats, words: Ints) -> Floats:
    """Scaled down where those of one word add up to over 1."""
    return (probabilities / np.maximum(np.bincount(words, probabilities), 1)[words]).astype(np.float32)
