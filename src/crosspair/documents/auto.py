"""The default method: translations first, then comparable documents among the rest."""

import numpy as np

from crosspair.arrays import Ints, bounds_of, spans
from crosspair.documents.comparable.leftovers import Leftovers
from crosspair.documents.duplicates import Duplicates
from crosspair.documents.engine import PRIOR, Engine
from crosspair.documents.matches import COPY, LIKELY, TRANSLATION, Matches
from crosspair.documents.scope import Scope
from crosspair.documents.side import Side, seed_lexicon
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Prior
from crosspair.matching.one_to_one import choose
from crosspair.resources import Resources
from crosspair.workers import Workers


def score_candidates(
    scope: Scope, duplicates: Duplicates, given: Lexicon, resources: Resources, fewest: int, workers: Workers
) -> Matches:
    """The probability of every pair worth considering, with at least `fewest` for each source that has so many."""
    found = Matches.none()
    if len(duplicates.sources) and len(duplicates.targets):
        in_play = (scope.source, duplicates.sources), (scope.target, duplicates.targets)
        source, target = workers.map(lambda side: Side.of(*side, workers), in_play)
        ranges = np.searchsorted(target.documents, scope.ranges[source.documents])
        found = _score_rows(source, target, ranges, given, resources, fewest, workers)
        found = found._replace(sources=source.documents[found.sources], targets=target.documents[found.targets])
    return _with_copies(found, *duplicates.copies)


def one_to_one(candidates: Matches, duplicates: Duplicates) -> Matches:
    chosen = candidates.keep(choose(candidates.sources, candidates.targets, candidates.scores))
    sources, targets, pairs = duplicates.repeat(chosen.sources, chosen.targets)
    return Matches(sources, targets, chosen.scores[pairs], chosen.kinds[pairs])


def top(candidates: Matches, duplicates: Duplicates, count: int) -> Matches:
    """Each source's best candidates. A duplicate has those of its original."""
    best, originals = candidates.top(count), duplicates.originals[0]
    sizes = np.bincount(best.sources, minlength=len(originals))
    repeated = best.keep(np.argsort(best.sources, kind="stable")[spans(bounds_of(sizes)[originals], sizes[originals])])
    return repeated._replace(sources=np.repeat(np.arange(len(originals)), sizes[originals]))


def _score_rows(
    source: Side, target: Side, ranges: Ints, given: Lexicon, resources: Resources, fewest: int, workers: Workers
) -> Matches:
    last = Engine(source, target, seed_lexicon(source, target, given), ranges, Prior.load(PRIOR), workers, fewest).run()
    if resources.encoder:
        from crosspair.documents.second_opinion import with_second_opinion

        last = with_second_opinion(source, target, last, resources.encoder, workers)
    translations = Matches.of(last.candidates.sources, last.candidates.targets, last.probabilities, TRANSLATION)
    left = Leftovers.of(source, target, last, ranges)
    if not left.promise(last):
        return translations
    from crosspair.documents.comparable.scoring import describe_comparable, score_comparable

    described = describe_comparable(source, target, last, left, given, resources.vectors, workers)
    return Matches.join(translations, score_comparable(described, left)).distinct()


def _with_copies(found: Matches, sources: Ints, targets: Ints) -> Matches:
    """A text pairs with its own copy unless one of the two has a real partner."""
    likely = found.keep(found.scores >= LIKELY)
    free = ~np.isin(sources, likely.sources) & ~np.isin(targets, likely.targets)
    return Matches.join(found, Matches.of(sources[free], targets[free], np.ones(free.sum()), COPY))
