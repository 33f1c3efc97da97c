"""One side's documents, in the order of their pairs and cut into sentences."""

from dataclasses import dataclass

import numpy as np

from crosspair.arrays import Flags, Ints, Ragged, bounds_of
from crosspair.lexicon.stems import Stems
from crosspair.sentences.beads import Runs
from crosspair.sentences.side import Side, build_side
from crosspair.text.corpus import Corpus
from crosspair.text.split import Sentences, split_lines, split_sentences
from crosspair.workers import Workers


@dataclass(frozen=True, slots=True, eq=False)
class Split:
    corpus: Corpus
    documents: Ints  # each pair's document in `corpus`
    sentences: Sentences

    @property
    def filled(self) -> Flags:
        """Which sentences are not blank lines."""
        return self.sentences.ends > self.sentences.starts


@dataclass(frozen=True, slots=True, eq=False)
class SplitTexts(Split):
    """With the texts in memory."""

    texts: list[str]
    presplit: bool

    @staticmethod
    def build(corpus: Corpus, documents: Ints, presplit: bool, workers: Workers) -> "SplitTexts":
        texts = [corpus.texts[document] for document in documents.tolist()]
        sentences = split_lines(texts, workers) if presplit else split_sentences(texts, corpus.language, workers)
        return SplitTexts(corpus, documents, sentences, texts, presplit)

    def has_text(self) -> Flags:
        """For each pair."""
        return np.diff(bounds_of(self.filled)[self.sentences.bounds]) > 0

    def side(self, chosen: Ints, stems: Stems, workers: Workers) -> Side:
        """The chosen sentences, as the aligner sees them."""
        every = self.corpus.tokens
        starts = Ragged(every.bounds, self.corpus.starts).take(self.documents)
        tokens = Ragged(self.sentences.token_bounds(starts), every.take(self.documents).values)
        bounds, starts_of, ends_of = self.sentences
        sentences = Sentences(np.searchsorted(chosen, bounds), starts_of[chosen], ends_of[chosen])
        stemmed = tokens.take(chosen).renumber(stems.of_word)
        return build_side(self.texts, sentences, stemmed, len(stems), self.presplit, workers)

    def text_of(self, runs: Runs) -> list[str]:
        """The original text from the start of each run's first sentence to the end of its last."""
        pairs = np.searchsorted(self.sentences.bounds, runs.starts, "right") - 1
        starts, ends = self.sentences.starts[runs.starts], self.sentences.ends[runs.stops - 1]
        places = zip(pairs.tolist(), starts.tolist(), ends.tolist(), strict=True)
        return [self.texts[pair][start:end] for pair, start, end in places]
