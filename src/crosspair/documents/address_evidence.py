"""Addresses that differ only by a language marker, as evidence of a weight that the texts themselves vouch for."""

import logging

import numpy as np

from crosspair.documents.duplicates import Duplicates
from crosspair.documents.matches import COPY, Matches
from crosspair.documents.scope import Scope
from crosspair.formats.addresses import pairs_by_address

logger = logging.getLogger(__name__)

_FEWEST_CONFIRMED = 1.5  # one pair must not vouch for itself
_MOST_WEIGHT = 1000  # however reliable addresses are, they do not overrule texts that are sure
_ROUNDS = 3


def with_addresses(candidates: Matches, scope: Scope, duplicates: Duplicates) -> Matches:
    """Multiply the odds of such pairs by how much commoner such addresses are among right pairs than wrong ones."""
    sources, targets = pairs_by_address(scope.source, scope.target)
    if not len(sources):
        return candidates
    width = len(scope.target)
    twins = np.unique(duplicates.originals[0][sources] * width + duplicates.originals[1][targets])
    listed = np.isin(candidates.sources.astype(np.int64) * width + candidates.targets, twins)
    judged = candidates.kinds != COPY
    hinted, unlisted = listed & judged, len(twins) - listed.sum()
    scores = candidates.scores.astype(np.float64)
    if scores[hinted].sum() < _FEWEST_CONFIRMED:
        return candidates
    revised, ratio = scores, 1.0
    for _ in range(_ROUNDS):
        right, wrong = revised[judged].sum(), (1 - revised[judged]).sum() + unlisted
        confirmed, refuted = revised[hinted].sum(), (1 - revised[hinted]).sum() + unlisted
        ratio = float(np.clip((confirmed - 1) / right / ((refuted + 1) / (wrong + 2)), 1, _MOST_WEIGHT))
        # A hint takes from its rivals exactly what it gains.
        totals = np.where(hinted, 1 + (ratio - 1) * scores, 1)
        shares = [1 + np.bincount(ends, totals - 1)[ends] for ends in candidates.ends]
        divisors = np.where(hinted, shares[0] + shares[1] - totals, shares[0] * shares[1])
        revised = np.where(judged, np.where(hinted, ratio, 1) * scores / divisors, scores)
    if ratio > 1:
        logger.info(
            "%s pairs of addresses differ only by language. By how well the texts agree, that multiplies odds by %s.",
            f"{len(twins):,}",
            f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.1f}",
        )
    return candidates._replace(scores=revised.astype(candidates.scores.dtype))
