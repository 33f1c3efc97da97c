"""What a reader yields."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


class Document(NamedTuple):
    id: str
    text: str
    fields: Mapping[str, object] = MappingProxyType({})  # such as a host or a date
    place: str = ""  # `file:line`, for messages


class Skipped(NamedTuple):
    """An input that could not be read."""

    place: str
    reason: str
