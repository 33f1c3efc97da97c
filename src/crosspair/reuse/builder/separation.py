"""Chooses the pages and sentence pairs of a corpus so that it holds no reuse but what is marked."""

import logging
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from crosspair.arrays import Flags, Floats, Ints
from crosspair.documents.align import pair_documents
from crosspair.documents.scope import Limits, scope_of
from crosspair.errors import InputError
from crosspair.formats.pages import links_in
from crosspair.lexicon.lexicon import Lexicon
from crosspair.lexicon.stems import stem
from crosspair.resources import Resources
from crosspair.reuse.builder.pages import SplitTexts, word_counts
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

SUSPECTED = 0.2  # the probability from which two unlinked pages are kept apart: a lost page costs little
SHARED_SENTENCES = 2  # that make two pages versions of one text
BOILERPLATE = 200  # a sentence on more pages than this belongs to none of them
LEAST_WORDS = 4  # on each side of a pair; a shorter one is a label, not a sentence


def stated_links(suspicious: Corpus, sources: Corpus, listed: Iterable[tuple[str, str]]) -> csr_array:
    """The interlanguage links, as suspicious pages × source pages. `listed` pairs may name either side first."""
    here, there = _numbers_by_name(suspicious), _numbers_by_name(sources)
    named = [(_key(one), _key(other)) for one, other in listed]
    readings = [
        [(here[one], there[other]) for one, other in pairs if one in here and other in there]
        for pairs in (named, [pair[::-1] for pair in named])
    ]
    links = max(readings, key=len)
    if named and not links:
        raise InputError(f"None of the {len(named):,} listed links joins two of the pages, by id, title or address.")
    links += [(page, there[name]) for page, name in _targets(suspicious, sources.language) if name in there]
    links += [(here[name], page) for page, name in _targets(sources, suspicious.language) if name in here]
    return _marked(links, (len(suspicious), len(sources)))


def found_links(
    suspicious: Corpus, sources: Corpus, stated: csr_array, lexicon: Lexicon, workers: Workers
) -> csr_array:
    """The translations among the pages that have no link. `lexicon` pairs stems."""
    rows, columns = (np.flatnonzero(stated.sum(axis) == 0) for axis in (1, 0))
    if not len(rows) or not len(columns):
        return csr_array(stated.shape, dtype=np.bool_)
    one, other = (
        corpus if len(chosen) == len(corpus) else corpus.reordered(chosen, workers)
        for corpus, chosen in ((suspicious, rows), (sources, columns))
    )
    forms = _commonest_forms(one), _commonest_forms(other)
    stems = lexicon.over(*({name: number for number, name in enumerate(side)} for side in forms))
    applicable = replace(stems, source_words=list(forms[0].values()), target_words=list(forms[1].values()))
    resources = Resources(applicable if len(applicable) else None, workers=workers)
    pairs = pair_documents(scope_of(one, other, Limits(None, None, "date"), workers), resources, workers, SUSPECTED)
    here, there = (corpus.numbers_by_id() for corpus in (suspicious, sources))
    found = [(here[pair.source_id], there[pair.target_id]) for pair in pairs]
    return _marked(found, stated.shape)


def conflicts(suspicious: SplitTexts, sources: SplitTexts, links: csr_array) -> csr_array:
    """The pages that must not meet: translations, other versions of those, and pages with sentences in common."""
    count = len(suspicious.corpus)
    owners = [side.sentences.owners()[side.telling] for side in (suspicious, sources)]
    prints, columns = np.unique(
        np.concatenate([s.prints[s.telling] for s in (suspicious, sources)]), return_inverse=True
    )
    rows = np.concatenate([owners[0], owners[1] + count])
    holds = _marked(np.column_stack([rows, columns]), (count + len(sources.corpus), len(prints)))
    spread = holds.sum(0)
    holds = holds[:, np.flatnonzero((spread > 1) & (spread <= BOILERPLATE))].astype(np.int32)
    here, there = holds[:count], holds[count:]
    # Each linked page also holds its counterpart's sentences.
    shared = (here + links @ there) @ there.T + here @ (links.T @ here).T
    return (links + (shared >= SHARED_SENTENCES)).tocsr()


