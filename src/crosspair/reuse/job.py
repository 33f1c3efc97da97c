"""The comparison of suspicious documents in one language with sources in one language."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from crosspair.arrays import Ints
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import between_stems
from crosspair.reuse.doubts import settle_doubts
from crosspair.reuse.engine import Engine, Findings
from crosspair.reuse.exemptions import boilerplate, exempt_sentences, first_copies
from crosspair.reuse.links import strongest
from crosspair.reuse.retelling import compare_wording, final_scores
from crosspair.reuse.side import Side
from crosspair.workers import Workers

if TYPE_CHECKING:
    from crosspair.encoder import Encoder

_FAIR_MATCH = 0.1


def prepare(
    suspicious: Side, source: Side, given: Lexicon, workers: Workers, own_ids: Mapping[str, str]
) -> tuple[Engine, Lexicon]:
    """An engine, and its seeds: the given word pairs and those that spelling suggests, between stems.

    `own_ids` holds the id among the sources of each suspicious document that is one of them.
    """
    numbers = source.corpus.numbers_by_id() if own_ids else {}
    selves = np.array([numbers.get(own_ids[id_], -1) if id_ in own_ids else -1 for id_ in suspicious.corpus.ids])
    copies = first_copies(source)
    exempt = (
        exempt_sentences(suspicious),
        exempt_sentences(source) | boilerplate(source, copies, bool((selves >= 0).any())),
    )
    engine = Engine(suspicious, source, exempt, copies, selves, workers)
    spelled = spelling_lexicon(suspicious.corpus.words, source.corpus.words)
    return engine, between_stems(strongest(spelled, given), suspicious.stems, source.stems)


def judged(engine: Engine, seeds: Lexicon, encoder: "Encoder | None") -> tuple[Findings, Ints]:
    """The runs with their final scores, and the documents that hold a fair match on the subject of its source."""
    by_words = engine.find(seeds)
    findings = by_words if encoder is None else settle_doubts(engine, by_words, encoder)
    likeness = compare_wording(engine, findings.runs, by_words)
    on_subject = likeness.documents[findings.scores * likeness.subject >= _FAIR_MATCH]
    return findings._replace(scores=final_scores(findings.scores, likeness)), np.unique(on_subject)
