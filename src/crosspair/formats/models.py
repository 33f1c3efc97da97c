"""Hugging Face models, by name or folder. A model that is on this machine causes no request."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from crosspair.errors import InputError

logger = logging.getLogger(__name__)

_MODEL_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_NEEDED_TYPES = {".json", ".safetensors", ".model", ".txt"}
_FILE_TYPES = {".vec", ".txt", ".gz", ".bin", ".emb", ".w2v", ".zip", ".tsv"}
_OTHER_RUNTIMES = {"onnx", "openvino"}


def model_folder(name: str, needed: str = "tokenizer.json") -> Path:
    """The folder of a model, which is downloaded unless its weights and the file `needed` are here already."""
    path = Path(name).expanduser()
    if path.is_dir():
        if not any(path.rglob("*.safetensors")):
            raise InputError(f"{name}: not a model's folder, as it has no .safetensors file.")
        return path
    # A mistyped path should not be sent to the hub as a name.
    if not _MODEL_NAME.fullmatch(name) or path.suffix.lower() in _FILE_TYPES:
        raise InputError(
            f"{name}: no such file or folder. A model's name has the form owner/model, "
            "such as sentence-transformers/LaBSE."
        )
    return _downloaded(name, needed) or _download(name)


@contextmanager
def reading_model(folder: Path) -> Iterator[None]:
    """Turns the failure of a model's loader into an `InputError`. The loaders have no common exception type."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{folder}: cannot load this model ({_first_line(error)}).") from error


def read_settings(path: Path) -> Any:
    """One of a model's JSON files, which is empty if absent."""
    return json.loads(path.read_bytes()) if path.exists() else {}


def _downloaded(name: str, needed: str) -> Path | None:
    from huggingface_hub import constants

    home = Path(constants.HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"
    if not (home / "refs" / "main").is_file():
        return None
    folder = home / "snapshots" / (home / "refs" / "main").read_text("ascii").strip()
    wanted = [needed, "*.safetensors"]
    with reading_model(folder):
        for module in read_settings(folder / "modules.json"):
            if module["type"].endswith(("Pooling", "Dense")):
                wanted.append(f"{module['path']}/{'*.safetensors' if module['type'].endswith('Dense') else '*.json'}")
    return folder if all(any(folder.glob(pattern)) for pattern in wanted) else None


def _download(name: str) -> Path:
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url, snapshot_download

    try:
        listed = HfApi().model_info(name, files_metadata=True, timeout=30).siblings or []
        sizes = {
            file.rfilename: file.size
            or get_hf_file_metadata(hf_hub_url(name, file.rfilename)).size
            or 0  # mirrors list none
            for file in listed
            if _is_needed(PurePosixPath(file.rfilename))
        }
        if not any(file.endswith(".safetensors") for file in sizes):
            raise ValueError("it has no .safetensors weights, and other kinds can run code when loaded")
        logger.warning("Downloading %s (%s MB). Later runs work offline.", name, f"{sum(sizes.values()) / 1e6:,.0f}")
        # The weights come last, so that an interrupted download never looks whole.
        snapshot_download(name, allow_patterns=[file for file in sizes if not file.endswith(".safetensors")])
        return Path(snapshot_download(name, allow_patterns=list(sizes)))
    except Exception as error:  # the hub's client lets the errors of its HTTP library through
        raise InputError(
            f"Cannot fetch the model {name} ({_first_line(error)}). "
            "Check its name and your connection, or give the folder of a copy."
        ) from error


def _is_needed(file: PurePosixPath) -> bool:
    return file.suffix in _NEEDED_TYPES and file.parts[0] not in _OTHER_RUNTIMES


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
