"""Sets aside documents that repeat another word for word, which would otherwise compete with it."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, bounds_of, spans
from crosspair.documents.copying import twins
from crosspair.documents.repeats import Prints, document_prints, salted
from crosspair.documents.scope import UNDATED, Scope
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

_FOREIGN = 0.5  # nats per token, by which a text's words are more at home on one side


class Duplicates(NamedTuple):
    originals: tuple[Ints, Ints]  # per side and document: the first with the same words, group and day
    copies: tuple[Ints, Ints]  # sources and targets with the same words, such as untranslated pages
    sources: Ints  # what is left to align
    targets: Ints

    @staticmethod
    def of(scope: Scope, workers: Workers) -> "Duplicates":
        source, target = scope.source, scope.target
        twin = twins(source, target)
        as_in_target = np.where(twin < 0, len(target.words) + np.arange(len(twin)), twin)
        prints = (
            document_prints(source, as_in_target, workers),
            document_prints(target, np.arange(len(target.words)), workers),
        )
        here, there = _originals(source, prints[0], scope.source_keys), _originals(target, prints[1], scope.target_keys)
        in_play = _in_play(source, here, scope.source_keys), _in_play(target, there, scope.target_keys)
        copies = _copies(scope, prints, *in_play)
        # A copy in the wrong collection must not take the place of a real translation.
        at_home = _preference_for_source(source, target, twin, copies[0])
        in_play[0][copies[0][at_home < _FOREIGN]] = False
        in_play[1][copies[1][at_home > -_FOREIGN]] = False
        return Duplicates((here, there), copies, np.flatnonzero(in_play[0]), np.flatnonzero(in_play[1]))

    def repeat(self, sources: Ints, targets: Ints) -> tuple[Ints, Ints, Ints]:
        """Pairs of originals, each followed by its duplicates as far as both sides have any; and each one's pair."""
        sizes = [np.bincount(originals) for originals in self.originals]
        counts = np.minimum(sizes[0][sources], sizes[1][targets])
        here, there = (
            np.argsort(originals, kind="stable")[spans(bounds_of(size)[firsts], counts)]
            for originals, size, firsts in zip(self.originals, sizes, (sources, targets), strict=True)
        )
        return here, there, np.repeat(np.arange(len(counts)), counts)


def _originals(corpus: Corpus, prints: Prints, keys: Ints) -> Ints:
    _, firsts, kinds = np.unique(salted(prints, keys), return_index=True, return_inverse=True)
    return np.where(corpus.tokens.lengths > 0, firsts[kinds], np.arange(len(corpus)))


def _in_play(corpus: Corpus, originals: Ints, keys: Ints) -> Flags:
    return (originals == np.arange(len(corpus))) & (corpus.tokens.lengths > 0) & (keys != UNDATED)


def _copies(
    scope: Scope, prints: tuple[Prints, Prints], sources_in_play: Flags, targets_in_play: Flags
) -> tuple[Ints, Ints]:
    sources, targets = np.flatnonzero(sources_in_play), np.flatnonzero(targets_in_play)
    here, there = prints[0][sources], prints[1][targets]
    texts, kinds = np.unique(there, return_inverse=True)
    sources, here = sources[shared := np.isin(here, texts)], here[shared]
    # Sorted by text and then by place, the first copy in a source's range is one search away.
    places, first = np.sort(kinds << 32 | targets), np.searchsorted(texts, here) << 32
    start, stop = (np.searchsorted(places, first | edge) for edge in scope.ranges[sources].T)
    return sources[stop > start], places[start[stop > start]] & 0xFFFFFFFF


def _preference_for_source(source: Corpus, target: Corpus, twin: Ints, documents: Ints) -> Floats:
    if not len(documents):
        return np.empty(0)
    copied = source.tokens.take(documents)
    own = np.bincount(copied.values, minlength=len(twin))
    here, there = np.maximum(source.word_counts - own, 0), np.maximum(target.word_counts[twin] - own, 0)
    totals = [max(len(corpus.tokens.values) - len(copied.values), 1) for corpus in (source, target)]
    unseen = 1 / min(totals)
    preference = np.log((here / totals[0] + unseen) / (there / totals[1] + unseen))
    return np.add.reduceat(preference[copied.values], copied.bounds[:-1]) / copied.lengths
