"""What `detect_reuse` returns."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import OutputError
from crosspair.formats.files import format_of
from crosspair.formats.pan import Case, write_pan, write_pan_folder
from crosspair.results import Table, counted
from crosspair.reuse.passages import Match
from crosspair.reuse.quotes import Span, is_quoted, merged, quotations


class Passage(NamedTuple):
    """Offsets and lengths count characters of the original texts, from 0."""

    suspicious_id: str
    this_offset: int
    this_length: int
    source_id: str
    source_offset: int
    source_length: int
    score: float  # the estimated probability that the one text stems from the other
    quoted: bool  # it stands in quotation marks


class CheckedDocument(NamedTuple):
    suspicious_id: str
    language: str
    characters: int
    passages: int
    reused: float  # the share of the characters that lie in passages, quoted ones aside
    quoted: float
    thin_evidence: bool  # passages may have been missed wholesale, so their absence says nothing


class Checked(NamedTuple):
    """A suspicious document as it was read."""

    text: str
    language: str
    unbridged: list[str]  # the languages of sources that it could not be properly compared with


class ReuseFindings(Table[Passage]):
    """Passages in the order of the suspicious documents and their text. `matches` holds the evidence for each."""

    def __init__(self, matches: Sequence[Match], checked: Mapping[str, Checked], source_count: int) -> None:
        places = {id_: place for place, id_ in enumerate(checked)}
        self.matches = sorted(matches, key=lambda one: (places[one.suspicious.id], one.suspicious.offset))
        self.checked, self.source_count = checked, source_count
        quoted = {id_: quotations(checked[id_].text) for id_ in {match.suspicious.id for match in matches}}
        super().__init__(Passage, [_passage(match, quoted[match.suspicious.id]) for match in self.matches])
        self._by_document: dict[str, list[Passage]] = defaultdict(list)
        for passage in self:
            self._by_document[passage.suspicious_id].append(passage)

    @property
    def documents(self) -> Table[CheckedDocument]:
        """A row for each suspicious document."""
        rows = []
        for id_, (text, language, unbridged) in self.checked.items():
            own = self._by_document[id_]
            shares = (
                _characters([one for one in own if one.quoted == kind]) / (len(text) or 1) for kind in (False, True)
            )
            rows.append(
                CheckedDocument(id_, language, len(text), len(own), next(shares), next(shares), bool(unbridged))
            )
        return Table(CheckedDocument, rows)

    @property
    def caveat(self) -> str:
        """Why the lack of a passage must not be read as a lack of reuse, or nothing."""
        pairs = sorted({f"{one.language} with {other}" for one in self.checked.values() for other in one.unbridged})
        if not pairs:
            return ""
        thin = [id_ for id_, one in self.checked.items() if one.unbridged]
        which = f"the document {thin[0]!r}" if len(thin) == 1 else f"{len(thin):,} documents"
        return (
            f"The evidence is too thin to judge {which}: comparing {' and '.join(pairs)} takes more than spelling, so "
            "passages may have been missed. "
            "Run again with --vectors sentence-transformers/LaBSE, or with a --lexicon for these languages."
        )

    def summary(self) -> str:
        flagged, quoted = len({passage.suspicious_id for passage in self}), sum(passage.quoted for passage in self)
        scope = f"Compared {counted(len(self.checked), 'document')} with {counted(self.source_count, 'source')}"
        if self:
            return f"{scope}: {counted(len(self), 'passage')} in {counted(flagged, 'document')}, {quoted:,} quoted."
        if self.caveat:
            return f"{scope}, without a result: the evidence is too thin to judge."
        return f"{scope}: no passage matches these sources closely enough. --min-score 0.1 shows weaker matches."

    def write(self, path: str | os.PathLike[str] | None = None) -> None:
        """Write the table or PAN XML that the extension names, or TSV to standard output."""
        extension = "" if path is None else format_of(Path(path))
        if extension in (".html", ".htm"):
            raise OutputError(f"Cannot write {path} as a table. Use crosspair.write_reuse_report(findings, path).")
        if path is not None and extension == ".xml":
            write_pan(Path(path), {id_: list(map(_case, self._by_document[id_])) for id_ in self.checked})
        else:
            super().write(path)

    def write_pan_folder(self, folder: str | os.PathLike[str]) -> None:
        """Write a new folder with an XML file for each pair of documents, as PAN's scorer reads it."""
        write_pan_folder(Path(folder), map(_case, self))


def _passage(match: Match, quoted: list[Span]) -> Passage:
    here, there, score = match
    places = here.id, here.offset, len(here.text), there.id, there.offset, len(there.text)
    return Passage(*places, round(score, 4), is_quoted(here.offset, here.end, quoted))


def _case(passage: Passage) -> Case:
    return Case(*passage[:6], {"score": str(passage.score), "quoted": str(passage.quoted).lower()})


def _characters(passages: list[Passage]) -> int:
    return sum(end - start for start, end in merged([(one[1], one[1] + one[2]) for one in passages]))
