"""Aligns the sentences of paired documents. This is what the jobs above call."""

import logging
from typing import NamedTuple

import numpy as np

from crosspair.arrays import Floats, Ints, bounds_of, runs_of
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Resources
from crosspair.results import counted
from crosspair.sentences.beads import Beads, Runs
from crosspair.sentences.job import Job, Seeds
from crosspair.sentences.result import SentenceAlignment
from crosspair.sentences.texts import Split
from crosspair.sentences.verification import chance_of_translation
from crosspair.text.corpus import Corpus
from crosspair.text.split import Sentences
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

MIN_SCORE = 0.25
_LONGEST_SENTENCE = 1500  # characters
_UNBROKEN_SHARE = 0.2
BATCH_BYTES = 100_000_000  # of text, aligned at once; many times what the aligner learns from


class _Found(NamedTuple):
    sentences: list[Sentences]  # of each side
    runs: tuple[Runs, Runs]
    scores: Floats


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
    workers, documents = workers or Workers(), (source_documents, target_documents)
    seeds = Seeds(source, target, resources, lexicon)
    with_encoder = resources if resources.encoder else None  # otherwise they need not travel

    def align(pairs: slice) -> _Found:
        return _align(
            Job(source, target, documents[0][pairs], documents[1][pairs], presplit, workers), seeds, with_encoder
        )

    batches = runs_of(source.sizes[source_documents] + target.sizes[target_documents], BATCH_BYTES)
    if workers.shared and len(batches) > 1 and not with_encoder:
        seeds.learner()  # once, and not on every worker
        found = _joined(list(workers.spread(align, batches, "Aligning sentences")))
    else:
        found = _joined(list(map(align, batches)))
    sides = Split(source, source_documents, found.sentences[0]), Split(target, target_documents, found.sentences[1])
    for role, side in zip(("source", "target"), sides, strict=True):
        _warn_of_unbroken_text(role, side, presplit)
    kept = found.scores >= min_score
    runs = found.runs[0].take(kept), found.runs[1].take(kept)
    alignment = SentenceAlignment(sides, runs, found.scores[kept], language_tags)
    _summarise(alignment, found.scores, min_score)
    return alignment


def _align(job: Job, seeds: Seeds, with_encoder: Resources | None) -> _Found:
    beads = Beads.join([])
    if job.has_sentences:
        similarity = job.similarity(with_encoder) if with_encoder else None
        beads, features = job.find_beads(job.search(seeds), similarity)
        if beads.size:
            translated = chance_of_translation(features, beads, similarity)
            beads = beads._replace(scores=beads.scores * translated).take(translated >= 0.5)
    return _Found([side.sentences for side in job.texts], job.runs(beads), beads.scores)


def _joined(parts: list[_Found]) -> _Found:
    def runs(side: int) -> Runs:
        firsts = bounds_of([len(part.sentences[side].starts) for part in parts])
        return Runs(*np.hstack([np.add(part.runs[side], first) for part, first in zip(parts, firsts, strict=False)]))

    sentences = [Sentences.join([part.sentences[side] for part in parts]) for side in range(2)]
    return _Found(sentences, (runs(0), runs(1)), np.concatenate([part.scores for part in parts]))


def _warn_of_unbroken_text(role: str, texts: Split, presplit: bool) -> None:
    lengths = texts.sentences.ends - texts.sentences.starts
    if lengths[lengths > _LONGEST_SENTENCE].sum() > _UNBROKEN_SHARE * lengths.sum():
        name = texts.corpus.ids[texts.documents[texts.sentences.owners()[lengths.argmax()]]]
        kind, remedy = ("line", "Leave out --presplit") if presplit else ("sentence", "Add punctuation or line breaks")
        logger.warning(
            f"The {role} {name!r} runs for {lengths.max():,} characters without a {kind} "
            f"end, and that can only be aligned as a whole. {remedy}."
        )


def _summarise(alignment: SentenceAlignment, scores: Floats, min_score: float) -> None:
    counts = alignment.counts
    if counts.pairs:
        logger.info(
            f"{counted(counts.pairs, 'sentence pair')}. Without a partner: {counts.unaligned_source:,} of "
            f"{counts.source_sentences:,} source and {counts.unaligned_target:,} of {counts.target_sentences:,} "
            "target sentences."
        )
    elif len(scores):
        logger.warning(f"No sentence pair scores {min_score:g}; the best has {scores.max():.2f}. Lower the cut-off.")
    elif counts.source_sentences and counts.target_sentences:
        logger.warning(
            "No sentence pairs: nothing shows that these texts translate each other. "
            "If they do, add word evidence with --lexicon, --vectors or --encoder."
        )
    else:
        logger.warning("No sentence pairs: there is no pair of documents with text on both sides.")
