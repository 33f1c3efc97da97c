"""Says, with the numbers, where the sentences or pages were too few for the corpus that was asked for."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from operator import attrgetter

from crosspair.errors import InputError
from crosspair.reuse.builder.obfuscation import BAND_NAMES, HIGH_FROM, MIDDLE_FROM
from crosspair.reuse.builder.planning import DEGREES, LENGTHS, RATIOS, Host
from crosspair.reuse.builder.result import ClusterCounts
from crosspair.reuse.builder.supply import Shelves

logger = logging.getLogger(__name__)

UNEVEN = 0.8  # of an even share, below which a class is reported
CLUSTERS_NAMED = 3

Counts = Counter[tuple[int, int]]


def stock_taking(shelves: Shelves) -> tuple[Counts, Counts]:
    """The natural and the artificial sentences of each cluster and band."""
    artificial = Counter({key: sum(one.artificial for one in shelf) for key, shelf in shelves.items()})
    return Counter({key: len(shelf) for key, shelf in shelves.items()}) - artificial, artificial


def report_shortages(clusters: Sequence[ClusterCounts], hosts: Sequence[Host], wanted: int, floor: float) -> None:
    """`wanted` is the number of pages that should have got reuse. A corpus with no case at all is an error."""
    high, middle, low = (sum(map(attrgetter(f"{name}_band"), clusters)) for name in BAND_NAMES)
    bands = (
        f"{high:,} usable pairs score from {HIGH_FROM}, {middle:,} from {MIDDLE_FROM} and {low:,} from {floor:g}, "
        f"in {len(clusters):,} clusters"
    )
    sourceless = sum(row.suspicious_pages for row in clusters if not row.source_pages)
    causes = f"{bands}; {sourceless:,} suspicious pages are in clusters without a source page"
    if not hosts:
        raise InputError(f"No case can be built: {causes}. Give more sentence pairs, or more or longer pages.")
    logger.info("%s.", bands)
    sentences = [one for host in hosts for _, fragment in host.fragments for one in fragment.sentences]
    if made := sum(one.artificial for one in sentences):
        lower = sum(one.band > 0 for one in sentences)
        logger.info(
            "Artificial obfuscation made %s of the %s sentences from the two lower bands.", f"{made:,}", f"{lower:,}"
        )
    if len(hosts) < wanted:
        logger.warning(
            "Only %s of %s pages could be given reuse, so the corpus keeps as many without: %s.",
            f"{len(hosts):,}",
            f"{wanted:,}",
            causes,
        )
    for name in BAND_NAMES:
        _report_band(name, clusters)
    _report_uneven("Cases by obfuscation", DEGREES, [host.degree for host in hosts for _ in host.fragments])
    _report_uneven("Cases by length", LENGTHS, [length for host in hosts for length, _ in host.fragments])
    _report_uneven("Pages by share of reuse", RATIOS, [host.ratio for host in hosts])


def _report_band(name: str, clusters: Sequence[ClusterCounts]) -> None:
    pairs, lacking = attrgetter(f"{name}_band"), attrgetter(f"pages_short_of_{name}")
    short = sorted(filter(lacking, clusters), key=lacking, reverse=True)
    worst = [f"cluster {row.cluster} had {pairs(row):,} pairs for {row.suspicious_pages:,} pages" for row in short]
    if short:
        logger.warning(
            "The %s band ran short in %s of %s clusters, for %s pages: %s. --clusters lists all.",
            name,
            f"{len(short):,}",
            f"{len(clusters):,}",
            f"{sum(map(lacking, short)):,}",
            ", ".join(worst[:CLUSTERS_NAMED]),
        )


def _report_uneven(subject: str, classes: Collection[str], members: list[str]) -> None:
    counts = Counter(members)
    if min(counts[name] for name in classes) < int(UNEVEN * len(members) / len(classes)):
        spread = ", ".join(f"{counts[name]:,} {name}" for name in classes)
        logger.warning("%s are uneven, as sentences were too few or pages too short: %s.", subject, spread)
