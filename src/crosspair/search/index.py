"""The library's face of `crosspair index` and `crosspair search`."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from crosspair.arrays import Flags
from crosspair.cluster import open_workers
from crosspair.errors import InputError, check_count, checked_choice
from crosspair.formats.index_folder import IndexFolder, open_index, writing_index
from crosspair.formats.output import check_outside
from crosspair.formats.records import ReadOptions
from crosspair.inputs import DataFrame, Documents, frame_rows, load_corpus
from crosspair.lexicon.stems import stem
from crosspair.resources import Lexicons, Name
from crosspair.retrieval.indexing import TITLE, save_corpus
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.retrieval.training import METHODS, LatentMethod, Training, read_training
from crosspair.search.latent_search import LatentSearch, save_latent_search, spaces_of
from crosspair.search.result import SearchResult
from crosspair.search.word_search import Evidence, WordSearch, save_word_search
from crosspair.text.corpus import Corpus
from crosspair.text.language import check_tag, primary_language
from crosspair.text.tokenise import tokenise
from crosspair.workers import Progress, Workers

logger = logging.getLogger(__name__)

WORD_METHODS = ("auto", "lm")

Queries = str | os.PathLike[str] | DataFrame | Mapping[str, str] | Iterable[str]
"""One query; a `Path` to a file of them; a data frame; a mapping of ids to queries; or a list, numbered from 1."""


class Index:
    """A saved collection to search. `Index(path)` opens one, and `Index.build` makes one. Threads may share it."""

    def __init__(self, path: Name) -> None:
        self.path = Path(path)
        self._open()

    @classmethod
    def build(
        cls,
        documents: Documents,
        path: Name,
        *,
        method: str = "auto",
        lexicon: Lexicons | None = None,
        vectors: Name | None = None,
        encoder: Name | None = None,
        dimensions: int | None = None,
        train: Training | None = None,
        weighting: str | None = None,
        joint: bool = False,
        lang: str | None = None,
        text_field: str = "text",
        id_field: str | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> "Index":
        """Write an index to the folder `path`, replacing any index that is there.

        `auto` and `lm` take a lexicon, vectors and an encoder, and remember them. `vsm`, `gvsm`, `lsi` and `ade` take
        training text and a weighting; the last two take dimensions.
        """
        evidence = Evidence(lexicon, vectors, encoder, encoding)
        method = checked_choice("--method", method, (*WORD_METHODS, *METHODS))
        latent = {"dimensions": dimensions, "train": train, "weighting": weighting, "joint": joint or None}
        settings = _checked_settings(method, latent)
        _check_evidence(method, evidence)
        options = _reading(text_field, id_field, encoding)
        _check_place(Path(path), documents)
        with open_workers(threads, progress, scheduler) as workers, writing_index(Path(path)) as folder:
            folder.settings |= settings
            training = None if train is None else read_training(train, options, workers)
            corpus = load_corpus(documents, "indexed", options, lang, workers)
            _fill(folder, corpus, evidence, training, None, workers)
        return cls(path)

    def add(
        self,
        documents: Documents,
        *,
        lexicon: Lexicons | None = None,
        vectors: Name | None = None,
        encoder: Name | None = None,
        lang: str | None = None,
        text_field: str = "text",
        id_field: str | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Take more documents, whose ids must be new. Searches then answer as if all had been indexed together."""
        evidence = Evidence(lexicon, vectors, encoder, encoding)
        _check_place(self.path, documents)
        with open_workers(threads, progress, scheduler) as workers, writing_index(self.path) as folder:
            earlier = SavedIndex(open_index(self.path))  # another run may have added to it since it was opened
            folder.settings |= earlier.folder.settings
            _check_evidence(folder.settings["method"], evidence)
            corpus = load_corpus(documents, "added", _reading(text_field, id_field, encoding), lang, workers)
            _fill(folder, corpus, evidence, None, earlier, workers)
        self._open()

    def search(
        self,
        queries: Queries,
        *,
        top: int = 10,
        query_lang: str | None = None,
        lexicon: Lexicons | None = None,
        vectors: Name | None = None,
        encoder: Name | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> SearchResult:
        """The `top` best documents for each query. A string is always a query, and a query always plain text."""
        check_count("--top", top)
        check_tag(query_lang)
        evidence, workers = Evidence(lexicon, vectors, encoder, encoding), Workers(threads, progress)
        _check_evidence(self.method, evidence)
        ids, texts = _named(queries, encoding)
        tokens = tokenise(texts)
        empty = tokens.numbers.lengths == 0
        if empty.all():
            subject = "The query is empty: it has" if len(ids) == 1 else "The queries are empty: they have"
            raise InputError(f"{subject} no words or numbers to search for.")
        saved, engine = self.saved, self._engine
        if evidence:
            engine = WordSearch(saved, evidence, workers)
        language = query_lang and primary_language(query_lang)
        found = engine.find(texts, tokens, language or None, min(top, len(saved)), workers)
        unanswered = np.bincount(found.hits.queries, minlength=len(ids)) == 0
        remedy = "--lexicon or --vectors" if self.method in WORD_METHODS else "an index made with --train"
        _warn(ids, empty, "no words or numbers to search for")
        _warn(ids, unanswered & ~empty, f"no word matches a document. Another language needs {remedy}")
        return SearchResult(saved, ids, found)

    def plot(self, path: Name, *, threads: int | None = None) -> None:
        """Draw the training text's singular values, and the weight that each method gives to them, as SVG."""
        from crosspair.search.plot import plot_spectrum

        if self.method in WORD_METHODS:
            raise InputError(f"--plot is for {', '.join(METHODS)}; this index's method is {self.method}.")
        plot_spectrum(spaces_of(self.saved)[0], Path(path), Workers(threads))

    @property
    def method(self) -> str:
        return self.saved.folder.settings["method"]

    @property
    def language(self) -> str:
        return self.saved.language

    def __len__(self) -> int:
        return len(self.saved)

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r}: {len(self):,} documents in {self.language}, method {self.method})"

    def _open(self) -> None:
        self.saved = SavedIndex(open_index(self.path))
        self._default_engine: WordSearch | LatentSearch | None = None

    @property
    def _engine(self) -> WordSearch | LatentSearch:
        if self._default_engine is None:
            by_words = self.method in WORD_METHODS
            self._default_engine = (
                WordSearch(self.saved, Evidence(), Workers()) if by_words else LatentSearch(self.saved)
            )
        return self._default_engine


