"""A sentence-transformers model behind a cache."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np

from crosspair.arrays import Floats
from crosspair.errors import import_extra
from crosspair.formats.cache import fingerprint
from crosspair.formats.embedding_cache import EmbeddingCache
from crosspair.formats.models import model_folder, reading_model
from crosspair.workers import Workers, slices

if TYPE_CHECKING:
    from crosspair.encoder.runtime import Runtime

_SAVED_TOGETHER = 512  # an interrupted run loses no more than these
_CHARACTERS_PER_TOKEN = 24  # at most, so that the rest of a long text need not be tokenised
_MOST_TOKENS = 8192


class Encoder:
    """Any sentence-transformers model, by name or folder. Threads may share one."""

    def __init__(self, name: str, workers: Workers | None = None) -> None:
        if find_spec("sentence_transformers") is None:
            import_extra("sentence_transformers", "encoder")
        self.folder: Path = model_folder(name, "modules.json")
        self._workers = workers or Workers()
        self._lock = Lock()
        files = sorted(path for kind in ("*.json", "*.safetensors") for path in self.folder.rglob(kind))
        self._cache = EmbeddingCache(fingerprint(*files))

    def embed(self, texts: Sequence[str], max_tokens: int | None = None) -> Floats:
        """A unit-length row for each text. Texts are cut at `max_tokens`, or at the model's own limit."""
        cut = [text[: _CHARACTERS_PER_TOKEN * (max_tokens or _MOST_TOKENS)] for text in texts]
        distinct = list(dict.fromkeys(cut)) or [""]  # an empty result still needs its width
        setting = str(max_tokens)
        with self._lock:
            rows = self._cache.get(distinct, setting)
            missing = sorted((text for text in distinct if text not in rows), key=len, reverse=True)
            for part in slices(len(missing), _SAVED_TOGETHER) if missing else ():
                self._workers.report("Embedding", part.start, len(missing))
                # Rounded as the cache holds them, so that a later run gives the same result.
                made = self._runtime.embed(missing[part], max_tokens).astype(np.float16)
                rows.update(new := dict(zip(missing[part], made, strict=True)))
                self._cache.put(new, setting)
                self._workers.report("Embedding", part.stop, len(missing))
        matrix = np.array([rows[text] for text in cut or distinct], np.float32)[: len(cut)]
        return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)

    @cached_property
    def _runtime(self) -> "Runtime":
        import_extra("torch", "encoder")
        from crosspair.encoder.runtime import Runtime

        with reading_model(self.folder):
            return Runtime(self.folder, self._workers.threads)
