"""The stages of the whole job. Each passes through the run folder, so a resumed run equals a fresh one."""

import hashlib
import logging
from typing import Any, NamedTuple

import numpy as np

import crosspair
from crosspair.documents.align import pair_documents
from crosspair.documents.result import DocumentPair, Unpaired
from crosspair.documents.scope import Scope
from crosspair.formats.addresses import addresses_of
from crosspair.formats.run_folder import RunFolder
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.word_alignment import learn_from_corpora
from crosspair.pipeline.languages import in_a_third_language
from crosspair.resources import Resources
from crosspair.results import Table
from crosspair.sentences.engine import align_paired_documents
from crosspair.sentences.rows import SentenceRows
from crosspair.terms.extraction.extract import glossary_of_bitext
from crosspair.terms.glossary import Glossary, GlossaryEntry
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

_GLOSSARY_UNITS = 300_000  # more would cost memory, and hardly change the commonest terms


class Stages(NamedTuple):
    folder: RunFolder
    scope: Scope
    resources: Resources
    workers: Workers

    def documents(self, min_score: float) -> tuple[Table[DocumentPair], Table[Unpaired], str | None]:
        """The pairs, the rest, and why there are hardly any pairs, if so."""

        def work() -> object:
            pairs = pair_documents(self.scope, self.resources, self.workers, min_score)
            return pairs.rows, pairs.unpaired.rows, pairs.doubt()

        source, target = self.scope.source, self.scope.target
        inputs = _content(source), _content(target), _digest(self.scope.ranges.data)
        addresses = _digest(*(repr(addresses_of(side)).encode() for side in (source, target)))
        # The languages choose among those of a termbase.
        settings = [crosspair.__version__, self.resources.fingerprint(), source.language, target.language]
        pairs, unpaired, doubt = self.folder.stage("documents", [inputs, addresses, min_score, settings], work)
        return Table.of(DocumentPair, pairs), Table.of(Unpaired, unpaired), doubt

    def sentences(self, documents: Table[DocumentPair], min_score: float) -> SentenceRows:
        source, target = self.scope.source, self.scope.target

        def work() -> SentenceRows:
            pairs = [pair for pair in documents if pair.kind != "copy"]
            if not pairs:
                if documents:
                    logger.warning(
                        "Every pair of documents has the same words on both sides, so none is a translation."
                    )
                return SentenceRows.none((source, target))
            numbers = [corpus.numbers_by_id() for corpus in (source, target)]
            sources, targets = np.array([(numbers[0][pair.source_id], numbers[1][pair.target_id]) for pair in pairs]).T
            foreign = in_a_third_language(source, sources, target.language)
            foreign |= in_a_third_language(target, targets, source.language)
            if foreign.any():
                logger.warning(
                    "Left %s of the document pairs out of the memory, as they are not %s-%s; the first is %s.",
                    *(f"{foreign.sum():,}", source.language, target.language, pairs[foreign.argmax()][:2]),
                )
            sources, targets = sources[~foreign], targets[~foreign]
            return align_paired_documents(
                source, target, sources, targets, self.resources, workers=self.workers, min_score=min_score
            ).rows

        return SentenceRows((source, target), *self.folder.array_stage("sentences", min_score, lambda: work().arrays))

    def words(self, units: SentenceRows, languages: tuple[str, str]) -> tuple[Lexicon, Glossary[GlossaryEntry]]:
        def corpora(rows: SentenceRows) -> list[Corpus]:
            return self.workers.map(lambda n: Corpus.from_texts(rows.texts(n), languages[n], self.workers), (0, 1))

        def learn() -> tuple[Any, ...]:
            learned = learn_from_corpora(source, target, self.workers)
            return learned.sources, learned.targets, learned.forward, learned.backward

        def extract() -> object:
            here, there, known = source, target, lexicon
            if len(units) > _GLOSSARY_UNITS:
                logger.info("The glossary and its counts come from %s of the units.", f"{_GLOSSARY_UNITS:,}")
                here, there = corpora(units.take(np.arange(_GLOSSARY_UNITS) * len(units) // _GLOSSARY_UNITS))
                known = lexicon.over(here.vocabulary, there.vocabulary)
            return glossary_of_bitext(here, there, known, self.workers).rows if units else []

        source, target = corpora(units)
        lexicon = Lexicon(source.words, target.words, *self.folder.array_stage("lexicon", None, learn))
        terms = self.folder.stage("glossary", None, extract)
        return lexicon, Glossary(GlossaryEntry, Table.of(GlossaryEntry, terms).rows, languages)


def _content(corpus: Corpus) -> str:
    return _digest(repr(corpus.ids).encode(), *(array.data for array in corpus.texts.parts[0].values()))


def _digest(*parts: bytes | memoryview) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
