"""Prepares the comparison of suspicious documents in one language with sources in one language."""

import numpy as np

from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.spelling import spelling_lexicon
from crosspair.lexicon.stems import between_stems
from crosspair.reuse.engine import Engine
from crosspair.reuse.exemptions import boilerplate, exempt_sentences, first_copies
from crosspair.reuse.links import strongest
from crosspair.reuse.side import Side
from crosspair.workers import Workers


def prepare(suspicious: Side, source: Side, given: Lexicon, workers: Workers) -> tuple[Engine, Lexicon]:
    """An engine, and its seeds: the given word pairs and those that spelling suggests, between stems."""
    copies = first_copies(source)
    exempt = exempt_sentences(suspicious), exempt_sentences(source) | boilerplate(source, copies)
    engine = Engine(suspicious, source, exempt, copies == np.arange(len(source)), workers)
    spelled = spelling_lexicon(suspicious.corpus.words, source.corpus.words)
    return engine, between_stems(strongest(spelled, given), suspicious.stems, source.stems)
