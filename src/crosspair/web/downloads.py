"""Files made from a review as it stands."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from crosspair.formats.line_output import open_text_output
from crosspair.formats.table_output import write_table
from crosspair.formats.tbx import Entry, write_tbx
from crosspair.formats.tmx_output import Unit, write_tmx
from crosspair.formats.trec import trec_id
from crosspair.pipeline.memory import build_memory
from crosspair.sentences.rows import SentencePair
from crosspair.web.lists import counts
from crosspair.web.pages import render
from crosspair.web.passages import findings_of
from crosspair.web.review import Review, open_review
from crosspair.web.rows import Kind, Row
from crosspair.web.workspace import NotFoundError, Project
from crosspair.workers import Workers

_REPORTED = 2000  # rows of each kind, so that a report always opens at once


class Download(NamedTuple):
    label: str
    kinds: tuple[str, ...]  # it is offered where the result has any of these
    write: Callable[[Review, Path], None]


def offered(review: Review) -> dict[str, str]:
    held = {*review.settings["kinds"]} or {"scores"}
    return {name: one.label for name, one in _DOWNLOADS.items() if held.intersection(one.kinds)}


def write_download(project: Project, name: str, folder: Path) -> Path:
    with open_review(project.review) as review:
        if name not in offered(review):
            raise NotFoundError(f"This job has no {name[:80]}.")
        _DOWNLOADS[name].write(review, folder / name)
    return folder / name


def _decision(row: Row) -> str:
    return "edited" if row.edited else "unreviewed" if row.status == "open" else row.status


def _cells(row: Row) -> tuple[object, ...]:
    return *row.sides, None if row.edited else row.score, _decision(row)


def _names(review: Review, kind: Kind) -> dict[int | None, tuple[str, str]]:
    return {row.id: row.sides for row in review.kept(kind)}


def _memory(review: Review, path: Path) -> None:
    names, rows = _names(review, "documents"), review.kept("sentences")
    pairs = [SentencePair(*row.sides, row.score, *names[row.parent], None, 0, None, 0) for row in rows]
    wanted = {pairs[at][:2]: pairs[at] for at in build_memory(pairs, Workers()).units.tolist()}
    # What a person has confirmed goes in, even where one side only copies the other.
    confirmed = {row.sides: row for row in rows if row.status == "accepted" or row.edited}
    units: dict[tuple[str, str], Unit] = {}
    for row in rows:
        if row.sides not in units and (row.sides in wanted or row.sides in confirmed):
            chosen = confirmed.get(row.sides) or row._replace(score=wanted[row.sides].score)
            properties = {} if chosen.edited else {"x-score": f"{chosen.score:.3f}"}
            properties |= dict(zip(("x-source-id", "x-target-id"), names[chosen.parent], strict=True))
            units[row.sides] = Unit(*row.sides, properties | {"x-review": _decision(chosen)})
    write_tmx(path, units.values(), *review.languages)


def _sentences(review: Review, path: Path) -> None:
    names = _names(review, "documents")
    rows = ((*_cells(row), *names[row.parent]) for row in review.kept("sentences"))
    write_table(path, ("source", "target", "score", "review", "source_id", "target_id"), rows)


def _documents(review: Review, path: Path) -> None:
    write_table(path, ("source_id", "target_id", "score", "review"), map(_cells, review.kept("documents")))


def _examples(row: Row) -> tuple[str, str]:
    return row.extra.get("source_example", ""), row.extra.get("target_example", "")


def _termbase(review: Review, path: Path) -> None:
    entries = (
        Entry(row.sides, _examples(row), "Edited" if row.edited else f"Score {row.score:.2f}, {_decision(row)}")
        for row in review.kept("terms")
    )
    write_tbx(path, entries, review.languages)


def _terms(review: Review, path: Path) -> None:
    rows = ((*_cells(row), *_examples(row)) for row in review.kept("terms"))
    write_table(path, ("source", "target", "score", "review", "source_example", "target_example"), rows)


def _passages(review: Review, path: Path) -> None:
    findings_of(review, review.kept("checked"), review.kept("passages")).write(path)


def _hits(review: Review, path: Path) -> None:
    queries = _names(review, "queries")
    rows = (
        (queries[row.parent][0], row.extra["rank"], row.target, row.score, _decision(row), row.source)
        for row in review.kept("hits")
    )
    write_table(path, ("query", "rank", "document_id", "score", "review", "snippet"), rows)


def _judgements(review: Review, path: Path) -> None:
    with open_text_output(path) as stream:
        for row in review.rows("kind = 'hits' AND status != 'open' ORDER BY parent, position"):
            stream.write(f"{row.parent} 0 {trec_id(row.target)} {int(row.status == 'accepted')}\n")


def _queries(review: Review, path: Path) -> None:
    write_table(path, ("id", "query"), ((row.id, row.source) for row in review.kept("queries")))


def _scores(review: Review, path: Path) -> None:
    scores = review.settings["scores"]
    write_table(path, list(scores[0]), (list(row.values()) for row in scores))


def _report(review: Review, path: Path) -> None:
    tallies = {kind: counts(review, kind) for kind in review.settings["kinds"]}
    if "passages" in tallies:
        from crosspair.report.reuse import reuse_view

        view = reuse_view(findings_of(review, review.kept("checked"), review.kept("passages")))
        html = render("reuse_report.html", view=view, review=review, counts=tallies["passages"])
    else:
        rows = {kind: review.kept(kind)[:_REPORTED] for kind in tallies}
        html = render("pairs_report.html", review=review, counts=tallies, rows=rows)
    with open_text_output(path) as stream:
        stream.write(html)


_DOWNLOADS = {
    "memory.tmx": Download("Translation memory", ("sentences",), _memory),
    "sentences.xlsx": Download("Sentence pairs", ("sentences",), _sentences),
    "sentences.tsv": Download("Sentence pairs", ("sentences",), _sentences),
    "glossary.tbx": Download("Termbase", ("terms",), _termbase),
    "glossary.xlsx": Download("Glossary", ("terms",), _terms),
    "glossary.tsv": Download("Glossary", ("terms",), _terms),
    "documents.xlsx": Download("Document pairs", ("documents",), _documents),
    "documents.tsv": Download("Document pairs", ("documents",), _documents),
    "report.html": Download("Report", ("sentences", "terms", "passages"), _report),
    "passages.xlsx": Download("Passages", ("passages",), _passages),
    "passages.tsv": Download("Passages", ("passages",), _passages),
    "hits.xlsx": Download("Hits of all searches", ("hits",), _hits),
    "judgements.qrels": Download("Your judgements, for TREC tools", ("hits",), _judgements),
    "queries.tsv": Download("The queries, by their numbers", ("hits",), _queries),
    "scores.xlsx": Download("Scores", ("scores",), _scores),
}
