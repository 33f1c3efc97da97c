import os
import subprocess
import sys

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from crosspair.errors import InputError
from crosspair.lexicon import nearest, vectors
from crosspair.lexicon.vectors import unit_rows
from crosspair.resources import Resources
from crosspair.text.corpus import Corpus

WORD2VEC = "2 3\nChat 1 0 0\nchien 0 1 0 \n3 3\ncat 0.9 0.1 0\ndog 0.1 0.9 0\ntree 0 0 1\n"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSPAIR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def words(tmp_path):
    (tmp_path / "words.vec").write_text(WORD2VEC)
    return tmp_path / "words.vec"


def random_rows(count, width, seed):
    return unit_rows(np.random.default_rng(seed).normal(size=(count, width)).astype(np.float32))


@pytest.mark.parametrize("shape", [(0, 4), (4, 0), (1, 1), (2, 30), (300, 200)])
def test_nearest_matches_numpy(shape):
    sources, targets = random_rows(shape[0], 16, 0), random_rows(shape[1], 16, 1)
    cosines = sources @ targets.T
    for found, matrix in zip(nearest.nearest_both_ways(sources, targets, 3), (cosines, cosines.T), strict=True):
        best = -np.sort(-matrix)[:, :3]
        assert found.cosines[:, : best.shape[1]] == pytest.approx(best, abs=2e-3)
        assert (found.numbers[:, best.shape[1] :] == -1).all()
    rows, columns = np.indices(shape).reshape(2, -1)
    assert nearest.pair_cosines(sources, targets, rows, columns) == pytest.approx(cosines.ravel(), abs=2e-3)


def test_the_search_by_cells_finds_close_pairs(monkeypatch):
    monkeypatch.setattr(nearest, "EXACT_PAIRS", 0)
    sources = random_rows(6000, 64, 0)
    forward, _ = nearest.nearest_both_ways(sources, unit_rows(sources + random_rows(6000, 64, 1)), 3)
    assert (forward.numbers[:, 0] == np.arange(6000)).mean() > 0.95
    assert (forward.numbers[:, 0] != forward.numbers[:, 1]).all()


def test_a_word2vec_file_gives_word_pairs(words):
    resources = Resources(vectors=words)
    assert resources.vectors.embed(["CHAT", "chats", ""]).tolist() == [[1, 0, 0], [0, 0, 0], [0, 0, 0]]
    found = resources.lexicon_for(Corpus.from_texts(["chien et chat"]), Corpus.from_texts(["tree cat dog"]))
    assert [row[:2] for row in found.to_frame().rows()] == [("chat", "cat"), ("chien", "dog")]
    assert len(resources.lexicon_for(Corpus.from_texts(["rien"]), Corpus.from_texts(["cat"]))) == 0


def test_the_copy_serves_until_the_file_changes_or_it_is_damaged(words, cache, monkeypatch):
    def cat():
        return Resources(vectors=words).vectors.embed(["cat"])[0]

    first = cat()
    next(cache.rglob("rows.npy")).write_bytes(b"damaged")
    assert (cat() == first).all()
    with monkeypatch.context() as patch:
        patch.delattr(vectors, "read_vectors")
        assert (cat() == first).all()
    words.write_text("cat 0 0 1\n")
    assert cat().tolist() == [0, 0, 1]


def test_an_unusable_cache_does_not_stop_a_run(words, cache):
    cache.write_text("a file in the way")
    assert Resources(vectors=words).vectors.embed(["tree"]).tolist() == [[0, 0, 1]]


def test_a_bad_line_is_named(words):
    words.write_text("cat 1 0 0\ndog 1 0\n")
    with pytest.raises(InputError, match=":2: expected a word and 3 numbers"):
        Resources(vectors=words).vectors.embed(["cat"])


def test_a_token_table_spells_words_in_any_case(tmp_path):
    pieces = ["[UNK]", "a", "Haus", "##tür", "中", "国"]
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    save_file({"embeddings.word_embeddings.weight": np.eye(6, dtype=np.float32)}, tmp_path / "model.safetensors")
    rows = Resources(vectors=tmp_path).vectors.embed(["haus", "haustür", "tür", "中国"])
    assert [np.flatnonzero(row).tolist() for row in rows] == [[2], [2, 3], [], [4, 5]]


def test_a_model_that_cannot_be_fetched_is_a_clear_error(tmp_path):
    code = "from crosspair.resources import Resources; Resources(vectors='owner/model')"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=offline, capture_output=True, text=True, check=False)
    assert "InputError: Cannot fetch the model owner/model" in done.stderr.splitlines()[-1]
