"""Document pairs by the cosine of VSM, GVSM, LSI or ADE."""

from crosspair.arrays import Ints
from crosspair.errors import InputError
from crosspair.formats.records import ReadOptions
from crosspair.lexicon.stems import stem
from crosspair.retrieval.latent import nearest_documents
from crosspair.retrieval.top_k import Hits
from crosspair.retrieval.training import (
    LatentMethod,
    Training,
    check_language,
    read_training,
    shared_words,
    train_spaces,
)
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers


def latent_candidates(
    source: Corpus,
    target: Corpus,
    method: str,
    *,
    dimensions: int | None = None,
    train: Training | None = None,
    weighting: str = "tfidf",
    joint: bool = False,
    ranges: Ints | None = None,
    k: int = 20,
    options: ReadOptions | None = None,
    workers: Workers | None = None,
) -> Hits:
    """Each source's `k` nearest targets with a positive cosine, ordered by source and then best first.

    `train` is a bitext in either direction; in one language it defaults to the targets. `ranges` limits each source to
    the targets `start:stop`.
    """
    settings, workers = LatentMethod(method, dimensions, weighting, joint), workers or Workers()
    if train is None and source.language != target.language:
        raise InputError(
            f"--method {method} needs a bitext to compare {source.language} with {target.language}. "
            "Give one with --train, or use --method auto, which needs none."
        )
    training = [target] if train is None else read_training(train, options, workers)
    fits = [shared_words(side, source) - shared_words(side, target) for side in training]
    sides = training if fits[0] >= fits[-1] else training[::-1]
    check_language(sides[0], source, training)
    check_language(sides[-1], target, training)
    spaces = train_spaces(sides, settings, stem, workers)
    sources, targets = (
        space.weigh(corpus.tokens, space.term_numbers(corpus.words), float(corpus.tokens.lengths.mean()))
        for space, corpus in ((spaces[0], source), (spaces[-1], target))
    )
    documents = spaces[-1].normalised(targets, workers)
    return nearest_documents(sources, documents, (spaces[0], spaces[-1]), k, workers, ranges)
