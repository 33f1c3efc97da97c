"""The library's warnings and errors, as someone without a terminal needs them."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_MOST_NOTES = 50
_IN_THE_PAGE = {
    r"--vectors sentence-transformers/LaBSE, or with a --lexicon": "a dictionary",
    r"--lexicon(, --vectors or --encoder| or --vectors)?": "a dictionary",
    r"--src-column": "“Source column”",
    r"--tgt-column": "“Target column”",
    r"--src-lang": "“Source language”",
    r"--tgt-lang": "“Target language”",
    r"--presplit": "“Each line is one sentence”",
    r"'crosspair terms extract'": "“Extract a glossary”",
    r"Align them first with 'crosspair align'": "Use “Documents to translation memory” first",
    r"choose one with --text-field": "rename the one that holds the text to “text”",
    r"Name its encoding with --encoding": "Save it as UTF-8",
    r"name the encoding with --encoding": "save it as UTF-8",
    r", or choose another field with --id-field| For two line-aligned files, give both to 'crosspair lexicon'\.": "",
    r",? or lower (--min-frequency or )?--min-score| Lower --min-score\.| List them all with --skipped FILE\.": "",
}

request_notes: ContextVar[list[str]] = ContextVar("request_notes")
"""Set during a request, so that its warnings are not taken for those of the running job."""


class Notes(logging.Handler):
    """Jobs run one at a time, so a warning from outside a request belongs to the one that is running."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.of_job: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        notes, note = request_notes.get(self.of_job), reworded(record.getMessage())
        if note not in notes and len(notes) < _MOST_NOTES:
            notes.append(note)


@contextmanager
def collecting_notes() -> Iterator[Notes]:
    logger, notes = logging.getLogger("crosspair"), Notes()
    logger.addHandler(notes)
    try:
        yield notes
    finally:
        logger.removeHandler(notes)


def reworded(message: str) -> str:
    for option, words in _IN_THE_PAGE.items():
        message = re.sub(option, words, message)
    return message
