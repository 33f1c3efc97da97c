"""Find what corresponds across two languages."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crosspair.errors import CrosspairError as CrosspairError
    from crosspair.errors import InputError as InputError

__version__ = "0.1.0"

# Names load on first use, so that `crosspair --help` does not wait for NumPy and Numba.
_HOMES = {
    "CrosspairError": "errors",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'crosspair' has no attribute {name!r}")
    return getattr(import_module(f"crosspair.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
