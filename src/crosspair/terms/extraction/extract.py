"""A glossary from a bitext, or from two collections on the same subject."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from crosspair.arrays import Floats, Ints
from crosspair.errors import InputError, check_count, check_share
from crosspair.formats.records import ReadOptions
from crosspair.inputs import Documents, load_corpus
from crosspair.lexicon.learning import Bitext, open_bitexts
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.one_to_one import choose
from crosspair.resources import Lexicons, Name, Resources
from crosspair.results import counted
from crosspair.terms.engine import align_by_evidence
from crosspair.terms.extraction.parallel import pair_phrases
from crosspair.terms.extraction.phrases import Phrases
from crosspair.terms.extraction.wording import Wording, Wordings
from crosspair.terms.glossary import LIKELY, Glossary, GlossaryEntry
from crosspair.text.corpus import Corpus
from crosspair.text.split import split_sentences
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)

TOP = 2000
MIN_FREQUENCY = 2
_LEAST_TERMHOOD = 0.1
_LISTED_PER_ENTRY = 3  # terms of a comparable collection that are compared, for each entry wanted
_FEWEST_LISTED = 3000
_NAME_WEIGHT = 0.7
_COPIED_NAME_WEIGHT = 0.5  # for a name that both sides spell alike


class _Pair(NamedTuple):
    phrases: tuple[int, int]
    score: float
    termhood: float


def extract_terms(
    source: Bitext | Documents,
    target: Documents | None = None,
    *,
    parallel: bool = False,
    top: int = TOP,
    min_frequency: int = MIN_FREQUENCY,
    min_score: float = LIKELY,
    lexicon: Lexicons | None = None,
    vectors: Name | None = None,
    encoder: Name | None = None,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Glossary[GlossaryEntry]:
    """The `top` terms of a text with their equivalents, best first.

    One argument is a bitext. Two are collections on the same subject, which need not translate each other, or with
    `parallel` two line-aligned files or lists.
    """
    check_count("--top", top)
    check_count("--min-frequency", min_frequency)
    check_share("--min-score", min_score)
    workers = Workers(threads, progress)
    resources = Resources(lexicon, vectors, encoder, encoding=encoding, workers=workers)
    languages = src_lang, tgt_lang
    if target is None or parallel:
        texts = _sides_of_bitext(source, target, languages, encoding)
        corpora = [Corpus.from_texts(side, language, workers) for side, language in zip(texts, languages, strict=True)]
        words = resources.lexicon_for(corpora[0], corpora[1])
        glossary = glossary_of_bitext(
            corpora[0], corpora[1], words, workers, top=top, min_frequency=min_frequency, min_score=min_score
        )
    else:
        options = ReadOptions(text_field, id_field, encoding)
        given = zip((cast(Documents, source), target), ("source", "target"), languages, strict=True)
        corpora = [_sentences(load_corpus(one, role, options, code, workers), workers) for one, role, code in given]
        words = resources.dictionary_for(corpora[0], corpora[1])
        glossary = _from_comparable(corpora, words, resources, workers, top, min_frequency, min_score)
    glossary.languages = src_lang or glossary.languages[0], tgt_lang or glossary.languages[1]
    if not glossary:
        logger.warning(
            "No term that occurs %s times has an equivalent with a score of %s. Give more text, or lower "
            "--min-frequency or --min-score.",
            min_frequency,
            min_score,
        )
    logger.info("Extracted %s of terms.", counted(len(glossary), "pair"))
    return glossary


def glossary_of_bitext(
    source: Corpus,
    target: Corpus,
    lexicon: Lexicon | None = None,
    workers: Workers | None = None,
    *,
    top: int = TOP,
    min_frequency: int = MIN_FREQUENCY,
    min_score: float = LIKELY,
) -> Glossary[GlossaryEntry]:
    """The glossary of two corpora whose text `i` translate each other. The lexicon runs from source to target."""
    workers = workers or Workers()
    if not (source.words and target.words):
        return Glossary(GlossaryEntry, [], (source.language, target.language))
    sides = workers.map(lambda corpus: Phrases(corpus, min_frequency), [source, target], "Finding terms")
    sources, targets, scores = pair_phrases(sides[0], sides[1], lexicon, workers)
    wordings = Wordings(sides)
    entries = [
        _entry(sides, one, wordings.of(one.phrases)) for one in _best(sides, sources, targets, scores, top, min_score)
    ]
    return Glossary(GlossaryEntry, entries, (source.language, target.language))


def _from_comparable(
    corpora: Sequence[Corpus],
    lexicon: Lexicon,
    resources: Resources,
    workers: Workers,
    top: int,
    min_frequency: int,
    min_score: float,
) -> Glossary[GlossaryEntry]:
    """Each side's best terms, aligned as two lists."""
    languages = corpora[0].language, corpora[1].language
    sides = workers.map(lambda corpus: Phrases(corpus, min_frequency), corpora, "Finding terms")
    listed = [_listed(side, max(top * _LISTED_PER_ENTRY, _FEWEST_LISTED)) for side in sides]
    if not all(listed):
        return Glossary(GlossaryEntry, [], languages)
    lists = [
        Corpus.from_texts((one.term for one in terms.values()), code)
        for terms, code in zip(listed, languages, strict=True)
    ]
    sources, targets, scores = align_by_evidence(lists[0], lists[1], lexicon, resources, workers)
    chosen = choose(sources, targets, scores)
    sources, targets = np.array(list(listed[0]))[sources[chosen]], np.array(list(listed[1]))[targets[chosen]]
    best = _best(sides, sources, targets, scores[chosen], top, min_score)
    entries = [_entry(sides, one, [listed[0][one.phrases[0]], listed[1][one.phrases[1]]]) for one in best]
    return Glossary(GlossaryEntry, entries, languages)


