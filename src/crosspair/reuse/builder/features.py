"""The twelve features of a sentence pair: three of length, four of IBM Model 1, three of alignment, and two others."""

from typing import NamedTuple

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, Sparse
from crosspair.jit import kernel
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.word_alignment import REACH, TENSION

NAMES = (
    "letter_ratio",
    "word_ratio",
    "shorter_length",
    "model1_of_source",
    "model1_of_target",
    "untranslated_source",
    "untranslated_target",
    "linked_share",
    "longest_unlinked_run",
    "distortion",
    "unmatched_numbers",
    "copied_share",
)

EXPLAINED = 0.8  # the weight of Model 1 against a word's chance rate
SAME_WORD = 0.7  # the probability that a word translates itself, where the table does not say
TRANSLATED = 0.05  # the probability from which a word counts as translated


class Words(NamedTuple):
    """What is known of each word of a vocabulary that both languages share."""

    stems: Ints
    letters: Ints
    numeric: Flags


class WordModel(NamedTuple):
    """Translation probabilities and counts of stems, from some of the pairs."""

    table: Sparse  # P(target | source)
    backward: Floats  # P(source | target), parallel to the table
    counts: tuple[Ints, Ints]

    @staticmethod
    def of(lexicon: Lexicon, source: Ragged, target: Ragged) -> "WordModel":
        forward, backward = (lexicon.matrix(one).sorted_indices() for one in (lexicon.forward, lexicon.backward))
        counts = (np.bincount(side.values, minlength=forward.shape[0]) for side in (source, target))
        return WordModel(Sparse.of(forward), backward.data, (next(counts), next(counts)))


class Evidence(NamedTuple):
    """What the other side of its pair says of each token."""

    bounds: Ints
    stems: Ints
    total: Floats  # the sum of P(token | word) over the other side
    best: Floats  # the highest of those, lowered with distance from the diagonal
    link: Ints  # the token that gave it, or -1
    copied: Flags


def pair_features(source: Ragged, target: Ragged, words: Words, model: WordModel, usual_ratios: Floats) -> Floats:
    """A row of `NAMES` for each pair. `usual_ratios` are the log length ratios of a typical translation."""
    one, other = evidence = _blank(source, words), _blank(target, words)
    _compare(model.table, model.backward, one, other)
    lengths = np.maximum([source.lengths, target.lengths], 1)
    ratios = np.abs(length_ratios(source, target, words) - usual_ratios[:, None])
    model1, untranslated, linked, runs, unmatched, copied = np.zeros((6, 2, source.rows))
    for side, tokens in enumerate((source, target)):
        own, rows = evidence[side], tokens.owners()
        counts = model.counts[side][own.stems]
        # A word that training hardly met is no evidence against a pair.
        known, chance = counts / (counts + 2), (counts + 1) / (model.counts[side].sum() + 1000)
        lift = np.minimum(own.total / lengths[1 - side][rows] / chance, 1000)
        weights = known * -np.log(chance)
        mutual = _mutual(own.link, evidence[1 - side].link)
        model1[side] = _sums(tokens, np.log(1 - EXPLAINED * known + EXPLAINED * lift)) / lengths[side]
        untranslated[side] = (_sums(tokens, weights * (own.total < TRANSLATED)) + 2) / (_sums(tokens, weights) + 6)
        linked[side], copied[side] = _sums(tokens, mutual), _sums(tokens, own.copied)
        _longest_runs(tokens.bounds, mutual, runs[side])
        unmatched[side] = _sums(tokens, words.numeric[tokens.values] & ~own.copied)
    columns = [
        *ratios,
        np.log(lengths.min(0)),
        *model1,
        *untranslated,
        linked[0] / lengths.max(0),
        (runs / (lengths + 2)).max(0),
        (_distances(source, target, one, other) + 0.3) / (linked[0] + 1),
        np.log1p(unmatched.sum(0)),
        (copied / lengths).min(0) ** 4,  # a few shared names are good, a wholly copied side is not
    ]
    return np.array(columns).T


def length_ratios(source: Ragged, target: Ragged, words: Words) -> Floats:
    """The log ratios of letters and of words, a row each. Short sentences vary more, so their ratios are damped."""
    letters = [_sums(side, words.letters[side.values]) + 10 for side in (source, target)]
    return np.log([letters[0] / letters[1], (source.lengths + 2) / (target.lengths + 2)])


def _sums(tokens: Ragged, values: Floats | Ints | Flags) -> Floats:
    return np.bincount(tokens.owners(), values, tokens.rows).astype(np.float64)


def _blank(tokens: Ragged, words: Words) -> Evidence:
    size = len(tokens.values)
    total, best = np.zeros((2, size), np.float32)
    return Evidence(tokens.bounds, words.stems[tokens.values], total, best, np.full(size, -1), np.zeros(size, np.bool_))


def _mutual(links: Ints, other_links: Ints) -> Flags:
    return np.append(other_links, -1)[links] == np.arange(len(links))


def _distances(source: Ragged, target: Ragged, one: Evidence, other: Evidence) -> Floats:
    """For each pair, how far its mutual links lie from the diagonal, in all."""
    tokens = np.flatnonzero(_mutual(one.link, other.link))
    rows = source.owners()[tokens]
    here = (tokens - source.bounds[rows] + 0.5) / source.lengths[rows]
    there = (one.link[tokens] - target.bounds[rows] + 0.5) / target.lengths[rows]
    return np.bincount(rows, np.abs(here - there), source.rows).astype(np.float64)


@kernel
def _compare(table: Sparse, backward: Floats, source: Evidence, target: Evidence) -> None:
    for pair in range(len(source.bounds) - 1):
        first, count = target.bounds[pair], target.bounds[pair + 1] - target.bounds[pair]
        for token in range(source.bounds[pair], source.bounds[pair + 1]):
            word = source.stems[token]
            place = (token - source.bounds[pair] + 0.5) / (source.bounds[pair + 1] - source.bounds[pair])
            centre = int(place * count)
            for other in range(first + max(centre - REACH, 0), first + min(centre + REACH + 1, count)):
                translation = target.stems[other]
                if translation == word:
                    source.copied[token] = target.copied[other] = True
                entry, stop = table.bounds[word], table.bounds[word + 1]
                size = stop - entry
                while size > 1:  # a binary search without branches
                    half = size >> 1
                    entry += half * (table.columns[np.uint64(entry + half)] <= translation)
                    size -= half
                if entry < stop and table.columns[entry] == translation:
                    onward, back = table.weights[entry], backward[entry]
                elif translation == word:  # so that a copy made for training looks like a real one
                    onward = back = np.float32(SAME_WORD)
                else:
                    continue
                nearness = 1 / (1 + TENSION * abs(place - (other - first + 0.5) / count))
                source.total[token] += back
                target.total[other] += onward
                if back * nearness > source.best[token]:
                    source.best[token], source.link[token] = back * nearness, other
                if onward * nearness > target.best[other]:
                    target.best[other], target.link[other] = onward * nearness, token


@kernel
def _longest_runs(bounds: Ints, linked: Flags, longest: Floats) -> None:
    for row in range(len(longest)):
        run = 0
        for token in range(bounds[row], bounds[row + 1]):
            run = 0 if linked[token] else run + 1
            longest[row] = max(longest[row], run)
