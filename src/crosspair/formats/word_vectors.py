"""Tables of vectors: word2vec and fastText files, models' token tables, and the compact copy of either."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Floats
from crosspair.errors import InputError
from crosspair.formats.cache import cache_folder, fingerprint
from crosspair.formats.files import open_text
from crosspair.formats.models import reading_model

logger = logging.getLogger(__name__)

CONTINUES = "##"
"""Marks a piece that stands inside a word."""

_COPIES = "vectors-1"  # the number is the version of the copies' format and of the way that they are made
_TABLE_NAMES = ("word_embeddings.weight", "embed_tokens.weight", "shared.weight", "embedding.weight", "embeddings")
_STORED_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "F64": "<f8", "I8": "i1"}


class VectorTable(NamedTuple):
    pieces: list[str]  # empty for a row that stands for no text
    rows: NDArray[Any]


def read_vectors(path: Path, encoding: str | None = None) -> VectorTable:
    """The token table of a model's folder, or the words of a word2vec or fastText text file."""
    if path.is_dir():
        with reading_model(path):
            return _token_table(path)
    if path.name.lower().removesuffix(".gz").endswith((".bin", ".ftz")):
        raise InputError(f"{path}: binary vectors cannot be read. Give their text form, usually a .vec file.")
    words, numbers = [], bytearray()
    for word, row in _text_entries(path, encoding):
        words.append(word)
        numbers += row.tobytes()
    if not words:
        raise InputError(f"{path}: holds no word vectors.")
    return VectorTable(words, np.frombuffer(numbers, np.float32).reshape(len(words), -1))


def cached_copy(path: Path, make: Callable[[], VectorTable]) -> VectorTable:
    """The table that `make` derives from `path`, memory-mapped from the cache after the first time."""
    origins = sorted([*path.rglob("*.safetensors"), *path.rglob("tokenizer.json")]) if path.is_dir() else [path]
    name = fingerprint(*origins)
    with suppress(OSError, ValueError, EOFError):  # an absent or damaged copy is made again
        return _load(cache_folder(_COPIES) / name)
    logger.info("Making a compact copy of the word vectors. Later runs skip this.")
    table = make()
    try:
        _save(table, cache_folder(_COPIES) / name)
    except OSError as error:
        logger.warning("Cannot keep the copy (%s). Set CROSSPAIR_CACHE to a folder that you can write.", error)
    return table


def _load(folder: Path) -> VectorTable:
    pieces = (folder / "pieces.txt").read_text("utf-8").split("\n")
    rows = np.load(folder / "rows.npy", mmap_mode="r")
    if len(pieces) != len(rows):
        raise ValueError("cut short")
    return VectorTable(pieces, rows)


def _save(table: VectorTable, folder: Path) -> None:
    with tempfile.TemporaryDirectory(dir=folder.parent) as staging:
        (Path(staging) / "pieces.txt").write_text("\n".join(table.pieces), "utf-8")
        np.save(Path(staging) / "rows.npy", table.rows)
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):  # another run got there first, with the same content
            Path(staging).rename(folder)


def _text_entries(path: Path, encoding: str | None) -> Iterator[tuple[str, Floats]]:
    width = 0
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            word, _, rest = line.strip(" \t\n").replace("\t", " ").partition(" ")
            cells = rest.split()
            # The line of counts recurs where the files of two languages have been joined.
            if not word or (len(cells) == 1 and word.isdigit() and cells[0].isdigit()):
                continue
            width = width or len(cells)
            try:
                row = np.array(cells, np.float32)
            except ValueError:
                row = np.empty(0, np.float32)
            if len(row) != width or width < 2 or not np.isfinite(row).all():
                raise InputError(f"{path}:{number}: expected a word and {max(width, 2)} numbers, as in word2vec text.")
            yield word, row


def _token_table(folder: Path) -> VectorTable:
    from tokenizers import Tokenizer

    found = next(chain(folder.glob("tokenizer.json"), folder.glob("*/tokenizer.json")), None)
    if found is None:
        raise InputError(f"{folder}: this model has no tokenizer.json, so its token table cannot be read.")
    tokenizer = Tokenizer.from_file(str(found))
    rows = _largest_table(found.parent)[: tokenizer.get_vocab_size()]
    # Decoding a piece after another shows its text, and whether it opens a word, for every kind of tokenizer.
    anchor = tokenizer.encode("a", add_special_tokens=False).ids[-1]
    lead = len(tokenizer.decode([anchor]))
    decoded = (text[lead:] for text in tokenizer.decode_batch([[anchor, piece] for piece in range(len(rows))]))
    clean = tokenizer.normalizer.normalize_str if tokenizer.normalizer else str
    # BERT sets Han characters apart, so their rows for the inside of a word were never trained.
    return VectorTable(
        [
            text[1:] if text[:1] == " " else CONTINUES + text if text and " " not in clean(text) else ""
            for text in decoded
        ],
        rows,
    )


def _largest_table(folder: Path) -> NDArray[Any]:
    """Mapped by hand, because the safetensors package copies tensors, and has no bfloat16 without PyTorch."""
    import orjson

    tables = []
    for path in sorted(folder.glob("*.safetensors")):
        with path.open("rb") as stream:
            header = orjson.loads(stream.read(int.from_bytes(stream.read(8), "little")))
            start = stream.tell()
        for name, tensor in header.items():
            if name.endswith(_TABLE_NAMES):
                offset = start + tensor["data_offsets"][0]
                tables.append(np.memmap(path, _STORED_TYPES[tensor["dtype"]], "r", offset, tuple(tensor["shape"])))
    if not tables:
        raise InputError(f"{folder}: this model's weights hold no token table.")
    table = max(tables, key=len)
    return (table.astype(np.uint32) << 16).view(np.float32) if table.dtype == np.uint16 else table
