"""A lexicon from bitext of any size: text is tokenised once, block by block, and each round reads the blocks back."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any

import numpy as np

from crosspair.arrays import Ints, Ragged, bounds_of
from crosspair.cluster import open_workers
from crosspair.errors import InputError
from crosspair.formats.bitext import Pair, group_bitexts, pairs_in_rows, read_bitext
from crosspair.formats.output import check_writable
from crosspair.formats.pharaoh import write_links
from crosspair.formats.spool import Spool
from crosspair.inputs import DataFrame, frame_rows
from crosspair.lexicon.lexicon import Lexicon, distinct_pairs
from crosspair.lexicon.word_alignment import Block, WordAligner
from crosspair.text.characters import code_points
from crosspair.text.corpus import BLOCK_CHARACTERS
from crosspair.text.tokenise import Tokens, number_words, tokenise
from crosspair.workers import Progress, Workers, in_batches

logger = logging.getLogger(__name__)

Bitext = str | os.PathLike[str] | DataFrame | Iterable[Sequence[str | None]]
"""A file, a data frame, or pairs of texts. Two neighbouring files of plain lines are one line-aligned bitext."""

Languages = tuple[str | None, str | None]
Vocabularies = tuple[dict[str, int], dict[str, int]]
Sides = list[tuple[Tokens, Ints]]  # each side's tokens, with their positions where links are wanted

_SPACES = [ord(character) for character in map(chr, range(0x3001)) if character.isspace()]


def learn_lexicon(
    *bitexts: Bitext,
    src_lang: str | None = None,
    tgt_lang: str | None = None,
    links: str | os.PathLike[str] | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Lexicon:
    """Learn word translation probabilities, in both directions, from texts that translate each other.

    The languages choose among those of a TMX file or a table's header. `links` names a file for each pair's word
    links in Pharaoh format, whose positions count words between spaces.
    """
    if not bitexts:
        raise InputError("Give at least one bitext.")
    links_path = None if links is None else Path(links)
    check_writable(links_path, [Path(given) for given in bitexts if isinstance(given, str | os.PathLike)])
    named = list(open_bitexts(bitexts, encoding, (src_lang, tgt_lang)))
    with open_workers(threads, progress, scheduler) as workers:
        return learn_from_pairs(named, workers, links_path)


def learn_from_pairs(
    bitexts: Iterable[tuple[str, Iterable[Pair]]], workers: Workers, links: Path | None = None
) -> Lexicon:
    """Learn one lexicon from streams of pairs, each with its name for messages."""
    vocabularies: Vocabularies = {}, {}
    with closing(Spool()) as spool:
        for name, pairs in bitexts:
            blocks = workers.spread(partial(_tokenised, with_positions=bool(links)), _batches(pairs), "Reading bitext")
            _add(name, blocks, vocabularies, spool)
        aligner = WordAligner(lambda: map(_block, spool), (list(vocabularies[0]), list(vocabularies[1])), workers)
        lexicon = aligner.lexicon()
        if not len(lexicon):
            raise InputError("No word pair stands out in this bitext. Give more text, cut into sentences.")
        if links:
            write_links(links, workers.spread(lambda arrays: _links(aligner, arrays), spool, "Linking words"))
    return lexicon


def open_bitexts(
    bitexts: Sequence[Any], encoding: str | None, languages: Languages
) -> Iterator[tuple[str, Iterable[Pair]]]:
    for is_file, run in groupby(enumerate(bitexts, 1), lambda item: isinstance(item[1], str | os.PathLike)):
        if not is_file:
            yield from ((f"Bitext {number}", _in_memory(given, f"Bitext {number}", languages)) for number, given in run)
            continue
        for files in group_bitexts([Path(given) for _, given in run], encoding):
            name = " and ".join(map(str, files)) if isinstance(files, tuple) else str(files)
            yield name, read_bitext(files, encoding, *languages)


def _in_memory(bitext: Any, name: str, languages: Languages) -> Iterator[Pair]:
    if isinstance(bitext, DataFrame):
        rows = chain([bitext.columns], (row.values() for row in frame_rows(bitext)))
        cells = (["" if cell is None else str(cell) for cell in row] for row in rows)
        yield from islice(pairs_in_rows(enumerate(cells, 1), name, languages, headed=True), 1, None)
        return
    for number, pair in enumerate(bitext.items() if isinstance(bitext, Mapping) else bitext):
        match pair:
            case [str() | None as source, str() | None as target]:
                yield source or "", target or ""
            case _:
                raise InputError(
                    f"{name}: item {number} is not a pair of texts. For two lists, pass zip(sources, targets)."
                )


def _batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    return in_batches(pairs, lambda pair: len(pair[0]) + len(pair[1]) + 1, BLOCK_CHARACTERS)


def _tokenised(batch: list[Pair], with_positions: bool) -> Sides:
    sides = []
    for texts in zip(*batch, strict=True):
        tokens = tokenise(texts)
        sides.append((tokens, _positions(texts, tokens) if with_positions else np.empty(0, np.int32)))
    return sides


def _positions(texts: Sequence[str], tokens: Tokens) -> Ints:
    """The place of each token in its text's `split()`, which is how other tools read links."""
    spaces = np.isin(code_points(" " + " ".join(texts)), _SPACES)
    opened = bounds_of(spaces[:-1] & ~spaces[1:])
    firsts = bounds_of([len(text) + 1 for text in texts])[tokens.numbers.owners()]
    return (opened[firsts + tokens.starts + 1] - opened[firsts] - 1).astype(np.int32)


