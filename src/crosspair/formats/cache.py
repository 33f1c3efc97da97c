"""The user's private folder for what is slow to compute and safe to delete."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str) -> Path:
    """A folder that only this user can enter. Raises `OSError` where it cannot be made."""
    folder = Path(os.environ.get("CROSSPAIR_CACHE") or user_cache_path("crosspair")).expanduser() / name
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def fingerprint(*paths: Path) -> str:
    """A name that changes when any of the files does, found without reading them."""
    facts = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
