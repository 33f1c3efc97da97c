"""Runs a model on the best device and number format at hand. Importing this imports PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from crosspair.arrays import Floats
from crosspair.encoder.bert import Bert
from crosspair.errors import import_extra


class Runtime:
    def __init__(self, folder: Path, threads: int) -> None:
        self._threads = threads
        device, dtype = _hardware()
        self._model = Bert.load(folder, device, dtype) or _AnyModel(folder, device, dtype)

    def embed(self, texts: Sequence[str], max_tokens: int | None) -> Floats:
        before = torch.get_num_threads()
        torch.set_num_threads(self._threads)
        try:
            with torch.inference_mode():
                return torch.nn.functional.normalize(self._model.embed(texts, max_tokens).float()).cpu().numpy()
        finally:
            torch.set_num_threads(before)


class _AnyModel:
    def __init__(self, folder: Path, device: str, dtype: Any) -> None:
        library = import_extra("sentence_transformers", "encoder")
        import_extra("transformers", "encoder").utils.logging.disable_progress_bar()
        self._model = library.SentenceTransformer(
            str(folder), device=device, local_files_only=True, model_kwargs={"use_safetensors": True}
        ).to(dtype)
        self._limit = self._model.max_seq_length

    def embed(self, texts: Sequence[str], max_tokens: int | None) -> Any:
        if self._limit < float("inf"):  # a static model has no limit to set
            self._model.max_seq_length = min(max_tokens or self._limit, self._limit)
        return self._model.encode(list(texts), convert_to_tensor=True, show_progress_bar=False)


def _hardware() -> tuple[str, Any]:
    """bfloat16 only where it is built in: emulated, it is slower than float32."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    return "cpu", torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
