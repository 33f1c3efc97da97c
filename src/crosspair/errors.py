"""The exceptions that the library raises. Each message is one line that names the cause and the remedy."""

from collections.abc import Collection
from importlib import import_module
from types import ModuleType


class CrosspairError(Exception):
    """A problem that the user can fix. Anything else that escapes is a bug."""


class InputError(CrosspairError):
    """A problem in the user's data or settings."""


class OptionError(InputError):
    """An option has a value that it can never take."""


class OutputError(CrosspairError):
    """A result cannot be written where it was asked for."""


def check_share(option: str, value: float | None) -> None:
    if value is not None and not 0 <= value <= 1:
        raise OptionError(f"{option} must be from 0 to 1, not {value:g}.")


def check_count(option: str, value: int | None, least: int = 1) -> None:
    if value is not None and value < least:
        raise OptionError(f"{option} must be at least {least}, not {value}.")


def checked_choice(option: str, value: str, choices: Collection[str]) -> str:
    """The choice that `value` names, in any letter case."""
    if (name := str(value).lower()) not in choices:
        raise OptionError(f"{option} must be one of {', '.join(choices)}, not {value!r}.")
    return name


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise CrosspairError(
            f"This needs the '{extra}' extra ({error}). In crosspair's folder, run: pip install '.[{extra}]'"
        ) from error
