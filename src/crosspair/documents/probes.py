"""Picks the few sentences of a document pair that a sentence encoder should look at, and what each should match."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, Ragged, ranks_within
from crosspair.documents.evidence import Evidence
from crosspair.documents.linking import link
from crosspair.documents.side import Side
from crosspair.text.split import split_sentences
from crosspair.workers import Workers

_WORST = 2  # sentences a side, beside the first


class Probes(NamedTuple):
    """Sentences of one side, each with the first and last of the other side's where its translation should be."""

    pairs: Ints
    opens: Ints  # 1 for a document's first sentence
    tokens: Ints
    texts: list[str]
    firsts: list[str]
    lasts: list[str]


class _Split:
    def __init__(self, side: Side, rows: Ints, workers: Workers) -> None:
        corpus, documents = side.corpus, side.documents[rows]
        self._texts = [corpus.texts[document] for document in documents.tolist()]
        self._sentences = split_sentences(self._texts, corpus.language, workers)
        self.stems = side.tokens(rows)
        self.bounds = self._sentences.token_bounds(Ragged(corpus.tokens.bounds, corpus.starts).take(documents))
        self.pairs, self.lengths = self._sentences.owners(), np.diff(self.bounds)
        self.of_token = np.repeat(np.arange(len(self.lengths)), self.lengths)

    def texts(self, sentences: Ints) -> list[str]:
        places = zip(
            self.pairs[sentences], self._sentences.starts[sentences], self._sentences.ends[sentences], strict=True
        )
        return [" ".join(self._texts[pair][start:end].split()) for pair, start, end in places]


def choose_probes(
    source: Side, target: Side, evidence: Evidence, sources: Ints, targets: Ints, workers: Workers
) -> tuple[Probes, Probes]:
    """For each side: every document's first sentence, and those whose words are least explained."""
    here, there = _Split(source, sources, workers), _Split(target, targets, workers)
    linked = link(here.stems, there.stems, evidence.table, len(target.stems))
    forward = there.stems.bounds[here.stems.owners()] + linked.expected
    last_of_pair = here.stems.bounds[there.stems.owners() + 1] - 1
    backward = np.minimum(np.searchsorted(forward, np.arange(len(there.stems.values))), last_of_pair)
    unexplained = (
        (expected.missing_cost[split.stems.values] + 0.3) * (1 - links.closeness)
        for split, expected, links in ((here, evidence.source, linked.source), (there, evidence.target, linked.target))
    )
    return _probes(here, there, next(unexplained), forward), _probes(there, here, next(unexplained), backward)


def _probes(own: _Split, other: _Split, unexplained: Floats, places: Ints) -> Probes:
    worded = np.flatnonzero(own.lengths)
    opens = np.diff(own.pairs[worded], prepend=-1) > 0
    suspicion = np.bincount(own.of_token, unexplained)[worded] / np.sqrt(own.lengths[worded])
    chosen = ranks_within(own.pairs[worded], np.where(opens, np.inf, suspicion)) <= _WORST
    sentences = worded[chosen]
    margins = own.lengths[sentences] // 4  # a sentence's edges may be projected into its neighbours
    firsts = other.of_token[places[own.bounds[sentences] + margins]]
    lasts = other.of_token[places[own.bounds[sentences + 1] - 1 - margins]]
    texts = own.texts(sentences), other.texts(firsts), other.texts(lasts)
    return Probes(own.pairs[sentences], opens[chosen].astype(np.int64), own.lengths[sentences], *texts)