def choose_pages(
    apart: csr_array, suspicious: int | None, sources: int | None, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """So many pages of each side, in random order, no two of which are `apart`.

    Without numbers, every page that has no conflict is used, and half of the others become suspicious.
    """
    count = apart.shape[0]
    contested = apart.sum(1) > 0
    _, families = connected_components(block_array([[None, apart], [apart.T, None]]), directed=False)
    # Whole families go to one side, since each one that is split costs pages.
    order = np.lexsort((random.random(count), random.random(len(families))[families[:count]], contested))
    chosen = order[: suspicious or count - (np.count_nonzero(contested) + 1) // 2 or 1]
    allowed = np.flatnonzero(apart[chosen].sum(0) == 0)
    logger.info(
        "Kept %s pages out of the sources, as they translate or repeat a suspicious page.",
        f"{apart.shape[1] - len(allowed):,}",
    )
    if not len(allowed):
        raise InputError(
            f"All {apart.shape[1]:,} source pages translate or repeat one of the {len(chosen):,} suspicious pages. "
            "Give more pages, or lower --suspicious."
        )
    for role, wanted, found in ("suspicious", suspicious, chosen), ("source", sources, allowed):
        if wanted and wanted > len(found):
            logger.warning("Only %s of the %s %s pages asked for can be used.", f"{len(found):,}", f"{wanted:,}", role)
    return random.permutation(chosen), random.permutation(allowed)[:sources]


def usable_pairs(sides: list[SplitTexts], taken: list[Ints], scores: Floats) -> Flags:
    """The pairs that are long enough, are in no page (`taken`), and repeat no sentence of a better pair."""
    short = np.minimum(*(word_counts(side.corpus) for side in sides)) < LEAST_WORDS
    in_pages, repeated = np.zeros((2, len(scores)), np.bool_)
    for side in sides:
        owners = side.sentences.owners()
        counted = side.telling | (np.diff(side.sentences.bounds) == 1)[owners]
        owners, prints = owners[counted], side.prints[counted]
        in_pages[owners[np.isin(prints, np.concatenate(taken))]] = True
        order = np.lexsort((owners, -scores[owners], prints))
        owners, prints = owners[order], prints[order]
        repeated[owners[1:][(prints[1:] == prints[:-1]) & (owners[1:] != owners[:-1])]] = True
    logger.info(
        "Of %s sentence pairs, %s have under %d words, %s already stand in a page and %s repeat another.",
        f"{len(scores):,}",
        f"{np.count_nonzero(short):,}",
        LEAST_WORDS,
        f"{np.count_nonzero(in_pages & ~short):,}",
        f"{np.count_nonzero(repeated & ~in_pages & ~short):,}",
    )
    return ~(short | in_pages | repeated)


def _commonest_forms(corpus: Corpus) -> dict[str, str]:
    return {stem(corpus.words[at]): corpus.words[at] for at in np.argsort(corpus.word_counts, kind="stable").tolist()}


def _marked(cells: ArrayLike, shape: tuple[int, int]) -> csr_array:
    rows, columns = np.array(cells, np.int64).reshape(-1, 2).T
    return csr_array((np.ones(len(rows), np.bool_), (rows, columns)), shape)


def _key(name: object) -> str:
    return str(name).replace("_", " ").strip().casefold()


def _numbers_by_name(pages: Corpus) -> dict[str, int]:
    """An id comes before a title or an address that is spelled the same."""
    columns = pages.field("title"), pages.field("url"), pages.ids
    return {_key(name): at for column in columns for at, name in enumerate(column) if name is not None}


def _targets(pages: Corpus, language: str) -> list[tuple[int, str]]:
    fields = (enumerate(pages.field(name)) for name in ("counterpart", "langlinks"))
    return [(page, _key(name)) for field in fields for page, value in field for name in links_in(value, language)]
