"""Describes each candidate pair in numbers that mean the same in any language pair and either direction."""

import numpy as np

from crosspair.arrays import Flags, Floats, Ints
from crosspair.documents.candidates import Candidates
from crosspair.documents.comparison import Account, Comparison, compare
from crosspair.documents.evidence import Evidence
from crosspair.documents.side import Side
from crosspair.matching.calibration import Features, overlap_log_odds
from crosspair.matching.one_to_one import best_rival

_AGAINST_RIVALS = "coverage", "explained", "own_coverage_min", "shared"
_AGAINST_SURE_PAIRS = (
    "coverage", "explained", "shared", "in_place", "in_order", "length_mismatch", "own_coverage_min",
    "own_missing_max", "copies_missing_share_max", "missing_run_max", "unshared_run_max",
)  # fmt: skip


def pair_features(source: Side, target: Side, evidence: Evidence, candidates: Candidates) -> Features:
    """What can be said of a pair without looking at any other."""
    comparison = compare(source, target, evidence, candidates.sources, candidates.targets)
    here, there = comparison.source, comparison.target
    both = Account(*np.add(here, there))
    lengths = source.lengths[candidates.sources], target.lengths[candidates.targets]

    def mismatch(source_length: Floats | Ints, target_length: Floats | Ints) -> Floats:
        return np.minimum(np.abs(np.log(target_length / source_length) - (evidence.length_ratio or 0.0)), 2)

    features = {
        "coverage": both.gained / both.possible,
        "explained": 1 - (both.missing + 0.5) / (both.at_stake + 1),
        "shared": 1 - (both.unshared + 0.5) / (both.unshared_at_stake + 1),
        "gained": np.log1p(both.gained),
        **order_features(comparison, both, lengths[0] + lengths[1]),
        "anchors": np.log1p(comparison.anchors_in_order),
        "length": np.log(lengths[0] + lengths[1]),
        "length_mismatch": mismatch(*lengths),
        "own_length_mismatch": mismatch(here.own_length + 3, there.own_length + 3),
        "at_stake": np.log1p(both.at_stake),
        "translatable": both.at_stake / both.possible,
        "head_coverage": both.head_coverage,
        "copies": np.log1p(np.maximum(both.copies_at_stake - both.copies_missing, 0)),
        "overlap": candidates.overlap,
        "background": candidates.background,
    }
    for (name, one), other in zip(_one_sided(here).items(), _one_sided(there).values(), strict=True):
        features[f"{name}_min"], features[f"{name}_max"] = np.minimum(one, other), np.maximum(one, other)
    return {name: values.astype(np.float32, copy=False) for name, values in features.items()}


def order_features(comparison: Comparison, both: Account, tokens: Ints) -> Features:
    """How far a pair's words keep their order, and how much of its text is its own. `both` sums the two sides."""
    return {
        "in_place": (both.gained + 1) / (both.gained_anywhere + 2),
        "in_order": (comparison.anchors_in_order + 0.5) / (comparison.anchors + 1),
        "own_length": np.log(both.own_length / tokens),
    }


def _one_sided(account: Account) -> Features:
    return {
        "coverage": account.gained / account.possible,
        "own_coverage": account.own_gained / account.own_possible,
        "own_missing": (account.own_missing + 0.1) / (account.own_at_stake + 0.2),
        "missing_anywhere": (account.missing_anywhere + 0.5) / (account.at_stake + 1),
        "copies_missing_share": (account.copies_missing + 0.5) / (account.copies_at_stake + 2),
        "copies_missing": np.log1p(account.copies_missing),
        "copies_missing_head": np.log1p(account.copies_missing_head),
        "missing_run": np.log1p(account.missing_run),
        "unshared_run": np.log1p(account.unshared_run),
        "missing_head": np.log1p(account.missing_head),
        "unshared_head": np.log1p(account.unshared_head),
        "missing_tail": np.log1p(account.missing_tail),
    }


def with_context(features: Features, candidates: Candidates, learned_from: Flags) -> Features:
    """Add how each pair compares with its rivals, and with the sure pairs of these collections where there are any."""
    learned = learned_from.any()
    context: Features = {"learned": np.full(len(learned_from), learned, np.float32)}
    for name in _AGAINST_RIVALS:
        context |= leads(name, features[name], candidates.sources, candidates.targets)
    for name in _AGAINST_SURE_PAIRS:
        values = features[name]
        context[f"{name}_over_usual"] = values - np.median(values[learned_from]) if learned else np.zeros_like(values)
    return features | context


def with_overlap(features: Features, log_odds: Floats, probabilities: Floats, counts: tuple[float, float]) -> Features:
    """Add a first verdict, and the share of documents that it gives a partner."""
    paired = overlap_log_odds(probabilities.sum(), min(counts))
    overall = {"paired": paired, "documents": np.log(min(*counts, 1000))}
    verdict = {"verdict": np.arcsinh(log_odds / 4)}
    return features | verdict | {name: np.full(len(log_odds), value, np.float32) for name, value in overall.items()}


def leads(name: str, merit: Floats, sources: Ints, targets: Ints) -> Features:
    """A pair's lead over the best rival for its source and for its target, the smaller first."""
    one, other = (
        (merit - rival) / (merit + rival + 0.02) for rival in (best_rival(sources, merit), best_rival(targets, merit))
    )
    return {f"{name}_lead_min": np.minimum(one, other), f"{name}_lead_max": np.maximum(one, other)}
