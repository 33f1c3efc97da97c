"""The limits on what is read, and whether a skipped input ends the run."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from crosspair.errors import InputError, OptionError

MEGABYTE = 1 << 20
_FREE_BYTES = 32 * MEGABYTE  # small files may be as repetitive as they like


class Limits(NamedTuple):
    """Each is named after the option that sets it."""

    max_document_mb: float = 256
    max_expansion: float = 200
    max_nesting: int = 4
    max_seconds: float = 60

    @property
    def document_bytes(self) -> int:
        return int(self.max_document_mb * MEGABYTE)


DEFAULTS = Limits()


class SkippedInput(NamedTuple):
    role: str  # of the collection, such as "source"
    place: str
    reason: str
    unreadable: bool  # otherwise it was passed over, as a page's images are


@dataclass(slots=True)
class Reading:
    limits: Limits = DEFAULTS
    strict: bool = False
    skipped: list[SkippedInput] | None = None
    # Threads may outlive the block, after an interrupt or an error on the other side. These stop them.
    ended: bool = field(default=False, init=False)
    stoppers: set[Callable[[], None]] = field(default_factory=set, init=False)


_readings = [Reading()]


@contextmanager
def reading(
    *,
    strict: bool = False,
    max_document_mb: float = DEFAULTS.max_document_mb,
    max_expansion: float = DEFAULTS.max_expansion,
    max_nesting: int = DEFAULTS.max_nesting,
    max_seconds: float = DEFAULTS.max_seconds,
) -> Iterator[list[SkippedInput]]:
    """Set the limits for everything that this process reads within the block. Gives a list of all that is skipped.

    With `strict`, the first unreadable input raises `InputError`.
    """
    limits = Limits(max_document_mb, max_expansion, max_nesting, max_seconds)
    for name, value in limits._asdict().items():
        if not 0 < value < math.inf:
            raise OptionError(f"--{name.replace('_', '-')} must be a number above 0, not {value:g}.")
    skipped: list[SkippedInput] = []
    own = Reading(limits, strict, skipped)
    _readings.append(own)
    try:
        yield skipped
    finally:
        own.ended = True
        for stop in list(own.stoppers):
            stop()
        _readings[:] = [other for other in _readings if other is not own]
        skipped.sort(key=lambda item: item.role)  # collections are read side by side, and end in any order


def current_reading() -> Reading:
    return _readings[-1]


def current_limits() -> Limits:
    return _readings[-1].limits


def check_document_size(size: int, place: object, what: str = "is") -> None:
    limits = current_limits()
    if size > limits.document_bytes:
        raise InputError(
            f"{place}: {what} over {limits.max_document_mb:g} MB, the limit for one document. "
            "Split it, or raise --max-document-mb."
        )


class Expansion:
    """How far one file has grown by decompression, with everything that is packed inside it."""

    def __init__(self, packed: int = 0) -> None:
        self.packed, self.unpacked = packed, 0

    @property
    def allowed(self) -> int:
        return max(_FREE_BYTES, int(current_limits().max_expansion * self.packed))

    def add(self, size: int, place: object) -> None:
        self.unpacked += size
        if self.unpacked > self.allowed:
            most = current_limits().max_expansion
            raise InputError(
                f"{place}: unpacks to over {most:g} times its size, which real documents do not. "
                "If you trust it, raise --max-expansion."
            )
