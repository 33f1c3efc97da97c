"""One collection as the aligner sees it: the documents in play, as words and as stems."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints, Ragged
from crosspair.documents.repeats import PASS_BYTES, line_repeats
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import Stems, between_stems
from crosspair.retrieval.terms import term_counts
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

_IMAGINED_DOCUMENTS = 20
_IMAGINED_LENGTH = 20


@dataclass(frozen=True, slots=True)
class Side:
    """Its rows are some of a corpus's documents."""

    corpus: Corpus
    documents: Ints  # each row's index in the corpus
    lengths: Ints  # in tokens
    line_repeats: Ragged  # for each token of the corpus: how often its line occurs
    stems: Stems
    chance: Floats  # that a stem occurs in some other document
    rarity: Floats  # the most that finding a stem's translation can tell, in nats

    @staticmethod
    def of(corpus: Corpus, documents: Ints, workers: Workers) -> "Side":
        stems, wanted = Stems(corpus.words), np.zeros(len(corpus), np.bool_)
        wanted[documents] = True

        def holders(rows: slice) -> tuple[Ints, Ints]:
            used = term_counts(corpus.tokens.take(rows.start + np.flatnonzero(wanted[rows])), stems.of_word, len(stems))
            counts = np.bincount(used.indices)
            return np.flatnonzero(counts), counts[counts > 0]

        frequencies = np.zeros(len(stems))
        for held, holder_counts in workers.spread(holders, corpus.parts(PASS_BYTES)):
            frequencies[held] += holder_counts
        # In a handful of documents, a word's count says more about how common it is than their number does.
        counts = np.bincount(stems.of_word, corpus.word_counts, len(stems))
        imagined = _IMAGINED_DOCUMENTS * np.minimum(counts * _IMAGINED_LENGTH / (counts.sum() + 1000), 1)
        chance = ((frequencies + imagined) / (len(documents) + _IMAGINED_DOCUMENTS)).clip(1e-9).astype(np.float32)
        lengths, repeats = corpus.tokens.lengths[documents], line_repeats(corpus, wanted, workers)
        return Side(corpus, documents, lengths, repeats, stems, chance, np.log1p(1 / chance))

    def __len__(self) -> int:
        return len(self.documents)

    def words(self, rows: Ints | slice) -> Ragged:
        return self.corpus.tokens.take(self.documents[rows])

    def tokens(self, rows: Ints) -> Ragged:
        """The words of some rows, as stems."""
        return self.words(rows).renumber(self.stems.of_word)

    def presence(self, rows: Ints | slice) -> csr_array:
        """Rows × stems: 1 where the stem occurs."""
        counts = term_counts(self.words(rows), self.stems.of_word, len(self.stems))
        counts.data.fill(1)
        return counts


def seed_lexicon(source: Side, target: Side, given: Lexicon | None) -> Lexicon:
    """What spelling and the user's resources say, between stems."""
    spelled = spelling_lexicon(source.corpus.words, target.corpus.words)
    return between_stems(Lexicon.merge([spelled, given]) if given else spelled, source.stems, target.stems)
