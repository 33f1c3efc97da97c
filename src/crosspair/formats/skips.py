"""The account of what a collection held that could not be used."""

import logging
from collections import Counter

from crosspair.errors import InputError
from crosspair.formats.limits import SkippedInput, current_reading
from crosspair.text.document import Skipped

logger = logging.getLogger(__name__)

_NAMED = 20
_REASONS_NAMED = 5


class PassedOver(Skipped):
    """An input that was never meant as a document, such as a page's image. It is listed, but is no failure."""

    __slots__ = ()


def skip_for(place: object, error: InputError) -> Skipped:
    """An error in one file, as an entry in the account of its collection."""
    return Skipped(str(place), str(error).removeprefix(f"{place}: ").removesuffix("."))


class Skips:
    """One collection's account. `name` is what messages call the collection."""

    def __init__(self, name: str, role: str) -> None:
        self.name, self.role = name, role
        self.unreadable: list[Skipped] = []
        self._passed_over: Counter[str] = Counter()
        self._reading = current_reading()

    def add(self, skip: Skipped) -> None:
        unreadable = not isinstance(skip, PassedOver)
        if self._reading.skipped is not None:
            self._reading.skipped.append(SkippedInput(self.role, *skip, unreadable))
        if not unreadable:
            self._passed_over[skip.reason] += 1
        elif self._reading.strict:
            raise InputError(f"{skip.place}: {skip.reason}. With --strict, nothing may be skipped.")
        else:
            self.unreadable.append(skip)

    def settle(self, read: int, has_text: bool = True) -> None:
        """Fail if the `read` items are too few to stand for the input, and otherwise say what was left out."""
        count, first = len(self.unreadable), "{}: {}.".format(*self.unreadable[0]) if self.unreadable else ""
        if not has_text:
            if count == 1 and self.unreadable[0].place == self.name:
                raise InputError(first)
            skipped = f" {count:,} skipped, the first at {first}" if count else ""
            raise InputError(f"{self.name} has no documents with text.{skipped} {self._passed_over_note()}".rstrip())
        if count > read:
            raise InputError(
                f"{self.name} is mostly unreadable: {count:,} of {count + read:,} skipped, the first at {first} "
                "List them all with --skipped FILE."
            )
        for place, reason in self.unreadable[:_NAMED]:
            logger.warning("Skipped %s: %s.", place, reason)
        if count > _NAMED:
            logger.warning(
                "Skipped %s more in %s. List them all with --skipped FILE.", f"{count - _NAMED:,}", self.name
            )
        if self._passed_over:
            logger.info("%s: %s", self.name, self._passed_over_note())

    def _passed_over_note(self) -> str:
        counts = [f"{reason} ({count:,})" for reason, count in self._passed_over.most_common()]
        named = counts[:_REASONS_NAMED] + ["..."] * (len(counts) > _REASONS_NAMED)
        return f"Passed over {self._passed_over.total():,}: {', '.join(named)}." if counts else ""
