"""Pairs the phrases of a bitext: equivalents stand in the same sentence pairs, and their words translate each other."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from crosspair.arrays import Floats, Ints, Ragged, bounds_of
from crosspair.lexicon.lexicon import Lexicon, best_of
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.word_alignment import learn_from_tokens
from crosspair.matching.one_to_one import best_rival
from crosspair.terms.extraction.phrases import Phrases
from crosspair.terms.similarity import crossed, looked_up
from crosspair.workers import Workers, slices

_LEAST_DICE = 0.25
_BLOCK = 4000
_FULL_LINK = 0.25  # the translation probability at which a word counts as wholly explained
_LEARNING_PAIRS = 60_000
# Chosen by reading glossaries, for want of one with known answers.
_EVEN_MERIT = 0.4
_STEEPNESS = 12


def pair_phrases(
    source: Phrases, target: Phrases, lexicon: Lexicon | None, workers: Workers
) -> tuple[Ints, Ints, Floats]:
    """The phrases that are each other's best partner, with a score from 0 to 1."""
    sources, targets, dice = _cooccurring(source, target, workers)
    if not len(dice):
        return sources, targets, dice
    merits = dice * _explained(source, target, sources, targets, _word_links(source, target, lexicon, workers))
    rivals = np.maximum(best_rival(sources, merits), best_rival(targets, merits))
    scores = expit(_STEEPNESS * (merits - _EVEN_MERIT)) * expit(1 + 2 * _STEEPNESS * (merits - rivals))
    best = merits > rivals
    return sources[best], targets[best], scores[best]


def _cooccurring(source: Phrases, target: Phrases, workers: Workers) -> tuple[Ints, Ints, Floats]:
    """Dice's coefficient over sentence pairs, less half a meeting, so that rare phrases are not trusted."""
    left, right = (
        (side.places > 0).astype(np.float32).multiply(~side.is_fragment[:, None]).tocsr() for side in (source, target)
    )
    for matrix in left, right:
        matrix.eliminate_zeros()
    counts, by_sentence = (np.diff(left.indptr), np.diff(right.indptr)), right.T.tocsr()

    def meet(part: slice) -> tuple[Ints, Ints, Floats]:
        together = (left[part] @ by_sentence).tocoo()
        sources, targets = together.coords[0] + part.start, together.coords[1]
        dice = 2 * (together.data - 0.5) / (counts[0][sources] + counts[1][targets])
        kept = dice >= _LEAST_DICE
        return sources[kept], targets[kept], dice[kept]

    sources, targets, dice = map(
        np.concatenate, zip(*workers.map(meet, slices(source.count, _BLOCK), "Pairing terms"), strict=True)
    )
    return sources, targets, dice


def _word_links(source: Phrases, target: Phrases, given: Lexicon | None, workers: Workers) -> csr_array:
    """Source bases × target bases, from 0 to 1."""
    texts = source.text, target.text
    names = [text.base_names for text in texts]
    rows = []
    for text in texts:
        lengths = np.bincount(text.sentences[text.contents], minlength=len(text.corpus))
        sample = np.arange(0, len(lengths), len(lengths) // _LEARNING_PAIRS + 1)
        rows.append(Ragged(bounds_of(lengths), text.bases[text.contents]).take(sample))
    found = [learn_from_tokens(rows[0], rows[1], names[0], names[1], workers), spelling_lexicon(*names)]
    links = [one.matrix(np.maximum(one.forward, one.backward)) for one in found]
    if given:
        fitted = given.over(texts[0].corpus.vocabulary, texts[1].corpus.vocabulary)
        bases = texts[0].base_of[fitted.sources], texts[1].base_of[fitted.targets]
        links.append(csr_array((np.maximum(fitted.forward, fitted.backward), bases), links[0].shape))
    return (sum(links[1:], links[0]) / _FULL_LINK).minimum(1)


def _explained(source: Phrases, target: Phrases, sources: Ints, targets: Ints, links: csr_array) -> Floats:
    """From 0 to 1: how well the words of each phrase are linked with the other's. The weakest word counts most."""
    words = []
    for side, chosen in (source, sources), (target, targets):
        phrases, bases = side.content_words()
        words.append(Ragged(bounds_of(np.bincount(phrases, minlength=side.count)), bases).take(chosen))
    places = crossed(words[0], words[1])
    strengths = looked_up(links, words[0].values[places[0]], words[1].values[places[1]])
    explained = np.ones(len(sources))
    for own, at in zip(words, places, strict=True):
        explained *= np.multiply.reduceat(0.55 + 0.45 * best_of(at, strengths, len(own.values)), own.bounds[:-1])
    return explained
