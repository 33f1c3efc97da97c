"""The jobs that end in a translation memory: two collections, two texts, and a folder of `crosspair align`."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import crosspair
from crosspair.documents.matches import LIKELY
from crosspair.documents.scope import Limits
from crosspair.errors import InputError
from crosspair.formats.records import URL, ReadOptions
from crosspair.formats.run_folder import read_record
from crosspair.inputs import load_both
from crosspair.pipeline.corrections import well_founded
from crosspair.sentences.engine import MIN_SCORE
from crosspair.text.corpus import Corpus
from crosspair.web.jobs import CANDIDATES, WEAKEST, term_rows, texts_of
from crosspair.web.review import add_evidence, open_review
from crosspair.web.rows import NOTHING, Evidence, Findings, Row, position_of, scale, status_of
from crosspair.web.work import Work
from crosspair.workers import Workers

if TYPE_CHECKING:
    from crosspair.pipeline.saved import SavedAlignment


def build_memory(work: Work) -> Findings:
    corpora = _read(work, work.file("source"), work.file("target"), ReadOptions(other_fields=(URL,)))
    result = work.project.folder / "result"
    try:
        crosspair.align(corpora[0], corpora[1], result, min_score=WEAKEST, **work.languages, **work.arguments)
        findings = _from_folder(result)
    finally:
        shutil.rmtree(result, ignore_errors=True)
    findings.settings.update(scale("documents", LIKELY, WEAKEST), compared=True)
    return findings._replace(evidence=_compare(corpora, work.arguments)._replace(words=findings.evidence.words))


def align_texts(work: Work) -> Findings:
    corpora = _read(work, work.file("source"), work.file("target"), ReadOptions(other_fields=(URL,)))
    if any(len(corpus) > 1 for corpus in corpora):
        raise InputError("These files hold several documents. Use “Documents to translation memory” for them.")
    found = crosspair.align_sentences(
        corpora[0], corpora[1], presplit=bool(work.option("presplit")), **work.languages, **work.arguments
    )
    rows = [Row("documents", corpora[0].ids[0], corpora[1].ids[0], 1, "accepted", id=1)]
    for number, (source, target, score, *_) in enumerate(found):
        rows.append(Row("sentences", source, target, score, status_of(source, target), 1, position_of(number)))
    pairs = [pair[:2] for pair in found.pairs]
    learned = pairs and crosspair.learn_lexicon(pairs, threads=work.means.threads, progress=work.report)
    settings = {"kinds": ["sentences"], "languages": found.languages, **scale("sentences", MIN_SCORE)}
    return Findings(
        settings,
        rows,
        Evidence(words=well_founded(learned.to_frame(), found.to_frame()).iter_rows() if learned else ()),
    )


def open_folder(work: Work) -> Findings:
    work.report("Reading the folder")
    return _from_folder(Path(work.project.record.origin or work.file("folder")))


def compare_originals(work: Work) -> None:
    """Add the documents' texts and other candidates to a folder that is already open for review."""
    # An uploaded run.json may name any path, so only a folder from the command line is followed to its inputs.
    if not (origin := work.project.record.origin):
        return
    with open_review(work.project.review) as review:
        if review.settings.get("compared"):
            return
    settings = read_record(Path(origin))["settings"]
    # One mixed collection has no target.
    source, target = settings["source"], settings["target"] or settings["source"]
    if not (source and Path(source).exists() and Path(target).exists()):
        return
    limits = Limits(*(settings[name] for name in Limits._fields))
    options = ReadOptions(settings["text_field"], settings["id_field"], settings["encoding"], (URL, *limits.fields()))
    corpora = _read(work, Path(source), Path(target), options)
    given = {"lexicon": [path for path in settings["lexicon"] if Path(path).exists()], **limits._asdict()}
    add_evidence(work.project.review, _compare(corpora, work.arguments | given), {"compared": True})


def _read(work: Work, source: Path, target: Path, options: ReadOptions) -> tuple[Corpus, Corpus]:
    languages = work.option("src_lang"), work.option("tgt_lang")
    return load_both(source, target, options, languages, Workers(work.means.threads, work.report))


def _compare(corpora: Sequence[Corpus], arguments: dict[str, Any]) -> Evidence:
    candidates = crosspair.align_documents(corpora[0], corpora[1], top=CANDIDATES, **arguments)
    return Evidence(chain(*map(texts_of, (0, 1), corpora)), (pair[:3] for pair in candidates))


def _from_folder(folder: Path) -> Findings:
    from crosspair.pipeline.saved import read_alignment

    saved = read_alignment(folder)
    settings = {
        "kinds": ["documents", "sentences", "terms"],
        "languages": saved.languages,
        **scale("documents", saved.settings["min_score"]),
        **scale("sentences", saved.settings["min_sentence_score"]),
        **scale("terms", LIKELY),
    }
    rows = chain(_pair_rows(saved), term_rows(saved.glossary.iter_rows()))
    return Findings(settings, rows, Evidence(words=well_founded(saved.lexicon, saved.sentences).iter_rows()))


def _pair_rows(saved: "SavedAlignment") -> Iterator[Row]:
    parents = {}
    for id_, (source, target, score, kind) in enumerate(saved.documents.iter_rows(), 1):
        parents[source, target] = id_
        extra = NOTHING if kind == "translation" else {"note": kind}
        yield Row("documents", source, target, score, "open", extra=extra, id=id_)
    for side, name, reason in saved.unpaired.iter_rows():
        source, target = (name, "") if side == "source" else ("", name)
        yield Row("documents", source, target, 0, "alone", extra={"note": reason})
    for number, (source_id, target_id, score, source, target) in enumerate(saved.sentences.iter_rows()):
        parent = parents[source_id, target_id]
        yield Row("sentences", source, target, score, status_of(source, target), parent, position_of(number))
