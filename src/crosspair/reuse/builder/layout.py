"""Sets the planned fragments into suspicious and source pages, and names the documents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle
from random import Random
from statistics import fmean
from typing import NamedTuple

from crosspair.arrays import Ints
from crosspair.formats.pan_corpus import document_name
from crosspair.results import Table
from crosspair.reuse.builder.fragments import insert
from crosspair.reuse.builder.pages import SplitTexts
from crosspair.reuse.builder.planning import Host
from crosspair.reuse.builder.result import BuiltCase, BuiltDocument, ClusterCounts, ReuseCorpus


class Side(NamedTuple):
    role: str
    pages: SplitTexts
    chosen: list[int]  # in the order of their file names
    clusters: Ints

    def names(self) -> dict[int, str]:
        return {page: document_name(self.role, number) for number, page in enumerate(self.chosen, 1)}


def lay_out(
    suspicious: Side, sources: Side, hosts: Sequence[Host], clusters: Table[ClusterCounts], random: Random
) -> ReuseCorpus:
    here, there = suspicious.names(), sources.names()
    turns = _turns(sources)
    planned = [(host, *fragment) for host in hosts for fragment in host.fragments]
    origins = [next(turns[suspicious.clusters[host.page]]) for host, _, _ in planned]
    texts, offsets = _filled(suspicious, [(host.page, fragment.suspicious) for host, _, fragment in planned], random)
    source_texts, source_offsets = _filled(
        sources, [(o, p[2].source) for o, p in zip(origins, planned, strict=True)], random
    )
    cases = [
        BuiltCase(
            here[host.page],
            offsets[at],
            len(fragment.suspicious),
            there[origins[at]],
            source_offsets[at],
            len(fragment.source),
            host.degree,
            length,
            len(fragment.sentences),
            sum(sentence.artificial for sentence in fragment.sentences),
            fmean(sentence.score for sentence in fragment.sentences),
            int(suspicious.clusters[host.page]),
        )
        for at, (host, length, fragment) in enumerate(planned)
    ]
    order = sorted(range(len(cases)), key=cases.__getitem__)
    ratios = dict.fromkeys(suspicious.chosen, "none") | {host.page: host.ratio for host in hosts}
    anywhere = cycle(sources.chosen)
    clean = [page for page, ratio in ratios.items() if ratio == "none"]
    return ReuseCorpus(
        texts,
        source_texts,
        Table(BuiltCase, [cases[at] for at in order]),
        [planned[at][2] for at in order],
        [(here[page], there[next(turns.get(suspicious.clusters[page], anywhere))]) for page in clean],
        Table(BuiltDocument, [*_origins(suspicious, ratios), *_origins(sources, {})]),
        clusters,
    )


def _turns(sources: Side) -> dict[int, Iterator[int]]:
    """Each cluster's sources take turns, so that none gets a second passage before all have one."""
    members = defaultdict(list)
    for page in sorted(sources.chosen, key=lambda page: page * 0x9E3779B1 % 2**32):  # unrelated to the file names
        members[int(sources.clusters[page])].append(page)
    return {cluster: cycle(pages) for cluster, pages in members.items()}


def _filled(side: Side, passages: Sequence[tuple[int, str]], random: Random) -> tuple[dict[str, str], list[int]]:
    """The side's texts by name, and the offset of each passage in the page that it comes with."""
    numbers = defaultdict(list)
    for number, (page, _) in enumerate(passages):
        numbers[page].append(number)
    bounds, starts, _ = side.pages.sentences
    texts, offsets = {}, [0] * len(passages)
    for page, name in side.names().items():
        boundaries = starts[bounds[page] : bounds[page + 1]].tolist()
        own = [passages[number][1] for number in numbers[page]]
        texts[name], placed = insert(side.pages.corpus.texts[page], boundaries, own, random)
        for number, offset in zip(numbers[page], placed, strict=True):
            offsets[number] = offset
    return texts, offsets


def _origins(side: Side, ratios: dict[int, str]) -> Iterator[BuiltDocument]:
    corpus = side.pages.corpus
    titles, urls = ([None if value is None else str(value) for value in corpus.field(f)] for f in ("title", "url"))
    for page, name in side.names().items():
        cluster = int(side.clusters[page]) if side.clusters[page] >= 0 else None
        yield BuiltDocument(name, corpus.ids[page], titles[page], urls[page], cluster, ratios.get(page))
