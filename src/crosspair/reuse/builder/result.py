"""A built corpus: its texts, its gold cases, and the tables that describe it."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from crosspair.formats.pan import Case
from crosspair.formats.pan_corpus import write_pan_corpus
from crosspair.results import Table
from crosspair.reuse.builder.fragments import Fragment
from crosspair.reuse.builder.obfuscation import BAND_NAMES
from crosspair.reuse.builder.planning import DEGREES, LENGTHS, RATIOS

NO_REUSE = "01-no-plagiarism"
FOLDERS = {degree: f"{number:02}-{degree}-obfuscation" for number, degree in enumerate(DEGREES, 2)}


class BuiltCase(NamedTuple):
    suspicious_id: str
    this_offset: int
    this_length: int
    source_id: str
    source_offset: int
    source_length: int
    obfuscation: str
    length: str
    sentences: int
    artificial_sentences: int
    mean_score: float
    cluster: int


class BuiltDocument(NamedTuple):
    """Where a document of the corpus came from."""

    name: str
    page_id: str
    title: str | None
    url: str | None
    cluster: int | None
    reuse: str | None  # `none` or a class of RATIOS, for a suspicious document


class ClusterCounts(NamedTuple):
    """What a cluster had to offer, and how often that was too little."""

    cluster: int
    label: str
    suspicious_pages: int
    source_pages: int
    high_band: int
    middle_band: int
    low_band: int
    artificial_middle_band: int
    artificial_low_band: int
    cases: int
    pages_short_of_high: int
    pages_short_of_middle: int
    pages_short_of_low: int


class Statistic(NamedTuple):
    section: str
    measure: str
    number: int


@dataclass(frozen=True, slots=True, repr=False)
class ReuseCorpus:
    """Texts are keyed by file name. `fragments` runs parallel to `cases`."""

    suspicious: dict[str, str]
    sources: dict[str, str]
    cases: Table[BuiltCase]
    fragments: list[Fragment]
    clean_pairs: list[tuple[str, str]]  # each document without reuse, with a source on its topic
    documents: Table[BuiltDocument]
    clusters: Table[ClusterCounts]

    def __repr__(self) -> str:
        sizes = f"{len(self.suspicious):,} suspicious documents, {len(self.sources):,} sources"
        return f"ReuseCorpus({sizes}, {len(self.cases):,} cases)"

    @property
    def statistics(self) -> Table[Statistic]:
        """The paper's table, and the spread of degrees, lengths and score bands."""
        reuse = Counter(document.reuse for document in self.documents)
        degrees, lengths = Counter(case.obfuscation for case in self.cases), Counter(case.length for case in self.cases)
        sentences = Counter((one.band, one.artificial) for fragment in self.fragments for one in fragment.sentences)
        sections = {
            "documents": {
                "source": len(self.sources),
                "suspicious with reuse": len(self.suspicious) - reuse["none"],
                "suspicious without reuse": reuse["none"],
            },
            "cases": {"all": len(self.cases)},
            "reuse per document": {
                f"{name} ({low:.0%} to {high:.0%})": reuse[name] for name, (low, high) in RATIOS.items()
            },
            "obfuscation": {degree: degrees[degree] for degree in DEGREES},
            "fragment length": {f"{name} ({low} to {high})": lengths[name] for name, (low, high) in LENGTHS.items()},
            "sentence pairs": {
                f"{name} band{', artificial' * artificial}": sentences[band, artificial]
                for band, name in enumerate(BAND_NAMES)
                for artificial in (False, True)[: band + 1]
            },
        }
        return Table(Statistic, [Statistic(name, *row) for name, rows in sections.items() for row in rows.items()])

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write PAN's text alignment layout into a new or empty folder."""
        folders: dict[str, dict[tuple[str, str], list[Case]]] = {NO_REUSE: {pair: [] for pair in self.clean_pairs}}
        folders |= {name: {} for name in FOLDERS.values()}
        for case in self.cases:
            attributes = {"type": "translation", "obfuscation": case.obfuscation}
            attributes["artificial_obfuscation"] = str(case.artificial_sentences > 0).lower()
            pairs = folders[FOLDERS[case.obfuscation]]
            pairs.setdefault((case.suspicious_id, case.source_id), []).append(Case(*case[:6], attributes))
        filled = {name: pairs for name, pairs in folders.items() if pairs}
        write_pan_corpus(Path(folder), self.suspicious, self.sources, filled)
