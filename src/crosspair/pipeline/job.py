"""`align`: runs every stage and writes the folder of results."""

import logging
import os
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import crosspair
from crosspair.cluster import open_workers
from crosspair.documents.matches import KINDS, LIKELY, TRANSLATION
from crosspair.documents.result import DocumentPair, Unpaired
from crosspair.documents.scope import Limits, scope_of
from crosspair.errors import check_share
from crosspair.formats.folders import printable_name
from crosspair.formats.records import URL, ReadOptions
from crosspair.formats.run_folder import open_run_folder
from crosspair.formats.tmx_output import write_tmx
from crosspair.inputs import Documents, load_both
from crosspair.lexicon.lexicon import Lexicon
from crosspair.pipeline.languages import check_languages
from crosspair.pipeline.memory import Memory, build_memory
from crosspair.pipeline.stages import Stages
from crosspair.report.alignment import write_alignment_report
from crosspair.resources import Lexicons, Name, Resources
from crosspair.results import Table, counted
from crosspair.sentences.engine import MIN_SCORE
from crosspair.sentences.result import as_unit
from crosspair.sentences.rows import SentencePair, SentenceRows
from crosspair.terms.glossary import Glossary, GlossaryEntry
from crosspair.text.corpus import Corpus
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)

FILES = (
    "documents.tsv", "unpaired.tsv", "sentences.tsv", "memory.tmx",
    "lexicon.tsv", "glossary.tsv", "glossary.tbx", "report.html",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Alignment:
    """Everything that `align` wrote to `folder`."""

    folder: Path
    languages: tuple[str, str]
    documents: Table[DocumentPair]
    unpaired: Table[Unpaired]
    sentences: Table[SentencePair]  # all the text of the paired documents, with a partner or without
    memory: Table[SentencePair]
    lexicon: Lexicon
    glossary: Glossary[GlossaryEntry]
    counts: dict[str, int]

    def summary(self) -> str:
        return (
            f"Wrote {self.folder}: {counted(len(self.documents), 'document pair')} ({'-'.join(self.languages)}), "
            f"{counted(len(self.memory), 'translation unit')} and {counted(len(self.glossary), 'term')}. "
            f"Open {self.folder / 'report.html'} to look through them."
        )


def align(
    source: Documents,
    target: Documents | None,
    output: Name,
    *,
    min_score: float = LIKELY,
    min_sentence_score: float = MIN_SCORE,
    group_by: str | None = None,
    date_window: int | None = None,
    date_field: str = "date",
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """Pair documents, then their sentences, and write a translation memory, a lexicon, a glossary and a report.

    With None as the `target`, the `source` is split by language.
    Run again with the same `output`, it reuses each stage whose inputs and settings have not changed.
    """
    check_share("--min-score", min_score)
    check_share("--min-sentence-score", min_sentence_score)
    limits = Limits(group_by, date_window, date_field)
    resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=Workers(threads, progress))
    options = ReadOptions(text_field, id_field, encoding, (URL, *limits.fields()))
    paths = [Path(given) if isinstance(given, str | os.PathLike) else None for given in (source, target)]
    with (
        open_workers(threads, progress, scheduler) as workers,
        open_run_folder(Path(output), FILES, [*filter(None, paths), *resources.files]) as folder,
    ):
        sources, targets = load_both(source, target, options, (src_lang, tgt_lang), workers)
        stages = Stages(folder, scope_of(sources, targets, limits, workers), resources, workers)
        languages = src_lang or sources.language, tgt_lang or targets.language
        check_languages(sources, targets, given=bool(src_lang and tgt_lang))

        documents, unpaired, doubt = stages.documents(min_score)
        # With one text a side there is nothing to choose, and the sentences show even a partial translation.
        tried = documents if documents or max(len(sources), len(targets)) > 1 else _nearest_pair(unpaired)
        sentences = stages.sentences(tried, min_sentence_score)
        if not documents and sentences.paired.any():
            documents, unpaired, doubt = tried, Table(Unpaired, []), None
        elif not documents:
            sentences = SentenceRows.none(sentences.corpora)
        if doubt:
            logger.warning(doubt)
        memory = build_memory(sentences, workers)
        units = sentences.take(memory.units)
        words, glossary = stages.words(units, languages)
        counts = _counts(sources, targets, documents, sentences, memory, glossary)
        tables = Table(SentencePair, sentences), Table(SentencePair, units)
        result = Alignment(Path(output), languages, documents, unpaired, *tables, words, glossary, counts)

        _write_tables(result, folder.draft, workers)
        write_alignment_report(folder.draft / "report.html", documents, unpaired, sentences, glossary, counts, doubt)
        settings: dict[str, Any] = {
            "source": paths[0] and printable_name(str(paths[0].absolute())),
            "target": paths[1] and printable_name(str(paths[1].absolute())),
            "min_score": min_score,
            "min_sentence_score": min_sentence_score,
            **limits._asdict(),
            "lexicon": [printable_name(str(file.absolute())) for file in resources.files],
            "vectors": vectors and str(vectors),
            "encoder": encoder and str(encoder),
            "text_field": text_field,
            "id_field": id_field,
            "encoding": encoding,
        }
        folder.publish({"languages": languages, "settings": settings, "counts": counts, "versions": _versions()})
    return result


def _nearest_pair(unpaired: Table[Unpaired]) -> Table[DocumentPair]:
    """The only source with its candidate, if it has one."""
    row = unpaired[0]
    found = [] if row.nearest_id is None else [(row.id, row.nearest_id, row.nearest_score, KINDS[TRANSLATION])]
    return Table.of(DocumentPair, found)


def _write_tables(result: Alignment, folder: Path, workers: Workers) -> None:
    tables: dict[str, Table[Any] | Lexicon] = {
        "documents.tsv": result.documents,
        "unpaired.tsv": result.unpaired,
        "sentences.tsv": result.sentences,
        "lexicon.tsv": result.lexicon,
        "glossary.tsv": result.glossary,
        "glossary.tbx": result.glossary,
    }
    for done, (name, table) in enumerate(tables.items()):
        workers.report("Writing", done, len(tables))
        table.write(folder / name)
    write_tmx(folder / "memory.tmx", map(as_unit, result.memory), *result.languages)
    workers.report("Writing", len(tables), len(tables))


def _counts(
    source: Corpus,
    target: Corpus,
    documents: Table[DocumentPair],
    sentences: SentenceRows,
    memory: Memory,
    glossary: Glossary[GlossaryEntry],
) -> dict[str, int]:
    return {
        "source_documents": len(source),
        "target_documents": len(target),
        "skipped_inputs": len(source.skipped) + len(target.skipped),
        "document_pairs": len(documents),
        "sentence_pairs": len(memory.units) + memory.repeats + memory.untranslated,
        "unaligned_source_sentences": int((sentences.lengths[1] == 0).sum()),
        "unaligned_target_sentences": int((sentences.lengths[0] == 0).sum()),
        "repeated_pairs": memory.repeats,
        "untranslated_pairs": memory.untranslated,
        "memory_units": len(memory.units),
        "terms": len(glossary),
    }


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numba", "numpy", "scipy")}
    return {"crosspair": crosspair.__version__, "python": platform.python_version(), **libraries}
