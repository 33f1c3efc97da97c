"""Lists of strings as arrays, which can be mapped from a file and decoded only where they are read."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from crosspair.arrays import Arrays, Ints, bounds_of

# Fetching one string, or searching for one, costs about as much as decoding this many in a row.
_DECODED_PER_LOOK_UP, _DECODED_PER_SEARCH = 8, 80


def packed(name: str, strings: Sequence[str], searchable: bool = False) -> dict[str, NDArray[Any]]:
    """The arrays that `Strings(name, arrays)` reads."""
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    arrays = {name: np.frombuffer(b"".join(encoded), np.uint8), f"{name}_bounds": bounds_of(list(map(len, encoded)))}
    if searchable:
        arrays[f"{name}_order"] = np.array(sorted(range(len(strings)), key=strings.__getitem__), np.int32)
    return arrays


class Strings(Sequence[str]):
    """The strings of one or more sets of arrays, decoded on demand."""

    def __init__(self, name: str, *parts: Arrays) -> None:
        self._name = name
        self.parts = parts
        self._spent = 0  # on single strings; once that would have paid for decoding them all, it is done
        self._firsts: list[int] = bounds_of([len(part[f"{name}_bounds"]) - 1 for part in parts]).tolist()

    def __len__(self) -> int:
        return self._firsts[-1]

    def __iter__(self) -> Iterator[str]:
        for part in self.parts:
            content, bounds = part[self._name].data, part[f"{self._name}_bounds"].tolist()
            yield from (str(content[start:end], "utf-8", "surrogatepass") for start, end in pairwise(bounds))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[number] for number in chosen]
        at = bisect_left(self._firsts, chosen + 1) - 1
        part, row = self.parts[at], chosen - self._firsts[at]
        bounds = part[f"{self._name}_bounds"]
        return str(part[self._name].data[bounds[row] : bounds[row + 1]], "utf-8", "surrogatepass")

    def take(self, numbers: Ints) -> list[str]:
        self._spent += len(numbers) * _DECODED_PER_LOOK_UP
        if self._spent > len(self):
            return self._all[numbers].tolist()
        return [self[number] for number in numbers.tolist()]

    def find(self, strings: Sequence[str]) -> Ints:
        """Each string's number, or -1. The strings were packed as searchable."""
        self._spent += len(strings) * _DECODED_PER_SEARCH
        if self._spent > len(self):
            return np.array([self._numbers.get(string, -1) for string in strings], np.int32)
        order = self.parts[0][f"{self._name}_order"]
        places = [min(bisect_left(order, string, key=self.__getitem__), len(order) - 1) for string in strings]
        return np.array([n if self[n] == s else -1 for s, n in zip(strings, order[places], strict=True)], np.int32)

    @cached_property
    def _all(self) -> NDArray[np.object_]:
        return np.array(list(self), object)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self._all.tolist(), range(len(self)), strict=True))
