"""Which words translate which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints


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

    def __len__(self) -> int:
        return len(self.sources)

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
