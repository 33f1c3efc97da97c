"""Passes text through a translation program that reads lines and writes as many."""

import shlex
import subprocess
from collections.abc import Sequence

from crosspair.errors import InputError


def translate(texts: Sequence[str], command: str | Sequence[str]) -> list[str]:
    """Each text with its non-empty lines translated. No shell runs, and the text goes to standard input only."""
    documents = [[line for line in text.splitlines() if line.strip()] for text in texts]
    lines = [line for document in documents for line in document]
    translated = iter(_run(command, lines))
    return ["\n".join(next(translated) for _ in document) for document in documents]


def _run(command: str | Sequence[str], lines: list[str]) -> list[str]:
    sent = "".join(f"{line}\n" for line in lines).encode("utf-8", "replace")
    try:
        arguments = shlex.split(command) if isinstance(command, str) else list(command)
        done = subprocess.run(arguments or [""], input=sent, capture_output=True, check=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot run the translation command {command!r}: {error}.") from error
    if done.returncode:
        said = done.stderr.decode("utf-8", "replace").strip().splitlines()
        last = f": {said[-1].strip()}" if said else "."
        raise InputError(f"The translation command {command!r} failed with status {done.returncode}{last}")
    received = [line.decode("utf-8", "replace") for line in done.stdout.splitlines()]
    if len(received) != len(lines):
        raise InputError(
            f"The translation command {command!r} returned {len(received):,} lines for {len(lines):,}. "
            "It must write one line for each that it reads."
        )
    return received
