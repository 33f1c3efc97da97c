"""Aligns the sentences of paired documents. This is what the jobs above call."""

import logging

from crosspair.arrays import Ints
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Resources
from crosspair.results import counted
from crosspair.sentences.beads import Beads
from crosspair.sentences.job import Job
from crosspair.sentences.result import SentenceAlignment
from crosspair.sentences.texts import SplitTexts
from crosspair.sentences.verification import chance_of_translation
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

MIN_SCORE = 0.25
_LONGEST_SENTENCE = 1500  # characters
_UNBROKEN_SHARE = 0.2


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
    job = Job(source, target, source_documents, target_documents, presplit, workers or Workers())
    for role, texts in zip(("source", "target"), job.texts, strict=True):
        _warn_of_unbroken_text(role, texts)
    beads = Beads.join([])
    if job.has_sentences:
        similarity = job.similarity(resources)
        beads, features = job.find_beads(job.search(resources, lexicon), similarity)
        if beads.size:
            translated = chance_of_translation(features, beads, similarity)
            beads = beads._replace(scores=beads.scores * translated).take(translated >= 0.5)
    kept = beads.take(beads.scores >= min_score)
    alignment = SentenceAlignment(job.texts, job.runs(kept), kept.scores, language_tags)
    _summarise(alignment, beads, min_score)
    return alignment


def _warn_of_unbroken_text(role: str, texts: SplitTexts) -> None:
    lengths = texts.sentences.ends - texts.sentences.starts
    if lengths[lengths > _LONGEST_SENTENCE].sum() > _UNBROKEN_SHARE * lengths.sum():
        name = texts.corpus.ids[texts.documents[texts.sentences.owners()[lengths.argmax()]]]
        kind, remedy = (
            ("line", "Leave out --presplit") if texts.presplit else ("sentence", "Add punctuation or line breaks")
        )
        logger.warning(
            f"The {role} {name!r} runs for {lengths.max():,} characters without a {kind} "
            f"end, and that can only be aligned as a whole. {remedy}."
        )


def _summarise(alignment: SentenceAlignment, beads: Beads, min_score: float) -> None:
    counts = alignment.counts
    if counts.pairs:
        logger.info(
            f"{counted(counts.pairs, 'sentence pair')}. Without a partner: {counts.unaligned_source:,} of "
            f"{counts.source_sentences:,} source and {counts.unaligned_target:,} of {counts.target_sentences:,} "
            "target sentences."
        )
    elif beads.size:
        logger.warning(
            f"No sentence pair scores {min_score:g}; the best has {beads.scores.max():.2f}. Lower the cut-off."
        )
    elif counts.source_sentences and counts.target_sentences:
        logger.warning(
            "No sentence pairs: nothing shows that these texts translate each other. "
            "If they do, add word evidence with --lexicon, --vectors or --encoder."
        )
    else:
        logger.warning("No sentence pairs: there is no pair of documents with text on both sides.")
