"""The steps from paired documents to beads."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import Stems
from crosspair.matching.calibration import Features
from crosspair.resources import Resources
from crosspair.sentences.band import Piece
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.boundaries import Similarity, settle
from crosspair.sentences.learning import WordLearner
from crosspair.sentences.search import Search, prepare_search
from crosspair.sentences.texts import SplitTexts
from crosspair.sentences.verification import own_features, with_company
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers, slices

_EMBEDDED_TOGETHER = 4096


class Seeds:
    """What is known of two corpora's words before any sentence is aligned."""

    def __init__(self, source: Corpus, target: Corpus, resources: Resources, lexicon: Lexicon | None = None) -> None:
        self.stems, self._words = (Stems(source.words), Stems(target.words)), (source.words, target.words)
        self._lexicons = [resources.lexicon_for(source, target)]
        if lexicon is not None:
            self._lexicons.append(lexicon.over(source.vocabulary, target.vocabulary))
        self._learner: WordLearner | None = None

    def learner(self) -> WordLearner:
        """Made on first use, so that it can be made beside other work."""
        self._learner = self._learner or WordLearner([spelling_lexicon(*self._words), *self._lexicons], *self.stems)
        return self._learner


class Job:
    """The aligner sees only the non-blank sentences of pairs with text on both sides, and beads count those."""

    def __init__(
        self,
        source: Corpus,
        target: Corpus,
        source_documents: Ints,
        target_documents: Ints,
        presplit: bool,
        workers: Workers,
    ) -> None:
        self._workers = workers
        self.texts = (
            SplitTexts.build(source, np.asarray(source_documents, np.int64), presplit, workers),
            SplitTexts.build(target, np.asarray(target_documents, np.int64), presplit, workers),
        )
        usable = self.texts[0].has_text() & self.texts[1].has_text()
        self.has_sentences = bool(usable.any())
        self._seen = [np.flatnonzero(side.filled & usable[side.sentences.owners()]) for side in self.texts]

    def search(self, seeds: Seeds) -> Search:
        steps: list[Callable[[], Any]] = [
            seeds.learner,
            *(partial(self.texts[n].side, self._seen[n], seeds.stems[n], self._workers) for n in range(2)),
        ]
        learner, source_side, target_side = self._workers.map(operator.call, steps)
        return prepare_search(source_side, target_side, learner, self._workers)

    def find_beads(self, search: Search, similarity: Similarity | None) -> tuple[Beads, Features]:
        """The best path's beads, and what tells whether each is a translation."""

        def align(piece: Piece) -> tuple[Beads, Features]:
            beads = settle(search, piece, similarity)
            return beads.moved(piece.row, piece.column), own_features(*search.sides(piece), beads, search.model)

        run = self._workers.stream if similarity else self._workers.spread  # the encoder stays in this process
        found, described = zip(*run(align, search.pieces, "Aligning sentences"), strict=True)
        beads = Beads.join(found)
        own = {name: np.concatenate([part[name] for part in described]) for name in described[0]}
        return beads, with_company(own, search.source, search.target, beads, search.model) if beads.size else own

    def runs(self, beads: Beads) -> tuple[Runs, Runs]:
        """The beads' sentences, numbered as in `texts`."""
        return beads.source.renumber(self._seen[0]), beads.target.renumber(self._seen[1])

    def similarity(self, resources: Resources) -> Similarity | None:
        if (encoder := resources.encoder) is None:
            return None

        def cosines(beads: Beads) -> Floats:
            if not beads.size:  # spares loading the model
                return np.empty(0, np.float32)
            parts = []
            for part in slices(beads.size, _EMBEDDED_TOGETHER):
                sources, targets = map(SplitTexts.text_of, self.texts, self.runs(beads.take(part)))
                vectors = encoder.embed([" ".join(text.split()) for text in (*sources, *targets)])
                parts.append((vectors[: len(sources)] * vectors[len(sources) :]).sum(1))
            return np.concatenate(parts)

        return cosines