def _check_place(path: Path, documents: Documents) -> None:
    if isinstance(documents, str | os.PathLike):
        check_outside(path, [Path(documents)])


def _checked_settings(method: str, latent: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in latent.items() if value is not None}
    if method in WORD_METHODS and given:
        hint = " Give it a bitext with --lexicon." if "train" in given else ""
        raise InputError(f"--{next(iter(given))} is for {', '.join(METHODS)}, not for --method {method}.{hint}")
    given.pop("train", None)
    if method in METHODS:
        LatentMethod(method, **given)
    return {"method": method, "latent": given}


def _reading(text_field: str, id_field: str | None, encoding: str | None) -> ReadOptions:
    return ReadOptions(text_field, id_field, encoding, () if text_field.casefold() == TITLE else (TITLE,))


def _check_evidence(method: str, evidence: Evidence) -> None:
    if evidence and method in METHODS:
        raise InputError(f"{method} uses no lexicon, vectors or encoder. Give it a bitext with --train when indexing.")
    if evidence:
        evidence.check()


def _fill(
    folder: IndexFolder,
    corpus: Corpus,
    evidence: Evidence,
    training: list[Corpus] | None,
    earlier: SavedIndex | None,
    workers: Workers,
) -> None:
    index = save_corpus(folder, corpus, stem, workers, earlier)
    if (method := folder.settings["method"]) in WORD_METHODS:
        save_word_search(index, evidence, earlier, workers)
    else:
        save_latent_search(index, LatentMethod(method, **folder.settings["latent"]), corpus, training, earlier, workers)


def _named(queries: Queries, encoding: str | None) -> tuple[list[str], list[str]]:
    from crosspair.formats.queries import queries_in_records, read_queries

    if isinstance(queries, os.PathLike):
        queries = read_queries(Path(queries), encoding)
    elif isinstance(queries, DataFrame):
        queries = queries_in_records((f"queries[{at}]", row) for at, row in enumerate(frame_rows(queries)))
    if isinstance(queries, Mapping):
        ids, texts = list(map(str, queries)), list(queries.values())
    else:
        texts = [queries] if isinstance(queries, str) else list(queries)
        ids = list(map(str, range(1, len(texts) + 1)))
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Each query must be a string.")
    return ids, texts


def _warn(ids: list[str], flagged: Flags, cause: str) -> None:
    if count := int(flagged.sum()):
        which = f" for query {ids[flagged.argmax()]}" + f" and {count - 1:,} more" * (count > 1)
        logger.warning("No hits%s: %s.", which * (len(ids) > 1), cause)
