"""Whether a checked document is on the subject of a passage's source outside that passage too."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from crosspair.arrays import Floats, Ints, spans
from crosspair.reuse.links import Links
from crosspair.reuse.runs import Runs
from crosspair.reuse.side import Side

_REACH = 10  # sentences either side of a run
_TAKEN_UP, _MOST_TAKEN_UP = 0.6, 0.7  # the chance that a long text on the same subject has a word, or a repeated one
_HALF_TAKEN_UP = 200  # the tokens of a text that has half that chance
_RAREST = 1e-4
_RECURRING = 0.02  # the share of words that says nothing either way, over the root of the words in the run
_SUBJECT_ODDS, _SUBJECT_TRUST = 2.5, 2.0  # the log-odds with no text around a run, and the weight of that text


class RunStems(NamedTuple):
    """Counts for one side, as runs × stems."""

    inside: csr_array
    around: csr_array
    linked: csr_array


def run_stems(runs: Runs, side: Side, sentences: Ints, linked: Ints, owners: Ints) -> RunStems:
    """`sentences` are one side of the runs' cells, `linked` its linked tokens, and `owners` the runs of those."""
    firsts, lasts = runs.extent(sentences)
    bounds, numbers = side.words.bounds, np.arange(len(firsts))

    def counts(rows: Ints, tokens: Ints) -> csr_array:
        ones = np.ones(len(rows), np.float32)
        return csr_array((ones, (rows, side.words.stems[tokens])), (len(numbers), len(side.stems)))

    def between(starts: Ints, stops: Ints) -> csr_array:
        sizes = bounds[stops] - bounds[starts]
        return counts(np.repeat(numbers, sizes), spans(bounds[starts], sizes))

    around = between(side.around(firsts, _REACH)[0], firsts) + between(lasts + 1, side.around(lasts, _REACH)[1])
    distinct = np.unique(owners.astype(np.int64) << 32 | linked)
    return RunStems(between(firsts, lasts + 1), around, counts(distinct >> 32, distinct & 0xFFFFFFFF))


def shared_subject(ours: RunStems, theirs: csr_array, links: Links, suspicious: Side, source: Side) -> Floats:
    """The chance for each run. `theirs` counts the source's stems in and around it."""
    signs = _like_source(ours.around, theirs, links, source) + _like_passage(ours, suspicious)
    return expit(_SUBJECT_ODDS + _SUBJECT_TRUST * signs)


def _like_source(ours: csr_array, theirs: csr_array, links: Links, source: Side) -> Floats:
    """The log-likelihood ratio that the words around each run have their partners in its source, and not by chance."""
    sizes = theirs.sum(1)
    runs = np.repeat(np.arange(len(sizes)), np.diff(theirs.indptr))
    elsewhere = np.maximum(source.rates[theirs.indices] - theirs.data / len(source.words.stems), _RAREST)
    surprises = csr_array((-1 / np.expm1(-sizes[runs] * elsewhere), theirs.indices, theirs.indptr), theirs.shape)
    runs, stems = ours.tocoo().coords
    met = (surprises @ links.chances.T)[runs, stems] if len(runs) else 0
    taken_up = (_TAKEN_UP * sizes / (sizes + _HALF_TAKEN_UP))[runs] * np.sqrt(ours.data)
    ratios = np.log1p(np.minimum(taken_up, _MOST_TAKEN_UP) * (met - links.known[0][stems]))
    return np.asarray(np.bincount(runs, ratios, len(sizes)), np.float64)


def _like_passage(own: RunStems, side: Side) -> Floats:
    """How unusually often the longer words around each run recur in it, as a z-score. This needs no lexicon."""
    is_long = side.long_stems.astype(np.float32)
    words, recurring = own.around @ is_long, (own.around * own.inside.sign()) @ is_long
    expected = _RECURRING * words * np.sqrt(own.inside.sign() @ is_long)
    return (recurring - expected) / np.sqrt(expected + 1)
