"""What a user adds to the evidence in the text itself: dictionaries, bitexts, word vectors and a sentence encoder."""

import os
import secrets
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from crosspair.errors import InputError
from crosspair.formats.cache import fingerprint
from crosspair.formats.files import checked_encoding, open_bytes
from crosspair.formats.models import model_folder
from crosspair.inputs import DataFrame
from crosspair.lexicon.lexicon import Lexicon
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

if TYPE_CHECKING:
    from crosspair.encoder import Encoder
    from crosspair.lexicon.vectors import WordVectors

Name = str | os.PathLike[str]
Lexicons = Name | Lexicon | Sequence[Name | Lexicon]
"""A lexicon, the path of a dictionary or bitext, or a list of those."""


class Resources:
    """Checks paths and fetches models at once, and reads each of them once, when it is first needed.

    `vectors` is the encoder's token table unless other vectors are given.
    """

    def __init__(
        self,
        lexicon: Lexicons | None = None,
        vectors: Name | None = None,
        encoder: Name | None = None,
        *,
        encoding: str | None = None,
        workers: Workers | None = None,
    ) -> None:
        self._encoding = checked_encoding(encoding)
        self._workers = workers or Workers()
        self._given = [_checked(item) for item in listed(lexicon)]
        self._read: dict[object, list[tuple[str, Lexicon]]] = {}
        tables = [] if vectors is None else [Path(vectors) if Path(vectors).is_file() else model_folder(str(vectors))]
        self.encoder: Encoder | None = None
        if encoder is not None:
            from crosspair import encoder as encoders

            self.encoder = encoders.Encoder(str(encoder), self._workers)
            tables.append(self.encoder.folder)
        self._tables = [_word_vectors(path, encoding) for path in dict.fromkeys(tables)]
        self.vectors: WordVectors | None = self._tables[0] if self._tables else None

    @property
    def files(self) -> list[Path]:
        """The dictionaries and bitexts that were given by name."""
        return [item for item in self._given if isinstance(item, Path)]

    def fingerprint(self) -> list[object]:
        """Changes when any of the resources does, and on every run if one comes from a pipe."""
        places = [*self.files, *(table.path for table in self._tables)]
        files = [file for place in places for file in (sorted(place.rglob("*")) if place.is_dir() else [place])]
        held = (repr(item.to_frame().rows()).encode() for item in self._given if isinstance(item, Lexicon))
        return [
            fingerprint(*files) if all(map(Path.exists, files)) else secrets.token_hex(),
            self.encoder is not None,
            *map(zlib.crc32, held),
        ]

    def lexicon_for(self, source: Corpus, target: Corpus) -> Lexicon:
        """All the word evidence that applies to two corpora, from source to target, numbered as their vocabularies."""
        if not (self._given or self._tables) or not (source.words and target.words):
            return Lexicon.empty(source.words, target.words)
        from crosspair.lexicon.facing import fit_to_text
        from crosspair.lexicon.neighbours import lexicon_from_vectors

        fitted = [fit_to_text(lexicon, name, source, target) for name, lexicon in self._lexicons(source, target)]
        return Lexicon.merge([*fitted, *(lexicon_from_vectors(table, source, target) for table in self._tables)])

    def dictionary_for(self, source: Corpus, target: Corpus) -> Lexicon:
        """Only the dictionaries and bitexts, from source to target, with the entries that the corpora lack too."""
        from crosspair.lexicon.facing import facing

        return Lexicon.merge(
            [facing(lexicon, name, source, target) for name, lexicon in self._lexicons(source, target)]
        )

    def _lexicons(self, source: Corpus, target: Corpus) -> list[tuple[str, Lexicon]]:
        from crosspair.lexicon.dictionaries import read_lexicon

        # A termbase may hold many languages.
        languages = (source.language, target.language) if self.files else (None, None)
        if languages not in self._read:
            self._read[languages] = [
                (str(item), read_lexicon(item, self._encoding, self._workers, languages))
                if isinstance(item, Path)
                else ("The lexicon", item)
                for item in self._given
            ]
        return self._read[languages]


def listed(given: Lexicons | None) -> list[Name | Lexicon]:
    one = isinstance(given, str | os.PathLike | Lexicon | Mapping | DataFrame)
    items: list[Any] = [given] if one else list(cast(Any, given) or [])
    for item in items:
        if not isinstance(item, str | os.PathLike | Lexicon):
            kind = type(item).__name__
            raise InputError(f"A lexicon is a path or a Lexicon, not a {kind}. Make one from pairs with learn_lexicon.")
    return items


def _checked(item: Name | Lexicon) -> Path | Lexicon:
    if isinstance(item, Lexicon):
        return item
    with open_bytes(Path(item)):
        return Path(item)


def _word_vectors(path: Path, encoding: str | None) -> "WordVectors":
    from crosspair.lexicon.vectors import WordVectors

    return WordVectors(path, encoding)
