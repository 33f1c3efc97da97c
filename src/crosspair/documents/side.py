"""One collection as the aligner sees it: the documents in play, as words and as stems."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged, Sparse
from crosspair.documents.repeats import line_repeats
from crosspair.jit import kernel
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import Stems, between_stems
from crosspair.text.corpus import Corpus


@dataclass(frozen=True, slots=True)
class Side:
    corpus: Corpus
    documents: Ints  # each row's index in the corpus
    lengths: Ints  # in tokens
    words: Ragged
    repeats: Ragged  # how often each token's line occurs in the collection
    stems: Stems
    tokens: Ragged  # `words`, as stems
    presence: csr_array  # documents × stems, 1 where the stem occurs
    chance: Floats  # that a stem occurs in some other document
    rarity: Floats  # the most that finding a stem's translation can tell, in nats

    @staticmethod
    def of(corpus: Corpus, documents: Ints) -> "Side":
        words = corpus.tokens if len(documents) == len(corpus) else corpus.tokens.take(documents)
        repeats = line_repeats(corpus, documents)
        stems = Stems(corpus.words)
        tokens = words.renumber(stems.of_word)
        bounds, distinct = np.zeros_like(tokens.bounds), np.empty_like(tokens.values)
        frequencies = np.zeros(len(stems), np.int64)
        _distinct_in_rows(tokens, np.full(len(stems), -1), bounds, distinct, frequencies)
        presence = Sparse(bounds, distinct[: bounds[-1]].copy(), np.ones(bounds[-1], np.float32)).matrix(len(stems))
        # In a handful of documents, a word's count says more about how common it is than their number does.
        imagined = 20
        counts = np.bincount(stems.of_word, corpus.word_counts, len(stems))
        chance = (frequencies + imagined * np.minimum(counts * 20 / (counts.sum() + 1000), 1)) / (words.rows + imagined)
        chance = np.maximum(chance, 1e-9).astype(np.float32)
        return Side(
            corpus, documents, words.lengths, words, repeats, stems, tokens, presence, chance, np.log1p(1 / chance)
        )

    def __len__(self) -> int:
        return len(self.documents)


def seed_lexicon(source: Side, target: Side, given: Lexicon | None) -> Lexicon:
    """What spelling and the user's resources say, between stems."""
    spelled = spelling_lexicon(source.corpus.words, target.corpus.words)
    return between_stems(Lexicon.merge([spelled, given]) if given else spelled, source.stems, target.stems)


@kernel
def _distinct_in_rows(tokens: Ragged, last_row: Ints, bounds: Ints, distinct: Ints, frequencies: Ints) -> None:
    count = 0
    for row in range(len(bounds) - 1):
        for at in range(tokens.bounds[row], tokens.bounds[row + 1]):
            value = tokens.values[at]
            if last_row[value] != row:
                last_row[value], distinct[count] = row, value
                frequencies[value] += 1
                count += 1
        bounds[row + 1] = count
