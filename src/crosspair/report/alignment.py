"""The report of `crosspair align`. It shows a sample of a large result, so that it always opens at once."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from crosspair.documents.result import DocumentPair, Unpaired
from crosspair.report.pages import write_page
from crosspair.sentences.rows import SentencePair, SentenceRows
from crosspair.terms.glossary import Glossary, GlossaryEntry
from crosspair.text.corpus import Corpus

_BINS = 20
_PAIRS, _ROWS, _UNPAIRED, _TERMS = 40, 60, 50, 30
_SNIPPET_CHARACTERS = 120


def histogram(scores: Iterable[float]) -> list[int]:
    return np.histogram(np.fromiter(scores, float), _BINS, (0, 1))[0].tolist()


def write_alignment_report(
    path: Path,
    documents: Sequence[DocumentPair],
    unpaired: Sequence[Unpaired],
    sentences: SentenceRows,
    glossary: Glossary[GlossaryEntry],
    counts: Mapping[str, int],
    doubt: str | None,
) -> None:
    places = np.unique(np.linspace(0, len(documents) - 1, min(len(documents), _PAIRS)).round().astype(int))
    rows: dict[tuple[str, str], list[SentencePair]] = {documents[place][:2]: [] for place in places}
    corpora = sentences.corpora
    numbers = [corpus.numbers_by_id() for corpus in corpora]
    for row in sentences.take(np.isin(sentences.documents[0], [numbers[0][source_id] for source_id, _ in rows])):
        rows[row.source_id, row.target_id].append(row)
    write_page(
        path,
        "alignment.html",
        counts=counts,
        doubt=doubt,
        languages=glossary.languages,
        document_scores=histogram(pair.score for pair in documents),
        sentence_scores=histogram(sentences.scores[sentences.paired]),
        pairs=[(documents[place], rows[documents[place][:2]]) for place in places],
        most_rows=_ROWS,
        terms=glossary[:_TERMS],
        unpaired=[_unpaired(unpaired, *side) for side in zip(("source", "target"), corpora, numbers, strict=True)],
        skipped=[*corpora[0].skipped, *corpora[1].skipped][:_UNPAIRED],
    )


def _unpaired(
    unpaired: Sequence[Unpaired], side: str, corpus: Corpus, numbers: Mapping[str, int]
) -> tuple[int, list[tuple[Unpaired, str]]]:
    own = [row for row in unpaired if row.side == side]
    texts = (" ".join(corpus.texts[numbers[row.id]][: 4 * _SNIPPET_CHARACTERS].split()) for row in own[:_UNPAIRED])
    snippets = (text[:_SNIPPET_CHARACTERS] + "…" * (len(text) > _SNIPPET_CHARACTERS) for text in texts)
    return len(own), list(zip(own, snippets, strict=False))
