"""Aligns the sentences of paired documents. This is what the jobs above call."""

import logging

import numpy as np

from crosspair.arrays import Ints
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import Stems
from crosspair.resources import Resources
from crosspair.sentences.beads import Beads
from crosspair.sentences.learning import WordLearner
from crosspair.sentences.result import SentenceAlignment
from crosspair.sentences.search import prepare_search
from crosspair.sentences.texts import SplitTexts
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

MIN_SCORE = 0.25


def align_paired_documents(
    source: Corpus,
    target: Corpus,
    source_documents: Ints,
    target_documents: Ints,
    resources: Resources,
    lexicon: Lexicon | None = None,
    workers: Workers | None = None,
    *,
    presplit: bool = False,
    min_score: float = MIN_SCORE,
    language_tags: tuple[str | None, str | None] = (None, None),
) -> SentenceAlignment:
    """Align document `source_documents[n]` with `target_documents[n]`, for every n.

    `lexicon` is word evidence beyond that of `resources`. `language_tags`, such as `pt-BR`, go into a TMX file in
    place of the corpora's languages.
    """
    workers = workers or Workers()
    texts = (
        SplitTexts.build(source, np.asarray(source_documents, np.int64), presplit, workers),
        SplitTexts.build(target, np.asarray(target_documents, np.int64), presplit, workers),
    )
    usable = texts[0].has_text() & texts[1].has_text()
    chosen = [np.flatnonzero(side.filled & usable[side.sentences.owners()]) for side in texts]
    beads = _find_beads(texts, chosen, resources, lexicon, workers) if usable.any() else Beads.join([])
    kept = beads.take(beads.scores >= min_score)
    runs = kept.source.renumber(chosen[0]), kept.target.renumber(chosen[1])
    alignment = SentenceAlignment(texts, runs, kept.scores, language_tags)
    _summarise(alignment, beads, min_score)
    return alignment


def _find_beads(
    texts: tuple[SplitTexts, SplitTexts],
    chosen: list[Ints],
    resources: Resources,
    lexicon: Lexicon | None,
    workers: Workers,
) -> Beads:
    source, target = (side.corpus for side in texts)
    stems = Stems(source.words), Stems(target.words)
    lexicons = [spelling_lexicon(source.words, target.words), resources.lexicon_for(source, target)]
    if lexicon is not None:
        lexicons.append(lexicon.over(source.vocabulary, target.vocabulary))
    sides = workers.map(lambda which: texts[which].side(chosen[which], stems[which], workers), range(2))
    search = prepare_search(sides[0], sides[1], WordLearner(lexicons, *stems), workers)
    return Beads.join([beads for beads, _ in workers.stream(search.align, search.pieces, "Aligning sentences")])


def _summarise(alignment: SentenceAlignment, beads: Beads, min_score: float) -> None:
    counts = alignment.counts
    if counts.pairs:
        logger.info(
            f"{counts.pairs:,} sentence pairs. Without a partner: {counts.unaligned_source:,} of "
            f"{counts.source_sentences:,} source and {counts.unaligned_target:,} of {counts.target_sentences:,} "
            "target sentences."
        )
    elif beads.size:
        logger.warning(
            f"No sentence pair scores {min_score:g}; the best has {beads.scores.max():.2f}. Lower --min-score."
        )
    elif counts.source_sentences and counts.target_sentences:
        logger.warning(
            "No sentence pairs: nothing shows that these texts translate each other. "
            "If they do, add word evidence with --lexicon, --vectors or --encoder."
        )
    else:
        logger.warning("No sentence pairs: there is no pair of documents with text on both sides.")
