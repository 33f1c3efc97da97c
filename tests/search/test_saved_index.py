import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from crosspair.errors import InputError, OutputError
from crosspair.formats.index_folder import MANIFEST, open_index, writing_index
from crosspair.inputs import load_corpus
from crosspair.lexicon.stems import stem
from crosspair.retrieval import indexing
from crosspair.retrieval.saved_index import SavedIndex
from crosspair.text.corpus import Corpus
from crosspair.text.split import split_sentences
from crosspair.text.strings import Strings, packed
from crosspair.workers import Workers

TEXTS = {
    "a": "Cats purr. The cat sleeps 😀 all day.\r\nIt is a cat.",
    "b": "",
    "c": "Dogs bark at the cats. 北京很大。",
    "d": "The bird sings.",
    "e": "A dog and a bird.",
}


def save(path, texts, add=False):
    with writing_index(path) as folder:
        earlier = SavedIndex(open_index(path)) if add else None
        indexing.save_corpus(folder, load_corpus(texts, "indexed", language="en"), stem, Workers(1), earlier)
    return SavedIndex(open_index(path))


@pytest.fixture
def sharded(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "SHARD_BYTES", 30)
    save(tmp_path / "sharded", {id_: TEXTS[id_] for id_ in "ab"})
    for id_ in "cde":
        index = save(tmp_path / "sharded", {id_: TEXTS[id_]}, add=True)
    assert len(index.shards) == 3
    return index


@pytest.mark.parametrize("chosen", [None, [4, 0, 1, 3, 2, 0], [1], []])
def test_saved_documents_equal_freshly_tokenised_ones(sharded, chosen):
    ids = list(TEXTS) if chosen is None else [list(TEXTS)[number] for number in chosen]
    texts = [TEXTS[id_] for id_ in ids]
    saved, fresh = sharded.corpus(chosen), Corpus.from_texts(texts)
    assert (saved.ids, list(saved.texts), saved.words) == (ids, texts, fresh.words)
    for name in ("starts", "ends", "opens_line"):
        assert getattr(saved, name).tolist() == getattr(fresh, name).tolist()
    for found, expected in (saved.tokens, fresh.tokens), (sharded.sentences(chosen), split_sentences(texts, "en")):
        assert [array.tolist() for array in found] == [array.tolist() for array in expected]


def test_candidates_do_not_depend_on_shards(sharded, tmp_path):
    whole = save(tmp_path / "whole", TEXTS)
    words = whole.words.find(["cat", "cats", "dog", "bird"])
    queries = csr_array(([1.0, 0.5, 1.0, 0.2], words, [0, 2, 2, 4]), (3, len(whole.words)))
    hits = whole.candidates(queries, 2, 1000)
    assert (hits.queries.tolist(), whole.ids.take(hits.documents)) == ([0, 0, 2, 2], ["a", "c", "e", "c"])
    for found, expected in zip(sharded.candidates(queries, 2, 1000), hits, strict=True):
        assert found.tolist() == expected.tolist()


@settings(max_examples=30)
@given(st.lists(st.text(max_size=3), unique=True), st.text(max_size=3))
def test_strings_are_found_with_and_without_a_dictionary(strings, wanted):
    for listed in strings, strings + [f"filler {number}" for number in range(50)]:
        table = Strings("words", packed("words", listed, searchable=True))
        assert table.find([wanted]).tolist() == [listed.index(wanted) if wanted in listed else -1]
        assert list(table) == table[:] == listed


def test_a_failed_write_changes_nothing(tmp_path):
    save(tmp_path / "old", TEXTS)
    before = {file.name: file.read_bytes() for file in (tmp_path / "old").iterdir()}
    for name in "old", "new":
        with pytest.raises(KeyboardInterrupt), writing_index(tmp_path / name) as folder:
            folder.put("half", {"numbers": np.arange(3)})
            raise KeyboardInterrupt
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
    assert {file.name: file.read_bytes() for file in (tmp_path / "old").iterdir() if file.name != ".lock"} == before


def test_an_open_index_outlives_its_replacement(tmp_path):
    old = save(tmp_path / "index", TEXTS)
    assert list(save(tmp_path / "index", {"z": "Other words."}).ids) == ["z"]
    assert list(old.texts) == list(TEXTS.values())
    assert len(list((tmp_path / "index").glob("*.arrays"))) == 3


def test_other_folders_and_second_writers_are_refused(tmp_path):
    save(tmp_path / "index", TEXTS)
    with pytest.raises(OutputError, match="exists and is not an index"):
        save(tmp_path, TEXTS)
    with pytest.raises(OutputError, match="another run is writing it"), writing_index(tmp_path / "index"):
        save(tmp_path / "index", TEXTS)
    with pytest.raises(InputError, match="already holds 1 of these ids, such as 'a'"):
        save(tmp_path / "index", {"a": "Again."}, add=True)


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("*.arrays", lambda content: None, "is missing"),
        ("*.arrays", lambda content: content[:-9], "wrong size"),
        ("*.arrays", lambda content: content[::-1], "has changed"),
        (MANIFEST, lambda content: content[:50], "cannot be read"),
        (MANIFEST, lambda content: b"[]", "cannot be read"),
        (MANIFEST, lambda content: content.replace(b'"<i4"', b'"<i8"'), "has changed"),
        (MANIFEST, lambda content: json.dumps({"version": 2}).encode(), "a newer crosspair"),
        (MANIFEST, lambda content: None, "not an index"),
    ],
)
def test_damage_is_named(tmp_path, pattern, damage, message):
    save(tmp_path / "index", TEXTS)
    for file in (tmp_path / "index").glob(pattern):
        content = damage(file.read_bytes())
        file.unlink()
        if content:
            file.write_bytes(content)
    with pytest.raises(InputError, match=message):
        SavedIndex(open_index(tmp_path / "index"))
