"""Search by translated words: the methods `auto` and `lm`, and the word evidence that an index keeps for them."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from crosspair.arrays import Arrays
from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.resources import Lexicons, Name, Resources, listed
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.search import reranking
from crosspair.search.by_lexicon import lexicon_arrays
from crosspair.search.by_spelling import spelling_arrays
from crosspair.search.by_vectors import Neighbours, vector_arrays
from crosspair.search.language_model import rank_by_likelihood
from crosspair.search.ranking import Ranker, ranking_arrays, term_weights
from crosspair.search.result import Found
from crosspair.search.translation import Translator
from crosspair.text.tokenise import Tokens
from crosspair.workers import Workers

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evidence:
    """Resources as a caller named them. Each replaces the one of its kind that an index remembers."""

    lexicon: Lexicons | None = None
    vectors: Name | None = None
    encoder: Name | None = None
    encoding: str | None = None

    def __bool__(self) -> bool:
        return bool(self.listed()) or self.vectors is not None or self.encoder is not None

    def listed(self) -> list[Name | Lexicon]:
        return listed(self.lexicon)

    def check(self) -> None:
        Resources(self.lexicon, self.vectors, self.encoder, encoding=self.encoding)

    def lexicon_part(self, index: SavedIndex, workers: Workers) -> Arrays | None:
        if not self.listed():
            return None
        from crosspair.lexicon.dictionaries import read_lexicon

        named = [
            ("The lexicon", one)
            if isinstance(one, Lexicon)
            else (str(one), read_lexicon(Path(one), self.encoding, workers))
            for one in self.listed()
        ]
        return lexicon_arrays(index, named)

    def models(self, remembered: dict[str, Any]) -> dict[str, str | None]:
        """The names of the vectors and the encoder, in a form that holds in any working folder."""
        given = {"vectors": self.vectors, "encoder": self.encoder}
        return {
            kind: remembered.get(kind) if name is None else os.path.abspath(name) if os.path.exists(name) else str(name)  # noqa: PTH100, PTH110
            for kind, name in given.items()
        }


def save_word_search(index: SavedIndex, evidence: Evidence, earlier: SavedIndex | None, workers: Workers) -> None:
    """Work out now all that does not depend on the query."""
    folder = index.folder
    for shard, arrays in enumerate(workers.stream(lambda at: ranking_arrays(index, at), range(len(index.shards)))):
        folder.put(f"ranking {shard}", arrays)
    folder.put("spelling", spelling_arrays(index))
    if (lexicon := evidence.lexicon_part(index, workers)) is not None:
        folder.put("lexicon", lexicon)
    elif earlier is not None and "lexicon" in earlier.folder.parts:
        folder.parts["lexicon"] = earlier.folder.parts["lexicon"]
    models = evidence.models({} if earlier is None else earlier.folder.settings)
    folder.settings |= models
    if (name := models["vectors"] or models["encoder"]) is not None:
        vectors = Resources(vectors=name, encoding=evidence.encoding).vectors
        assert vectors is not None
        folder.put("vectors", vector_arrays(index, vectors))


class WordSearch:
    """Models are loaded when a query first needs them."""

    def __init__(self, index: SavedIndex, evidence: Evidence, workers: Workers) -> None:
        evidence.check()
        self._index, self._encoding = index, evidence.encoding
        self._models = evidence.models(index.folder.settings)
        self._ranker = Ranker(index)
        parts = index.folder.parts
        lexicon = evidence.lexicon_part(index, workers) or parts.get("lexicon")
        has_vectors = any(self._models.values())
        self.translator = Translator(
            index, parts["spelling"], lexicon, (lambda: self._neighbours) if has_vectors else None
        )
        self.has_resources = has_vectors or lexicon is not None

    def find(self, texts: Sequence[str], tokens: Tokens, language: str | None, top: int, workers: Workers) -> Found:
        index, encoder = self._index, self._models["encoder"]
        query = self.translator.translate(tokens, None if language is None else language != index.language)
        weights = term_weights(query, index)
        depth = top if encoder is None else max(top, reranking.DEPTH)
        if index.folder.settings["method"] == "lm":
            hits = rank_by_likelihood(query, index, depth, workers)
        else:
            hits = self._ranker.rank(query, weights, depth, workers)
        if not self.has_resources and query.foreign.mean() > 0.5 and len(hits.queries):
            logger.info(
                "The documents lack many of the words asked for, so those were matched by spelling. "
                "For another language, --lexicon or --vectors finds more."
            )
        found = Found(hits, lambda row: weights[[row]].toarray()[0], index.term_of_word)
        if encoder is None:
            return found
        model = self._resources("encoder", workers).encoder
        assert model is not None
        found = reranking.reranked(found, texts, index, model)
        return found._replace(hits=found.hits.take(found.hits.ranks() < top))

    @cached_property
    def _neighbours(self) -> Neighbours:
        vectors = self._resources("vectors").vectors
        assert vectors is not None
        saved = self._index.folder.parts.get("vectors")
        if saved is None or not np.array_equal(saved["probe"], Neighbours.probe(self._index, vectors)):
            logger.info(
                "The index was made without these word vectors. Give them to 'crosspair index' to start sooner."
            )
            return Neighbours(self._index, vector_arrays(self._index, vectors), vectors)
        return Neighbours(self._index, saved, vectors)

    def _resources(self, kind: str, workers: Workers | None = None) -> Resources:
        name: dict[str, Any] = {kind: self._models[kind] or self._models["encoder"]}
        try:
            return Resources(**name, encoding=self._encoding, workers=workers)
        except InputError as error:
            raise InputError(f"{error} The index was made with it; give its new place with --{kind}.") from error
