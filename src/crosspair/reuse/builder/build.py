"""`build_reuse_corpus`: the paper's steps, in order."""

import logging
import os
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

from crosspair.arrays import Ints
from crosspair.errors import OptionError, check_count, checked_choice, import_extra
from crosspair.formats.pages import read_page_links
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents
from crosspair.results import Table
from crosspair.reuse.builder import separation
from crosspair.reuse.builder.clusters import Clusters, find_clusters
from crosspair.reuse.builder.filtering import Bitexts, read_bitexts
from crosspair.reuse.builder.layout import Side, lay_out
from crosspair.reuse.builder.obfuscation import BANDS, MIDDLE_FROM
from crosspair.reuse.builder.pages import lengths_of, load_pages
from crosspair.reuse.builder.planning import Host, Planner, Stock
from crosspair.reuse.builder.result import ClusterCounts, ReuseCorpus
from crosspair.reuse.builder.shortages import report_shortages, stock_taking
from crosspair.reuse.builder.supply import OBFUSCATIONS, Scores, Shelves, Supply, given_scores
from crosspair.sentences.pairs import Pairs, load_id_pairs
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)


def build_reuse_corpus(
    suspicious_pages: Documents,
    source_pages: Documents,
    *,
    bitext: Bitexts,
    scores: Scores | None = None,
    links: Pairs | None = None,
    min_words: int = 300,
    suspicious: int | None = None,
    sources: int | None = None,
    obfuscation: str = "mixed",
    floor: float = 0.3,
    seed: int = 0,
    suspicious_lang: str | None = None,
    sources_lang: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> ReuseCorpus:
    """Set translated passages from a bitext into pages on the same topic, half of the suspicious pages getting none.

    `suspicious` and `sources` limit the numbers of documents. The lower score bands hold the bitext's own pairs from
    `floor` up (`obfuscation="natural"`), damaged good pairs (`"artificial"`), or the first and then the second.
    """
    obfuscation = checked_choice("--obfuscation", obfuscation, OBFUSCATIONS)
    _check(min_words, floor, seed, suspicious, sources)
    workers, options = Workers(threads, progress), ReadOptions(text_field, id_field, encoding)
    bitexts = read_bitexts(bitext, encoding, (suspicious_lang, sources_lang))
    stated_scores = None if scores is None else given_scores(scores, bitexts, encoding)
    here = load_pages(suspicious_pages, "suspicious", options, suspicious_lang, min_words, workers)
    there = load_pages(source_pages, "source", options, sources_lang, min_words, workers)
    pages = here.corpus, there.corpus
    if isinstance(links, str | os.PathLike):
        links = read_page_links(Path(links), there.corpus.language, encoding)
    linked = separation.stated_links(*pages, load_id_pairs(() if links is None else links, "links"))
    supply = Supply.of(bitexts, stated_scores, pages, workers)

    lexicon = supply.scorer.lexicon
    found = separation.found_links(here.corpus, there.corpus, linked, lexicon, workers)
    logger.info(
        "%s pairs of pages are linked, and %s more look like translations.", f"{linked.nnz:,}", f"{found.nnz:,}"
    )
    linked = linked + found
    apart = separation.conflicts(here, there, linked)
    candidates, origins = separation.choose_pages(apart, suspicious, sources, np.random.default_rng(seed))
    usable = separation.usable_pairs(
        supply.sides, [here.prints_in(candidates), there.prints_in(origins)], supply.scores
    )

    random = Random(seed)
    clusters = find_clusters(
        supply.sides[0].corpus, *pages, origins, linked, lexicon, random.randrange(1, 2**31), workers
    )
    characters = lengths_of(here.corpus.texts)
    eligible = candidates[np.isin(clusters.suspicious[candidates], np.setdiff1d(clusters.sources[origins], [-1]))]
    room = np.bincount(clusters.suspicious[eligible], characters[eligible], len(clusters.labels)).astype(np.int64)
    shelves = supply.shelves(
        np.where(usable, clusters.pairs, -1), clusters.fits, room, obfuscation, floor, seed, workers
    )
    wanted = max(len(candidates) // 2, 1)
    hosts, counts = _plan(eligible, wanted, characters, clusters, shelves, (candidates, origins), random)
    report_shortages(counts, hosts, wanted, floor)

    hosting = {host.page for host in hosts}
    clean = [page for page in candidates.tolist() if page not in hosting]
    chosen = [*sorted(hosting), *(clean if len(hosts) == wanted else clean[: len(hosts)])]
    random.shuffle(chosen)  # a document's number must not give its class away
    sides = (
        Side("suspicious", here, chosen, clusters.suspicious),
        Side("source", there, origins.tolist(), clusters.sources),
    )
    return lay_out(*sides, hosts, counts, random)


def _check(min_words: int, floor: float, seed: int, suspicious: int | None, sources: int | None) -> None:
    import_extra("infomap", "builder")
    if not 0 <= floor < MIDDLE_FROM:
        raise OptionError(f"--floor must be from 0 to below {MIDDLE_FROM}, not {floor}.")
    check_count("--min-words", min_words, 0)
    check_count("--seed", seed, 0)
    check_count("--suspicious", suspicious, 2)
    check_count("--sources", sources)


def _plan(
    eligible: Ints,
    wanted: int,
    characters: Ints,
    clusters: Clusters,
    shelves: Shelves,
    chosen: tuple[Ints, Ints],
    random: Random,
) -> tuple[list[Host], Table[ClusterCounts]]:
    """Offer reuse to one page after another until `wanted` have some, and count what each cluster had and lacked."""
    natural, artificial = stock_taking(shelves)
    planner = Planner(Stock(shelves), random)
    hosts: list[Host] = []
    cases: Counter[int] = Counter()
    for page, cluster in zip(eligible.tolist(), clusters.suspicious[eligible].tolist(), strict=True):
        if len(hosts) < wanted and (host := planner.fill(page, int(characters[page]), cluster)):
            hosts.append(host)
            cases[cluster] += len(host.fragments)
    here, there = Counter(clusters.suspicious[chosen[0]].tolist()), Counter(clusters.sources[chosen[1]].tolist())
    rows = []
    for cluster, label in enumerate(clusters.labels):
        had, made, lacked = (
            [count[cluster, band] for band in BANDS] for count in (natural, artificial, planner.shortages)
        )
        rows.append(
            ClusterCounts._make(
                [cluster, label, here[cluster], there[cluster], *had, *made[1:], cases[cluster], *lacked]
            )
        )
    return hosts, Table(ClusterCounts, rows)
