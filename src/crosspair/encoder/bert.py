"""BERT and XLM-RoBERTa sentence encoders, run straight from their weights.

This covers the usual multilingual models. It spares the seconds that sentence-transformers takes to import, and reads
only the rows of the token table that a text uses.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

from crosspair.formats.models import read_settings

_BATCH_TOKENS = 2048
_MODULES = [
    ["Transformer", "Pooling", *["Dense"] * dense, *["Normalize"] * unit] for dense in (0, 1) for unit in (0, 1)
]
_POOLING = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean"}
_TOKEN_TABLE = "embeddings.word_embeddings.weight"


class Bert:
    @staticmethod
    def load(folder: Path, device: str, dtype: Any) -> "Bert | None":
        """None for a model with any part or setting that this class does not implement."""
        modules, config = read_settings(folder / "modules.json"), read_settings(folder / "config.json")
        if [module["type"].rpartition(".")[2] for module in modules] not in _MODULES or modules[0]["path"]:
            return None
        pooling = read_settings(folder / modules[1]["path"] / "config.json")
        modes = [_POOLING.get(name, on) for name, on in pooling.items() if name.startswith("pooling_mode") and on]
        dense = next((folder / module["path"] for module in modules if module["type"].endswith("Dense")), None)
        settings = read_settings(folder / "sentence_bert_config.json")
        covered = (
            config.get("model_type") in {"bert", "xlm-roberta"}
            and config.get("hidden_act") == "gelu"
            and config.get("position_embedding_type", "absolute") == "absolute"
            and modes in (["cls"], ["mean"])
            and (not dense or read_settings(dense / "config.json").get("activation_function", "").endswith("Tanh"))
            and "max_seq_length" in settings
            and not settings.get("do_lower_case")
            and not read_settings(folder / "config_sentence_transformers.json").get("default_prompt_name")
            and all(path.exists() for path in (folder / "model.safetensors", folder / "tokenizer.json"))
        )
        if not covered or _TOKEN_TABLE not in (weights := load_file(folder / "model.safetensors")):
            return None
        if dense:
            weights |= load_file(dense / "model.safetensors")
        moved = {name: weight if name == _TOKEN_TABLE else weight.to(device, dtype) for name, weight in weights.items()}
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return Bert(moved, config, tokenizer, settings["max_seq_length"], first_token=modes == ["cls"])

    def __init__(
        self, weights: dict[str, Any], config: dict[str, Any], tokenizer: Tokenizer, limit: int, first_token: bool
    ) -> None:
        self._weights = weights
        self._config = config
        self._tokenizer = tokenizer
        self._limit = limit
        self._first_token = first_token
        tokenizer.no_padding()

    def embed(self, texts: Sequence[str], max_tokens: int | None) -> Any:
        self._tokenizer.enable_truncation(max(3, min(max_tokens or self._limit, self._limit)))
        clean = [text.strip().encode("utf-8", "replace").decode() for text in texts]
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(clean)]
        order = sorted(range(len(tokens)), key=lambda at: -len(tokens[at]))
        rows = torch.cat([self._forward(batch) for batch in _batches([tokens[at] for at in order])])
        return rows[torch.tensor(order).argsort()]

    def _forward(self, batch: list[list[int]]) -> Any:
        width = len(batch[0])
        positions = self._weights["embeddings.position_embeddings.weight"]
        first = self._config["pad_token_id"] + 1 if self._config["model_type"] == "xlm-roberta" else 0
        ids = torch.tensor([tokens + [0] * (width - len(tokens)) for tokens in batch])
        present = (torch.arange(width) < torch.tensor(list(map(len, batch)))[:, None]).to(positions.device)
        states = self._weights[_TOKEN_TABLE][ids].to(positions) + positions[first : first + width]
        states = self._norm(states + self._weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        layers = self._config["num_hidden_layers"]
        for layer in range(layers):
            wanted = states[:, :1] if self._first_token and layer == layers - 1 else states
            states = self._layer(f"encoder.layer.{layer}", wanted, states, present)
        if self._first_token:
            pooled = states[:, 0]
        else:
            pooled = ((states.float() * present[..., None]).sum(1) / present.sum(1, keepdim=True)).to(states)
        return self._linear(pooled, "linear").tanh() if "linear.weight" in self._weights else pooled

    def _layer(self, name: str, wanted: Any, states: Any, present: Any) -> Any:
        query, key, value = (
            self._linear(given, f"{name}.attention.self.{role}")
            .unflatten(-1, (self._config["num_attention_heads"], -1))
            .transpose(1, 2)
            for role, given in (("query", wanted), ("key", states), ("value", states))
        )
        attended = functional.scaled_dot_product_attention(query, key, value, present[:, None, None])
        mixed = self._linear(attended.transpose(1, 2).flatten(2), f"{name}.attention.output.dense").add_(wanted)
        mixed = self._norm(mixed, f"{name}.attention.output")
        inner = functional.gelu(self._linear(mixed, f"{name}.intermediate.dense"))
        return self._norm(self._linear(inner, f"{name}.output.dense").add_(mixed), f"{name}.output")

    def _linear(self, states: Any, name: str) -> Any:
        return functional.linear(states, self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias"))

    def _norm(self, states: Any, name: str) -> Any:
        scale, shift = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(states, scale.shape, scale, shift, self._config["layer_norm_eps"])


def _batches(tokens: list[list[int]]) -> Iterator[list[list[int]]]:
    """Texts come longest first. A batch ends when it is full, or would be a fifth padding."""
    start = 0
    for at, row in enumerate(tokens):
        width = len(tokens[start])
        if at > start and ((at + 1 - start) * width > _BATCH_TOKENS or len(row) < 0.8 * width):
            yield tokens[start:at]
            start = at
    yield tokens[start:]
