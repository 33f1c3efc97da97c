"""A lexicon from the aligner's own surest beads, pooled over all document pairs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints, Ragged, Sparse, bounds_of
from crosspair.jit import kernel
from crosspair.lexicon.cooccurrence import Windows, associate
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.stems import Stems, between_stems
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.side import KEPT_MARKS, Side
from crosspair.sentences.words import Partners
from crosspair.workers import Workers

_SAME_MARK = 0.5
_SEED_WORTH = 3.0  # in occurrences of the word
_REACH = 11  # tokens either side of the diagonal
_EM_STEPS = 2


class WordLearner:
    """Holds what was known beforehand, as two matrices of explained stems × explaining stems."""

    def __init__(self, lexicons: Sequence[Lexicon], source: Stems, target: Stems) -> None:
        """The lexicons are numbered as the words that the stems were made from."""
        self._names = [*source.names, *KEPT_MARKS], [*target.names, *KEPT_MARKS]
        shape = len(self._names[0]), len(self._names[1])
        marks = np.arange(len(KEPT_MARKS))
        same = np.full(len(marks), _SAME_MARK, np.float32)
        forward = backward = csr_array((same, (marks + len(source), marks + len(target))), shape=shape)
        for lexicon in lexicons:
            stems = between_stems(lexicon, source, target)
            places = stems.sources, stems.targets
            forward = forward.maximum(csr_array((stems.forward, places), shape=shape))
            backward = backward.maximum(csr_array((stems.backward, places), shape=shape))
        self.seeds = Partners.of(forward), Partners.of(backward.T.tocsr())

    def learn(self, source: Side, target: Side, beads: Beads, workers: Workers) -> tuple[Partners, Partners]:
        """Partners that explain source words, and target words."""
        beads = beads.take(_new(source, beads.source) & _new(target, beads.target))
        if not beads.size:
            return self.seeds
        found = self._associate(beads.source.tokens(source.tokens), beads.target.tokens(target.tokens), workers)
        jobs = [
            (self.seeds[0], found.matrix(found.forward), source, beads.source, target, beads.target),
            (self.seeds[1], found.matrix(found.backward).T.tocsr(), target, beads.target, source, beads.source),
        ]
        of_source, of_target = workers.map(lambda job: _estimate(*job), jobs)
        return of_source, of_target

    def _associate(self, source: Ragged, target: Ragged, workers: Workers) -> Lexicon:
        beads = source.owners()
        places = (np.arange(len(beads)) - source.bounds[beads]) * target.lengths[beads] // source.lengths[beads]
        first, stop = target.bounds[beads], target.bounds[beads + 1]
        starts, stops = np.maximum(first + places - _REACH, first), np.minimum(first + places + _REACH + 1, stop)
        windows = Windows(starts.astype(np.int32), stops.astype(np.int32))
        return associate(source, target.values, windows, *self._names, workers)


def _new(side: Side, runs: Runs) -> Flags:
    """Which runs hold no sentence that has come before. A repeated pair would vouch for its own copies."""
    sentences = runs.sentences()
    tokens = side.tokens.take(sentences)
    running = np.append(0, np.cumsum((tokens.values + np.int64(1)) ** 5))  # wraps round, as a hash may
    first_use = np.zeros(len(sentences), np.bool_)
    first_use[np.unique(np.diff(running[tokens.bounds]), return_index=True)[1]] = True
    return np.logical_and.reduceat(first_use, bounds_of(runs.stops - runs.starts)[:-1])


def _estimate(
    seeds: Partners, found: csr_array, explained: Side, runs: Runs, explaining: Side, other_runs: Runs
) -> Partners:
    """EM under the model that scores beads. Counts leave one occurrence out, so no bead vouches for itself."""
    prior = seeds.of_explained.matrix(found.shape[1])
    table = Sparse.of((prior.maximum(found) / 2).tocsr())
    owners = Ragged(table.bounds, table.columns).owners()
    known = prior[owners, table.columns] if len(owners) else table.weights
    for step in range(_EM_STEPS):
        unexplained = np.maximum(1 - np.bincount(owners, table.weights, found.shape[0]), 0.1)
        counts, occurrences = np.zeros((2, len(owners))), np.zeros(found.shape[0])
        present = np.zeros(found.shape[1], np.float32)
        _expect(explained, *runs, explaining, *other_runs, table, unexplained, present, counts, occurrences)
        sums, squares = counts
        held_out = step == _EM_STEPS - 1
        kept = sums - held_out * squares / np.maximum(sums, 1e-9)
        weights = (kept + _SEED_WORTH * known) / (np.maximum(occurrences[owners] - held_out, 0) + _SEED_WORTH)
        table = table._replace(weights=weights.astype(np.float32))
    return Partners.of(table.matrix(found.shape[1]))


@kernel
def _expect(
    explained: Side,
    starts: Ints,
    stops: Ints,
    explaining: Side,
    other_starts: Ints,
    other_stops: Ints,
    table: Sparse,
    unexplained: Floats,
    present: Floats,
    counts: Floats,
    occurrences: Floats,
) -> None:
    bounds, columns, weights = table
    for bead in range(len(starts)):
        first, stop = explaining.bounds[other_starts[bead]], explaining.bounds[other_stops[bead]]
        for token in range(first, stop):
            present[explaining.words[token]] += explaining.rarity[token] / (stop - first + 1)
        for token in range(explained.bounds[starts[bead]], explained.bounds[stops[bead]]):
            word = explained.words[token]
            occurrences[word] += 1
            total = unexplained[word]
            entries = range(np.uint64(bounds[word]), np.uint64(bounds[word + 1]))
            for entry in entries:
                total += weights[entry] * present[np.uint32(columns[entry])]
            for entry in entries:
                if present[np.uint32(columns[entry])]:
                    share = weights[entry] * present[np.uint32(columns[entry])] / total
                    counts[0, entry] += share
                    counts[1, entry] += share * share
        for token in range(first, stop):
            present[explaining.words[token]] = 0
