import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from crosspair.encoder import Encoder
from crosspair.errors import InputError
from crosspair.formats import embedding_cache
from crosspair.formats.embedding_cache import EmbeddingCache
from crosspair.formats.models import model_folder
from crosspair.resources import Resources
from crosspair.text.corpus import Corpus

TEXTS = ["The cat sleeps.", "Le chat dort.", "", "Taxes rose again last year. " * 40, "The cat sleeps."]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSPAIR_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def library():
    return pytest.importorskip("sentence_transformers")


@pytest.fixture(scope="module")
def minilm(model):
    return str(model_folder(model, "modules.json"))


def tiny_model(folder, kind, pooling):
    """A model with random weights and a dense last layer, laid out as the hub's models are."""
    import torch
    import transformers
    from safetensors.torch import save_file
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    pieces = ["[UNK]", "[PAD]", "[CLS]", "The", "cat", "chat", "rose", "."]
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A", special_tokens=[("[CLS]", 2)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.AutoConfig.for_model(kind, vocab_size=8, pad_token_id=1, initializer_range=0.3, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    modules = [("", "Transformer"), ("pool", "Pooling"), ("dense", "Dense")]
    modes = {f"pooling_mode_{mode}": mode == pooling for mode in ("cls_token", "mean_tokens", "max_tokens")}
    settings = {
        "modules.json": [{"name": n, "path": path, "type": f"sentence_transformers.models.{n}"} for path, n in modules],
        "sentence_bert_config.json": {"max_seq_length": 32},
        "pool/config.json": {"word_embedding_dimension": 16, **modes},
        "dense/config.json": {
            "in_features": 16,
            "out_features": 8,
            "activation_function": "torch.nn.modules.activation.Tanh",
        },
    }
    for name, content in settings.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    save_file(
        {"linear.weight": torch.randn(8, 16) / 4, "linear.bias": torch.randn(8) / 4}, folder / "dense/model.safetensors"
    )
    return str(folder)


@pytest.mark.parametrize(
    ("kind", "pooling", "direct"),
    [("bert", "cls_token", True), ("xlm-roberta", "mean_tokens", True), ("bert", "max_tokens", False)],
)
def test_embeddings_match_sentence_transformers(kind, pooling, direct, library, tmp_path):
    folder = tiny_model(tmp_path / "model", kind, pooling)
    encoder = Encoder(folder)
    expected = library.SentenceTransformer(folder).encode(TEXTS, normalize_embeddings=True)
    assert encoder.embed(TEXTS) == pytest.approx(expected, abs=0.04)
    assert (type(encoder._runtime._model).__name__ == "Bert") == direct
    assert encoder.embed(["The cat rose"], max_tokens=3) == pytest.approx(encoder.embed(["The cat"]), abs=0.01)
    assert encoder.embed([]).shape == (0, 8)


def test_a_later_run_needs_no_model(minilm):
    first = Encoder(minilm).embed(TEXTS)
    assert first.dtype == np.float32
    assert first[0] @ first[1] > 0.8 > 0.3 > first[0] @ first[3]
    later = Encoder(minilm)
    assert (later.embed(TEXTS[::-1]) == first[::-1]).all()
    assert "_runtime" not in vars(later)


def test_an_encoder_brings_its_token_table(minilm):
    french, english = Corpus.from_texts(["guerre monde 1914"]), Corpus.from_texts(["world war table 1918"])
    rows = Resources(encoder=minilm).lexicon_for(french, english).to_frame().rows()
    assert [row[:2] for row in rows if row[2] > 0.3] == [("guerre", "war"), ("monde", "world")]


def test_a_damaged_model_is_a_clear_error(library, tmp_path):
    folder = tiny_model(tmp_path / "model", "bert", "cls_token")
    (tmp_path / "model" / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot load this model"):
        Encoder(folder).embed(["text"])


def test_the_cache_is_private_and_unreadable(cache):
    row = np.arange(64, dtype=np.float16)
    EmbeddingCache("model").put({"a private sentence": row}, "")
    (stored,) = cache.rglob("*.sqlite")
    assert b"private" not in stored.read_bytes()
    assert row.tobytes()[:16] not in stored.read_bytes()
    assert stored.stat().st_mode & 0o077 == stored.parent.stat().st_mode & 0o077 == 0
    assert (EmbeddingCache("model").get(["a private sentence"], "")["a private sentence"] == row).all()
    assert EmbeddingCache("model").get(["a private sentence"], "other setting") == {}


def test_runs_share_the_cache_and_the_oldest_rows_go(monkeypatch):
    texts = [str(number) for number in range(30)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda text: EmbeddingCache("model").put({text: np.full(4, int(text))}, ""), texts))
    assert [row[0] for row in EmbeddingCache("model").get(texts, "").values()] == list(range(30))
    monkeypatch.setattr(embedding_cache, "MAX_ROWS", 1)
    EmbeddingCache("model").put({"new": np.ones(4)}, "")
    assert list(EmbeddingCache("model").get([*texts, "new"], "")) == ["new"]


def test_without_a_cache_folder_rows_last_for_the_run(cache, caplog):
    cache.write_text("a file in the way")
    kept = EmbeddingCache("model")
    kept.put({"text": np.ones(4)}, "")
    assert list(kept.get(["text", "other"], "")) == ["text"]
    assert "CROSSPAIR_CACHE" in caplog.text
