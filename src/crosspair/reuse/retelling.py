"""Tells reuse from two authors who state the same facts.

The search weighs a passage against unrelated text. Where the checked text is on the source's subject outside the
passage too, or has nothing outside it, that is not enough: the passage must also follow the source's wording more
closely than an independent account does.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crosspair.arrays import Floats, Ints, ranks_within
from crosspair.matching.calibration import Features
from crosspair.reuse.engine import Engine, Findings
from crosspair.reuse.runs import Runs, run_features
from crosspair.reuse.side import Side
from crosspair.reuse.subjects import run_stems, shared_subject

_TELLING_RATE, _LIKELY_LINK = 0.005, 0.1
_SLACK = 1.5, 0.4  # between the distances of two links in either text: in tokens, and as a share
_LONGEST_STEP = 12  # tokens
_FULL_SENTENCE = 100  # letters
_RETOLD_ODDS, _CHANCE_ODDS = 2.0, 0.03  # that a run is independent text: with a shared subject, and without
_OWN_WEIGHT, _USUAL_WEIGHT = 0.5, 2.0  # the runs that each of those counts for
_ROUNDS = 20
# These describe the job rather than the passage.
_LEFT_OUT = ("collection", "rival", "margin", "mean_foreign", "mean_usually_known", "mean_background")


class Likeness(NamedTuple):
    """For each run."""

    wording: Floats  # the log of how much likelier it is as reuse than as an independent account
    subject: Floats  # the chance that the two documents share their subject hereabouts
    documents: Ints  # suspicious


def compare_wording(engine: Engine, runs: Runs, by_words: Findings) -> Likeness:
    """The runs may have been found with more than words, but only `by_words` speaks here."""
    if not len(runs.places):
        return Likeness(np.empty(0), np.empty(0), runs.numbers)
    sides, links = (engine.suspicious, engine.source), by_words.comparer.links
    cells, *tokens = by_words.comparer.partners(runs.cells)
    owners = runs.numbers[cells]
    stems = [run_stems(runs, *own, owners) for own in zip(sides, runs.cells, tokens, strict=True)]
    weights = [np.log1p(_TELLING_RATE / side.rates) for side in sides]
    likely = (links.chances > _LIKELY_LINK).astype(np.float32)
    nearby = [own.inside + own.around for own in stems]
    offered = (nearby[1] @ likely.T).sign(), (nearby[0] @ likely).sign()
    features = _of_sentences(runs, by_words, *sides)
    for name, own, reached, weight in zip(("here", "there"), stems, offered, weights, strict=True):
        # A translation has each word where its source has it. Another author uses the same words elsewhere.
        placed, possible = own.linked @ weight, (own.inside * reached) @ weight
        features[f"placed_{name}"] = (placed + 2) / (np.maximum(possible, placed) + 4)
    features["in_step"] = _in_step(owners, tokens, sides, len(placed)) / (stems[0].inside.sum(1) + 5)
    documents = engine.suspicious.documents[runs.extent(runs.cells.rows)[0]]
    return Likeness(engine.judge("wording", features), shared_subject(stems[0], nearby[1], links, *sides), documents)


def final_scores(scores: Floats, likeness: Likeness) -> Floats:
    """Each run's score, less the chance that it is independent text.

    On a shared subject that is common, unless the document has other passages that are reuse. Between different
    subjects it is rare, unless the job has many poor runs and few good ones.
    """
    wording, subject, documents = likeness
    retold, by_chance = subject * _RETOLD_ODDS, _CHANCE_ODDS
    for _ in range(_ROUNDS):
        odds = retold + by_chance * (1 - subject)
        final = scores * expit(wording - np.log(odds))
        accidents = np.sum((scores - final) * (1 - retold / odds))
        by_chance = (accidents + _USUAL_WEIGHT * _CHANCE_ODDS) / (np.sum(final * (1 - subject)) + _USUAL_WEIGHT)
        others = np.bincount(documents, final)[documents] - final
        retellings = (scores - final) * retold / odds
        retellings = np.bincount(documents, retellings)[documents] - retellings
        retold = subject * np.minimum((retellings + _OWN_WEIGHT * _RETOLD_ODDS) / (others + _OWN_WEIGHT), _RETOLD_ODDS)
    return final


def _of_sentences(runs: Runs, by_words: Findings, suspicious: Side, source: Side) -> Features:
    runs = runs._replace(places=np.arange(len(runs.places)))
    own = by_words.comparer.features(runs.cells)
    own["evidence"] = by_words.evidence[by_words.cells.find(runs.cells.keys)]
    own["member"] = np.append(by_words.members, 0)[by_words.contenders.find(runs.cells.keys)]
    own["rival"] = own["background"] = np.zeros(len(runs.places))
    features = run_features(runs, own, suspicious, source)
    numbers, (rows, columns) = runs.numbers[runs.leading], runs.cells.take(runs.leading)
    # One sentence, such as a definition, is often written twice, and so are the short items of a list.
    sizes = np.minimum(np.minimum(suspicious.lengths[rows], source.lengths[columns]) / _FULL_SENTENCE, 1)
    prose = np.maximum(own["evidence"][runs.leading], 0) * sizes
    ranks = ranks_within(numbers, prose)
    features["second_sentence"] = np.arcsinh(runs.total(prose * (ranks == 1)))
    features["other_sentences"] = np.arcsinh(runs.total(prose * (ranks > 0)) / 5)
    for name in ("names_missed_here", "names_missed_there"):
        features[f"mean_{name}"] = runs.total(own[name][runs.leading]) / np.bincount(numbers)
    return {name: values for name, values in features.items() if name not in _LEFT_OUT}


def _in_step(owners: Ints, tokens: list[Ints], sides: tuple[Side, Side], count: int) -> Floats:
    """Each run's suspicious tokens that lie between two links which are as far apart in the source."""
    order = np.lexsort((tokens[0], owners))
    down, across = (np.diff(own[order]) for own in tokens)
    here, there = (len(side.words.stems) / side.lengths.sum() for side in sides)
    agree = (np.diff(owners[order]) == 0) & (across > 0)
    agree &= np.abs(down * there / here - across) <= _SLACK[0] + _SLACK[1] * across
    return np.asarray(np.bincount(owners[order][1:], agree * np.minimum(down, _LONGEST_STEP), count), np.float64)
