"""What a command does before it imports its job."""

from collections.abc import Sequence
from pathlib import Path


def paths_in(*given: Path | str | Sequence[Path] | None) -> list[Path]:
    """The inputs that arguments and options name, which no output may replace."""
    lists = ([value] if isinstance(value, Path | str) else value or [] for value in given)
    return [Path(value) for values in lists for value in values]


def expect_detection(*languages: str | None) -> None:
    """Unless every language is given, unpack the identifier while the job is imported."""
    from crosspair.text.language import prepare_identification

    if not all(languages):
        prepare_identification()