def _add(name: str, blocks: Iterable[Sides], vocabularies: Vocabularies, spool: Spool) -> None:
    usable = one_sided = step = 0
    for sides in blocks:
        if not step:
            step = -1 if _runs_backward(sides, vocabularies) else 1
        filled = [tokens.numbers.lengths > 0 for tokens, _ in sides]
        usable += int(np.count_nonzero(filled[0] & filled[1]))
        one_sided += int(np.count_nonzero(filled[0] ^ filled[1]))
        arrays: list[Ints] = []
        for (tokens, positions), vocabulary in zip(sides[::step], vocabularies, strict=True):
            arrays += *tokens.numbers.renumber(number_words(tokens.words, vocabulary)), positions
        spool.append(arrays)
    _report(f"{name}, turned round" if step < 0 else name, usable, one_sided)


def _runs_backward(sides: Sides, vocabularies: Vocabularies) -> bool:
    """Whether a later bitext has the languages in the other order. Words that both sides use say nothing."""
    first, second = (set(tokens.words) for tokens, _ in sides)
    sources, targets = vocabularies
    lean = [sum((word in sources) - (word in targets) for word in words) for words in (first - second, second - first)]
    return lean[0] < 0 < lean[1]


def _report(name: str, usable: int, one_sided: int) -> None:
    if not usable:
        cause = f"one side is empty in all {one_sided:,} pairs with text" if one_sided else "it has no words"
        raise InputError(f"{name}: nothing to learn from, as {cause}.")
    logger.info("%s: read %s.", name, _pairs(usable))
    if one_sided:
        logger.warning("%s: left out %s with words on one side only.", name, _pairs(one_sided))


def _pairs(count: int) -> str:
    return "1 pair" if count == 1 else f"{count:,} pairs"


def _block(arrays: list[Ints]) -> Block:
    return Ragged(*arrays[0:2]), Ragged(*arrays[3:5])


def _links(aligner: WordAligner, arrays: list[Ints]) -> tuple[Ragged, Ragged]:
    block = _block(arrays)
    source_tokens, target_tokens = aligner.links(block)
    pairs, sources, targets = block[0].owners()[source_tokens], arrays[2][source_tokens], arrays[5][target_tokens]
    kept, _ = distinct_pairs(distinct_pairs(pairs, sources)[1], targets)
    bounds = bounds_of(np.bincount(pairs[kept], minlength=block[0].rows))
    return Ragged(bounds, sources[kept]), Ragged(bounds, targets[kept])
