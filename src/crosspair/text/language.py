"""Language identification, on this machine."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from threading import Lock, Thread
from typing import Any

from crosspair.errors import OptionError

UNKNOWN = "und"

_TAG = re.compile("[a-z]{2,3}([-_][a-z0-9]{1,8})*", re.IGNORECASE)
_SAMPLE_CHARACTERS = 12_000
_PIECE_CHARACTERS = 600
_NO_LANGUAGE = "zxx"
_loading = Lock()


def primary_language(tag: str) -> str:
    """The language of a tag such as `EN-us` or `pt_BR`."""
    return tag.strip().lower().replace("_", "-").partition("-")[0] or UNKNOWN


def check_tag(tag: str | None) -> None:
    if tag and not _TAG.fullmatch(tag.strip()):
        raise OptionError(f"{tag!r} is not a language code. Write one such as fr, fil or pt-BR, or leave it out.")


def identify_language(texts: Sequence[str]) -> str:
    """The ISO 639 code of the language that most of the text is in, or `UNKNOWN`."""
    step = max(1, len(texts) // 200)
    sample = " ".join(text[:_SAMPLE_CHARACTERS] for text in texts[::step])
    stride = _PIECE_CHARACTERS * max(1, len(sample) // _SAMPLE_CHARACTERS)
    votes: Counter[str] = Counter()
    for start in range(0, len(sample), stride):
        piece = sample[start : start + _PIECE_CHARACTERS]
        if letters := sum(map(str.isalpha, piece)):
            votes[_identifier().classify(piece)[0]] += letters
    del votes[_NO_LANGUAGE]
    return votes.most_common(1)[0][0] if votes else UNKNOWN


def prepare_identification() -> None:
    """Unpack the model on another core, while the caller does what holds the interpreter."""
    import py3langid  # noqa: F401 (two threads must not import NumPy at once)

    Thread(target=_identifier).start()


def _identifier() -> Any:
    with _loading:
        return _load_identifier()


@cache
def _load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