def _listed(side: Phrases, count: int) -> dict[int, Wording]:
    wordings = Wordings([side])
    best = np.argsort(-side.termhood, kind="stable")[:count]
    return {phrase: wordings.of([phrase])[0] for phrase in best[side.termhood[best] >= _LEAST_TERMHOOD].tolist()}


def _best(
    sides: Sequence[Phrases], sources: Ints, targets: Ints, scores: Floats, top: int, min_score: float
) -> list[_Pair]:
    termhood = np.sqrt(sides[0].termhood[sources] * sides[1].termhood[targets])
    kept = (scores >= min_score) & (termhood >= _LEAST_TERMHOOD)
    pairs = [
        _Pair((left, right), score, merit * _name_weight(sides[0].names(left), sides[1].names(right)))
        for left, right, score, merit in zip(
            *(one[kept].tolist() for one in (sources, targets, scores, termhood)), strict=True
        )
    ]
    return sorted(pairs, key=lambda pair: -pair.score * pair.termhood)[:top]


def _name_weight(left: list[str], right: list[str]) -> float:
    """People, places and products are frequent and rare elsewhere, as terms are, but they teach a translator little."""
    if any(name and name in right for name in left):
        return _COPIED_NAME_WEIGHT
    return _NAME_WEIGHT if len(left) == len(right) == 1 and left[0] and right[0] else 1


def _entry(sides: Sequence[Phrases], pair: _Pair, wordings: Sequence[Wording]) -> GlossaryEntry:
    left, right = wordings
    frequencies = int(sides[0].frequencies[pair.phrases[0]]), int(sides[1].frequencies[pair.phrases[1]])
    figures = round(pair.score, 4), round(pair.termhood, 3), *frequencies
    return GlossaryEntry(left.term, right.term, *figures, left.forms, right.forms, left.example, right.example)


def _sides_of_bitext(
    source: Any, target: Any, languages: tuple[str | None, str | None], encoding: str | None
) -> list[Sequence[str]]:
    given = [source] if target is None else [source, target]
    if target is None and isinstance(source, str | os.PathLike) and Path(source).is_dir():
        raise InputError(f"{source}: is a folder. Give a second collection, or else one bitext or TMX file.")
    if not any(isinstance(one, str | os.PathLike) for one in given) and target is not None:
        columns = [list(one) for one in given]
        if len(columns[0]) != len(columns[1]):
            raise InputError(
                f"The lists have {len(columns[0]):,} and {len(columns[1]):,} texts, so they are not parallel."
            )
        given = [zip(*columns, strict=True)]
    pairs = [pair for _, found in open_bitexts(given, encoding, languages) for pair in found if all(pair)]
    if not pairs:
        raise InputError("The bitext has no pair with text on both sides.")
    return list(zip(*pairs, strict=True))


def _sentences(corpus: Corpus, workers: Workers) -> Corpus:
    texts = list(corpus.texts)
    found = split_sentences(texts, corpus.language, workers)
    places = zip(found.owners().tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
    sentences = (" ".join(texts[owner][start:end].split()) for owner, start, end in places)
    return Corpus.from_texts(sentences, corpus.language, workers)
