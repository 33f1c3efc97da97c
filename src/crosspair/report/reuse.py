"""The report of `crosspair reuse detect`: each passage beside its origin."""

import os
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from crosspair.report.pages import direction_of, write_page
from crosspair.reuse.passages import Excerpt
from crosspair.reuse.result import CheckedDocument, ReuseFindings

_CONTEXT = 110  # characters shown either side of a passage


class PassageView(NamedTuple):
    number: int  # from 1, through the whole report
    suspicious: Excerpt
    source: Excerpt
    score: float
    quoted: bool
    before: str
    after: str

    @property
    def directions(self) -> tuple[str, str]:
        return direction_of(self.suspicious.text), direction_of(self.source.text)


class DocumentView(NamedTuple):
    summary: CheckedDocument
    passages: list[PassageView]
    sources: list[tuple[str, int, float]]  # each id with its passages and its share of the document, largest first


class ReuseView(NamedTuple):
    """What the macro `reuse` of `reuse_view.html` shows."""

    flagged: list[DocumentView]  # the largest share first
    others: list[CheckedDocument]
    source_count: int
    caveat: str


def reuse_view(findings: ReuseFindings) -> ReuseView:
    by_document = defaultdict(list)
    for match, passage in zip(findings.matches, findings, strict=True):
        by_document[passage.suspicious_id].append((match, passage.quoted))
    documents, flagged, number = findings.documents, [], 0
    for summary in sorted((one for one in documents if one.passages), key=lambda one: -one.reused):
        text, passages = findings.checked[summary.suspicious_id].text, []
        for (here, there, score), quoted in by_document[summary.suspicious_id]:
            number += 1
            passages.append(PassageView(number, here, there, score, quoted, *_context(text, here)))
        flagged.append(DocumentView(summary, passages, _sources(passages, summary.characters)))
    return ReuseView(flagged, [one for one in documents if not one.passages], findings.source_count, findings.caveat)


def write_reuse_report(findings: ReuseFindings, path: str | os.PathLike[str]) -> None:
    """Write one HTML file that needs no other, and prints well."""
    write_page(Path(path), "reuse.html", view=reuse_view(findings))


def _context(text: str, passage: Excerpt) -> tuple[str, str]:
    """The words around a passage, where a citation would stand."""
    before, after = text[max(passage.offset - _CONTEXT, 0) : passage.offset], text[passage.end : passage.end + _CONTEXT]
    if passage.offset > _CONTEXT:
        before = "… " + before.split(" ", 1)[-1]
    if passage.end + _CONTEXT < len(text):
        after = (after.rsplit(" ", 1)[0] or after) + " …"
    return before.lstrip(), after.rstrip()


def _sources(passages: list[PassageView], characters: int) -> list[tuple[str, int, float]]:
    counts = Counter(passage.source.id for passage in passages)
    lengths: Counter[str] = Counter()
    for passage in passages:
        lengths[passage.source.id] += len(passage.suspicious.text)
    return [(id_, counts[id_], length / characters) for id_, length in lengths.most_common()]
