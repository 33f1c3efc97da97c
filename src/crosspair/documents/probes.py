"""Picks the few sentences of a document pair that a sentence encoder should look at, and what each should match."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, ranks_within
from crosspair.documents.evidence import NEAR, Evidence
from crosspair.documents.linking import link
from crosspair.documents.side import Side
from crosspair.text.split import split_sentences
from crosspair.workers import Workers

_FUNCTION_WORD = 0.4  # the share of documents that have it
_WORST = 2  # sentences a side, beside the first


class Probes(NamedTuple):
    """Sentences of one side, each with the first and last of the other side's where its translation should be."""

    pairs: Ints
    opens: Ints  # 1 for a document's first sentence
    tokens: Ints
    texts: list[str]
    firsts: list[str]
    lasts: list[str]
    residues: list[str]  # the probe's unexplained words alone, in which a small difference looms large
    other_residues: list[str]


class _Split:
    def __init__(self, side: Side, rows: Ints, workers: Workers) -> None:
        corpus, documents = side.corpus, side.documents[rows]
        self._texts = [corpus.texts[document] for document in documents.tolist()]
        self._sentences = split_sentences(self._texts, corpus.language, workers)
        self.stems = side.tokens(rows)
        self._starts, self._ends = (
            Ragged(corpus.tokens.bounds, at).take(documents) for at in (corpus.starts, corpus.ends)
        )
        self.bounds = self._sentences.token_bounds(self._starts)
        self.pairs, self.lengths = self._sentences.owners(), np.diff(self.bounds)
        self.of_token = np.repeat(np.arange(len(self.lengths)), self.lengths)

    def texts(self, sentences: Ints) -> list[str]:
        places = zip(
            self.pairs[sentences], self._sentences.starts[sentences], self._sentences.ends[sentences], strict=True
        )
        return [" ".join(self._texts[pair][start:end].split()) for pair, start, end in places]

    def residues(self, firsts: Ints, lasts: Ints, unexplained: Flags) -> list[str]:
        """The unexplained words of each run of sentences. Tokens that overlap are joined."""
        tokens = np.flatnonzero(unexplained)
        starts, ends = self._starts.values[tokens], self._ends.values[tokens]
        opens = (starts > np.roll(ends, 1)) | (np.diff(self.of_token[tokens], prepend=-1) > 0)
        sentences, starts, ends = self.of_token[tokens[opens]], starts[opens], ends[np.roll(opens, -1)]
        words = [
            self._texts[pair][start:end] for pair, start, end in zip(self.pairs[sentences], starts, ends, strict=True)
        ]
        runs = zip(np.searchsorted(sentences, firsts), np.searchsorted(sentences, lasts, "right"), strict=True)
        return [" ".join(words[start:stop]) for start, stop in runs]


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
    loose = [
        ~(links.mutual & (links.closeness >= NEAR)) & (side.chance[split.stems.values] < _FUNCTION_WORD)
        for side, split, links in ((source, here, linked.source), (target, there, linked.target))
    ]
    return _probes(here, there, next(unexplained), forward, loose), _probes(
        there, here, next(unexplained), backward, loose[::-1]
    )


def _probes(own: _Split, other: _Split, unexplained: Floats, places: Ints, loose: list[Flags]) -> Probes:
    worded = np.flatnonzero(own.lengths)
    opens = np.diff(own.pairs[worded], prepend=-1) > 0
    suspicion = np.bincount(own.of_token, unexplained)[worded] / np.sqrt(own.lengths[worded])
    chosen = ranks_within(own.pairs[worded], np.where(opens, np.inf, suspicion)) <= _WORST
    sentences = worded[chosen]
    margins = own.lengths[sentences] // 4  # a sentence's edges may be projected into its neighbours
    firsts = other.of_token[places[own.bounds[sentences] + margins]]
    lasts = other.of_token[places[own.bounds[sentences + 1] - 1 - margins]]
    texts = own.texts(sentences), other.texts(firsts), other.texts(lasts)
    residues = own.residues(sentences, sentences, loose[0]), other.residues(firsts, lasts, loose[1])
    return Probes(own.pairs[sentences], opens[chosen].astype(np.int64), own.lengths[sentences], *texts, *residues)
