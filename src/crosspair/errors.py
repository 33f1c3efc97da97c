"""The exceptions that the library raises. Each message is one line that names the cause and the remedy."""

from importlib import import_module
from types import ModuleType


class CrosspairError(Exception):
    """A problem that the user can fix. Anything else that escapes is a bug."""


class InputError(CrosspairError):
    """A problem in the user's data or settings."""


class OutputError(CrosspairError):
    """A result cannot be written where it was asked for."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise CrosspairError(
            f"This needs the '{extra}' extra ({error}). In crosspair's folder, run: pip install '.[{extra}]'"
        ) from error
