"""Writes what `SavedIndex` reads."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Arrays, Ints, Ragged, bounds_of
from crosspair.errors import InputError
from crosspair.formats.index_folder import IndexFolder, sparse_arrays
from crosspair.retrieval.saved_index import SavedIndex, searched_tokens
from crosspair.retrieval.terms import Stem, term_counts, terms_of
from crosspair.retrieval.top_k import InvertedIndex
from crosspair.retrieval.weighting import saturated
from crosspair.text.corpus import Corpus
from crosspair.text.split import split_sentences
from crosspair.text.strings import packed
from crosspair.text.tokenise import number_words, tokenise
from crosspair.workers import Workers

SHARD_BYTES = 64 << 20  # of text
TITLE = "title"  # a field whose words are searched with those of the text, where a corpus keeps it


def save_corpus(
    folder: IndexFolder, corpus: Corpus, stem: Stem, workers: Workers, earlier: SavedIndex | None = None
) -> SavedIndex:
    """Fill a folder with the documents of an earlier index, if any, and those of a corpus.

    Full shards of text are kept as they are. Postings are made anew, as their weights depend on the whole collection.
    """
    vocabulary: dict[str, int] = {}
    shards: list[Arrays] = []
    pending: list[Arrays] = []
    if earlier is not None:
        if repeated := set(corpus.ids).intersection(earlier.ids):
            raise InputError(
                f"{earlier.folder.path} already holds {len(repeated):,} of these ids, such as {min(repeated)!r}. "
                "Give the new documents ids of their own, or make the index again."
            )
        number_words(earlier.words, vocabulary)
        folder.parts |= {f"text {number}": shard for number, shard in enumerate(earlier.shards[:-1])}
        shards, pending = [*earlier.shards[:-1]], [earlier.shards[-1]]
    numbers = number_words(corpus.words, vocabulary)
    language = corpus.language
    blocks = [
        (rows, packed("ids", corpus.ids[rows]), _titles(corpus.fields[rows], vocabulary)) for rows in corpus.parts()
    ]
    fresh = workers.spread(
        lambda block: _block_arrays(corpus, *block, numbers, language), blocks, "Splitting sentences"
    )
    for arrays in _shards(pending, fresh):
        shards.append(folder.put(f"text {len(shards)}", arrays))
    folder.settings |= {"language": language if earlier is None else earlier.language, "shards": len(shards)}
    words = list(vocabulary)
    _save_postings(folder, shards, words, terms_of(words, folder.settings["language"], stem), workers)
    return SavedIndex(folder)


def _titles(records: Sequence[Mapping[str, object]], vocabulary: dict[str, int]) -> Ragged:
    tokens = tokenise([title if isinstance(title := fields.get(TITLE), str) else "" for fields in records])
    return tokens.numbers.renumber(number_words(tokens.words, vocabulary))


def _block_arrays(corpus: Corpus, rows: slice, ids: Arrays, titles: Ragged, numbers: Ints, language: str) -> Arrays:
    texts, tokens, own = corpus.texts[rows], corpus.tokens.part(rows), corpus.tokens_of(rows)
    sentences = split_sentences(texts, language, Workers(1))
    return {
        **ids,
        **packed("texts", texts),
        "tokens": tokens.renumber(numbers).values,
        "tokens_bounds": tokens.bounds,
        "titles": titles.values,
        "titles_bounds": titles.bounds,
        "starts": corpus.starts[own],
        "ends": corpus.ends[own],
        "opens_line": corpus.opens_line[own],
        "sentence_starts": sentences.starts.astype(np.int32),
        "sentence_ends": sentences.ends.astype(np.int32),
        "sentences_bounds": sentences.bounds,
    }


def _shards(pending: list[Arrays], blocks: Iterator[Arrays]) -> Iterator[Arrays]:
    for block in blocks:
        if sum(len(arrays["texts"]) for arrays in pending) >= SHARD_BYTES:
            yield _joined(pending)
            pending = []
        pending.append(block)
    yield _joined(pending)


def _joined(parts: Sequence[Arrays]) -> Arrays:
    def join(name: str) -> NDArray[Any]:
        if name.endswith("_bounds"):
            return bounds_of(np.concatenate([np.diff(part[name]) for part in parts]))
        return np.concatenate([part[name] for part in parts])

    return {name: join(name) for name in parts[0]}


def _save_postings(
    folder: IndexFolder, shards: list[Arrays], words: list[str], stems: list[str], workers: Workers
) -> None:
    terms: dict[str, int] = {}
    term_of_word = number_words(stems, terms)
    tokens = list(map(searched_tokens, shards))
    mean_length = sum(len(rows.values) for rows in tokens) / sum(rows.rows for rows in tokens)
    term_count = len(terms)

    def inverted(rows: Ragged) -> InvertedIndex:
        return InvertedIndex(saturated(term_counts(rows, term_of_word, term_count), rows.lengths, mean_length))

    frequencies = np.zeros(len(terms), np.int64)
    for number, index in enumerate(workers.spread(inverted, tokens, "Indexing")):
        frequencies += np.diff(index.postings.bounds)
        folder.put(f"postings {number}", sparse_arrays("rows", index.rows) | sparse_arrays("postings", index.postings))
    word_counts = np.sum([np.bincount(rows.values, minlength=len(words)) for rows in tokens], axis=0)
    counts = {"word_counts": word_counts, "term_of_word": term_of_word, "document_frequencies": frequencies}
    names = packed("words", words, searchable=True) | packed("terms", list(terms), searchable=True)
    folder.put("vocabulary", names | counts)
