"""The jobs on offer: what each asks for, and what runs it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from crosspair.web import jobs, memory_jobs
from crosspair.web.rows import NOTHING, Findings
from crosspair.web.work import Work

_HERE = Path(__file__).parent
# A wheel holds the example here; in a checkout it lies at the top.
EXAMPLE = _HERE / "example" if (_HERE / "example").is_dir() else _HERE.parents[2] / "example"


class Slot(NamedTuple):
    """A place to drop files."""

    name: str
    label: str
    hint: str
    many: bool = False
    required: bool = True
    pasted: bool = False  # text may be typed instead


class Option(NamedTuple):
    name: str
    label: str
    control: str  # language, text, checkbox or scored


class Job(NamedTuple):
    title: str
    summary: str
    slots: tuple[Slot, ...]
    options: tuple[Option, ...]
    run: Callable[[Work], Findings]
    example: Mapping[str, str] = NOTHING  # for each slot, a path within the example
    afterwards: Callable[[Work], None] | None = None  # runs while the result is already under review


_DOCUMENTS = "Word, PDF, HTML or text files, a ZIP, or JSONL"
_TERMS = "One term a line, or a table in Excel, CSV or TBX"
_TEXT = "One Word, PDF, HTML or text file"
_LEXICON = Slot("lexicon", "Dictionary", "A word list or a TMX. It helps most across scripts", required=False)
_LANGUAGES = Option("src_lang", "Source language", "language"), Option("tgt_lang", "Target language", "language")


def _sides(noun: str, hint: str, many: bool) -> tuple[Slot, ...]:
    sides = (Slot(side, f"{side.title()} {noun}", hint, many, pasted=not many) for side in ("source", "target"))
    return *sides, _LEXICON


JOBS = {
    "memory": Job(
        "Documents to translation memory",
        "Pair two piles of documents, align their sentences, and draw a glossary from them.",
        _sides("documents", _DOCUMENTS, many=True),
        _LANGUAGES,
        memory_jobs.build_memory,
        {"source": "fr", "target": "en"},
    ),
    "texts": Job(
        "Align two texts",
        "Line up a text and its translation, sentence by sentence.",
        _sides("text", _TEXT, many=False),
        (*_LANGUAGES, Option("presplit", "Each line is one sentence", "checkbox")),
        memory_jobs.align_texts,
        {"source": "fr/freins.txt", "target": "en/brakes.txt"},
    ),
    "terms": Job(
        "Match two term lists",
        "Find each term's equivalent in a list in the other language.",
        _sides("terms", _TERMS, many=False),
        (*_LANGUAGES, Option("src_column", "Source column", "text"), Option("tgt_column", "Target column", "text")),
        jobs.align_lists,
        {"source": "terms.fr.txt", "target": "terms.en.txt"},
    ),
    "glossary": Job(
        "Extract a glossary",
        "Draw terms and their equivalents from a translation memory, or from texts on one subject.",
        (
            Slot(
                "source", "Translation memory, or source documents", "One TMX or two-column table, or documents", True
            ),
            Slot("target", "Target documents", "Leave empty with a translation memory", True, required=False),
            _LEXICON,
        ),
        _LANGUAGES,
        jobs.extract_glossary,
        {"source": "fr", "target": "en"},
    ),
    "search": Job(
        "Search across languages",
        "Ask in one language, and find documents in another.",
        (Slot("documents", "Documents to search", _DOCUMENTS, True), _LEXICON),
        (Option("tgt_lang", "Language of the documents", "language"),),
        jobs.build_index,
        {"documents": "en"},
    ),
    "reuse": Job(
        "Check for reuse",
        "Find passages that were translated or copied from your sources.",
        (
            Slot("checked", "Documents to check", _DOCUMENTS, True),
            Slot("sources", "Sources", _DOCUMENTS, True),
            _LEXICON,
        ),
        (
            Option("src_lang", "Language to check", "language"),
            Option("tgt_lang", "Language of the sources", "language"),
        ),
        jobs.check_reuse,
        {"checked": "fr", "sources": "en"},
    ),
    "score": Job(
        "Score against a gold file",
        "Measure a result against the right answers, with the job's standard metrics.",
        (
            Slot("result", "Result", "A table of pairs or passages, a links file, or a TREC run"),
            Slot("gold", "Gold file", "The right answers, in the same form, or TREC judgements"),
        ),
        (Option("kind", "The result holds", "scored"),),
        jobs.score_result,
    ),
    "folder": Job(
        "Review a finished folder",
        "Open a result that “crosspair align” wrote, and correct it.",
        (Slot("folder", "Result folder", "The folder with run.json in it", True),),
        (),
        memory_jobs.open_folder,
        afterwards=memory_jobs.compare_originals,
    ),
}
