"""Spends a sentence encoder on the doubtful pairs alone."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logit

from crosspair.arrays import Floats, Ints, bounds_of
from crosspair.documents.engine import Round
from crosspair.documents.features import leads
from crosspair.documents.probes import Probes, choose_probes
from crosspair.documents.side import Side
from crosspair.lexicon.vectors import unit_rows
from crosspair.matching.calibration import Features, Prior
from crosspair.workers import Workers

if TYPE_CHECKING:
    from crosspair.encoder import Encoder

PRIOR = Path(__file__).with_name("encoder_prior.json")

_DOUBT = 0.02
_FREE_CANDIDATES, _CANDIDATES_PER_DOCUMENT = 500, 0.06
_YARDSTICK_PAIRS = 30
_MOST_TOKENS = 64


def with_second_opinion(source: Side, target: Side, first: Round, encoder: "Encoder", workers: Workers) -> Round:
    chosen = doubtful(first, _FREE_CANDIDATES + round(_CANDIDATES_PER_DOCUMENT * (len(source) + len(target))))
    if not len(chosen):
        return first
    prior, found = Prior.load(PRIOR), first.candidates.keep(chosen)
    log_odds = prior.log_odds(encoder_features(source, target, first, chosen, encoder, workers))
    probabilities = first.probabilities.copy()
    probabilities[chosen] = prior.probabilities(found.sources, found.targets, log_odds, first.counts)
    return replace(first, probabilities=probabilities)


def doubtful(first: Round, most: int) -> Ints:
    """The open candidates of the sources whose fate is most in doubt."""
    scores, sources = first.probabilities, first.candidates.sources
    open_ = np.flatnonzero((scores > _DOUBT) & (scores < 1 - _DOUBT))
    doubt = np.bincount(sources[open_], scores[open_] * (1 - scores[open_]))[sources[open_]]
    per_candidate = doubt / np.bincount(sources[open_])[sources[open_]]
    return np.sort(open_[np.lexsort((sources[open_], -per_candidate))][:most])


def encoder_features(
    source: Side, target: Side, first: Round, chosen: Ints, encoder: "Encoder", workers: Workers
) -> Features:
    # Some sure pairs go along, to show what this encoder's cosines mean for these languages.
    sure = np.flatnonzero(first.probabilities >= 1 - _DOUBT)
    sure = sure[:: max(1, len(sure) // _YARDSTICK_PAIRS)][:_YARDSTICK_PAIRS]
    pairs = first.candidates.keep(np.concatenate([chosen, sure]))
    probes = choose_probes(source, target, first.evidence, pairs.sources, pairs.targets, workers)
    cosines, unrelated = _cosines(probes, encoder)
    known = np.concatenate([one[side.pairs >= len(chosen)] for side, one in zip(probes, cosines, strict=True)])
    usual = (known.sum() + 5 * 0.85) / (len(known) + 5)
    scaled = ((one - unrelated) / max(usual - unrelated, 0.1) for one in cosines)
    here, there = (
        _summary(side, one, _residue_cosines(side, encoder), len(chosen))
        for side, one in zip(probes, scaled, strict=True)
    )

    features = {
        "contested": logit(first.probabilities[chosen]),
        "alone": np.arcsinh(first.log_odds[chosen] / 4),
        **{name: first.features[name][chosen] for name in ("paired", "length", "own_length")},
    }
    for name in here:
        features |= {
            f"{name}_min": np.minimum(here[name], there[name]),
            f"{name}_max": np.maximum(here[name], there[name]),
        }
    merit = np.maximum(features["worst_min"] + features["mean_min"] + features["first_min"], 0)
    return features | leads("encoder", merit, pairs.sources[: len(chosen)], pairs.targets[: len(chosen)])


def _cosines(probes: tuple[Probes, Probes], encoder: "Encoder") -> tuple[list[Floats], float]:
    """Each probe's best cosine with its counterparts, alone or together, and the cosine of unrelated sentences."""
    lists = [texts for side in probes for texts in (side.texts, side.firsts, side.lasts)]
    vectors = np.split(
        encoder.embed([text for texts in lists for text in texts], _MOST_TOKENS), bounds_of(list(map(len, lists)))[1:-1]
    )
    cosines = [
        np.max([(own * other).sum(1) for other in (first, last, unit_rows(first + last))], axis=0)
        for own, first, last in (vectors[:3], vectors[3:])
    ]
    return cosines, min(float(vectors[0].mean(0) @ vectors[3].mean(0)), float(np.median(cosines[0])) - 0.1)


def _residue_cosines(probes: Probes, encoder: "Encoder") -> Floats:
    """1 where a probe has no unexplained word, and 0 where it has some and its counterpart none."""
    own, other = (encoder.embed(texts, _MOST_TOKENS) for texts in (probes.residues, probes.other_residues))
    filled, matched = (np.array(list(map(bool, texts))) for texts in (probes.residues, probes.other_residues))
    return np.where(filled, (own * other).sum(1) * matched, 1)


def _summary(probes: Probes, scaled: Floats, residual: Floats, count: int) -> Features:
    worst = np.full(probes.pairs.max() + 1, np.inf)
    np.minimum.at(worst, probes.pairs, scaled)
    weights = np.sqrt(probes.tokens)
    sizes = np.array([len(text.split()) for text in probes.residues])
    residue_lost = np.maximum(0.8 - residual, 0) * sizes
    totals = {
        "worst": worst,
        "first": scaled[probes.opens > 0],
        "mean": np.bincount(probes.pairs, scaled * weights) / np.bincount(probes.pairs, weights),
        "residue_first": residual[probes.opens > 0],
        "residue_first_lost": np.log1p(residue_lost[probes.opens > 0]),
        "residue_lost": np.log1p(np.bincount(probes.pairs, residue_lost)),
        "residue_mended": np.log1p(np.bincount(probes.pairs, np.maximum(residual - 0.4, 0) * sizes)),
        "lost": np.log1p(np.bincount(probes.pairs, np.maximum(1 - scaled, 0) * probes.tokens)),
    }
    return {name: values[:count] for name, values in totals.items()}
