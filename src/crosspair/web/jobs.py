"""The jobs for terms, search, reuse and scoring. Each calls the library, and gives its result as rows to review."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import crosspair
from crosspair.errors import InputError
from crosspair.formats.term_list import Choice
from crosspair.inputs import load_corpus
from crosspair.results import as_table
from crosspair.terms.glossary import LIKELY, GlossaryEntry
from crosspair.terms.lists import load_terms
from crosspair.text.corpus import Corpus
from crosspair.web.rows import Evidence, Findings, Row, position_of, scale
from crosspair.web.work import Work
from crosspair.workers import Workers

WEAKEST = 0.2  # pairs down to this score are there for the slider to let in
CANDIDATES = 5
_WEAKEST_CANDIDATE = 0.01

SCORED = {  # as the library's `evaluate_` functions call them
    "pairs": "Document pairs",
    "sentences": "Sentence links",
    "terms": "Term pairs",
    "search": "Search hits",
    "reuse": "Reused passages",
}


def align_lists(work: Work) -> Findings:
    choices = [
        Choice(side, work.option(f"{short}_column"), work.option(f"{short}_lang"))
        for side, short in (("source", "src"), ("target", "tgt"))
    ]
    source, target = (list(load_terms(work.file(choice.role), choice).texts) for choice in choices)
    arguments = work.languages | work.arguments
    pairs = crosspair.align_terms(source, target, min_score=WEAKEST, **arguments)
    candidates = crosspair.align_terms(source, target, many=True, min_score=_WEAKEST_CANDIDATE, **arguments)
    sources, targets = ({pair[side] for pair in pairs} for side in (0, 1))
    rows = [
        *(Row("terms", *pair, "open") for pair in pairs),
        *(Row("terms", term, "", 0, "alone") for term in source if term not in sources),
        *(Row("terms", "", term, 0, "alone") for term in target if term not in targets),
    ]
    settings = {"kinds": ["terms"], "languages": pairs.languages, "compared": True, **scale("terms", LIKELY, WEAKEST)}
    return Findings(settings, rows, Evidence(candidates=candidates))


def extract_glossary(work: Work) -> Findings:
    glossary = crosspair.extract_terms(
        work.file("source"), work.project.given("target"), min_score=WEAKEST, **work.languages, **work.arguments
    )
    settings = {"kinds": ["terms"], "languages": glossary.languages, **scale("terms", LIKELY, WEAKEST)}
    return Findings(settings, term_rows(glossary))


def build_index(work: Work) -> Findings:
    language = work.option("tgt_lang")
    index = crosspair.Index.build(work.file("documents"), work.project.index, lang=language, **work.arguments)
    return Findings({"kinds": ["hits"], "languages": ["", index.language], "documents": len(index)})


def check_reuse(work: Work) -> Findings:
    languages: dict[str, Any] = {"suspicious_lang": work.option("src_lang"), "sources_lang": work.option("tgt_lang")}
    # Read here, so that an upload is never opened as a saved index, which can name files elsewhere.
    workers = Workers(work.means.threads, work.report)
    sources = load_corpus(work.file("sources"), "source", language=work.option("tgt_lang"), workers=workers)
    found = crosspair.detect_reuse(work.file("checked"), sources, **languages, **work.arguments)
    parents = {name: id_ for id_, name in enumerate(found.checked, 1)}
    rows = [
        Row("checked", name, "", 1, "accepted", extra={"language": language, "unbridged": thin}, id=parents[name])
        for name, (_, language, thin) in found.checked.items()
    ]
    for number, ((here, there, score), passage) in enumerate(zip(found.matches, found, strict=True)):
        excerpts = [side._replace(text="")._asdict() for side in (here, there)]
        extra = {"excerpts": excerpts, "number": number + 1, "quoted": passage.quoted}
        rows.append(Row("passages", here.text, there.text, score, "open", parents[here.id], position_of(number), extra))
    detected = rows[0].extra["language"], next((match.source.language for match in found.matches), "")
    settings = {
        "kinds": ["passages"],
        "languages": detected,
        "sources": found.source_count,
        **scale("passages", LIKELY),
    }
    texts = [(0, name, checked.text) for name, checked in found.checked.items()]
    return Findings(settings, rows, Evidence(texts))


def score_result(work: Work) -> Findings:
    if (kind := work.option("kind")) not in SCORED:
        raise InputError("Choose what the result holds.")
    scores = getattr(crosspair, f"evaluate_{kind}")(work.file("result"), work.file("gold"))
    return Findings({"scores": [row._asdict() for row in as_table(scores)]})


def term_rows(entries: Iterable[Sequence[Any]]) -> Iterator[Row]:
    for entry in map(GlossaryEntry._make, entries):
        details = dict(zip(GlossaryEntry._fields[3:], entry[3:], strict=True))
        yield Row("terms", entry.source, entry.target, entry.score, "open", extra=details)


def texts_of(side: int, corpus: Corpus) -> Iterator[tuple[int, str, str]]:
    return ((side, name, text) for name, text in zip(corpus.ids, corpus.texts, strict=True))
