"""What a job hands over for review."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

Kind = Literal["documents", "sentences", "terms", "checked", "passages", "queries", "hits"]
Status = Literal["open", "accepted", "rejected", "alone"]

NOTHING: Mapping[str, Any] = MappingProxyType({})


class Row(NamedTuple):
    """One thing to decide on. Sentences have a pair of documents as parent, passages a checked one, hits a query."""

    kind: Kind
    source: str
    target: str
    score: float
    status: Status
    parent: int = 0
    position: str = ""  # orders the rows of one parent; none is the start of another, so there is always room between
    extra: Mapping[str, Any] = NOTHING
    id: int | None = None
    revision: int = 0  # of the review, when this row last changed

    @property
    def sides(self) -> tuple[str, str]:
        return self.source, self.target

    @property
    def edited(self) -> bool:
        """A person made this pair, so its score is no estimate."""
        return "edited" in self.extra


class Evidence(NamedTuple):
    """What a reviewer looks up, and never changes."""

    texts: Iterable[tuple[int, str, str]] = ()  # side, document id, text
    candidates: Iterable[tuple[str, str, float]] = ()
    words: Iterable[tuple[str, str, float, float]] = ()  # as in a lexicon's table


class Findings(NamedTuple):
    settings: dict[str, Any]
    rows: Iterable[Row] = ()
    evidence: Evidence = Evidence()


def status_of(source: str, target: str) -> Status:
    return "open" if source and target else "alone"


def position_of(number: int) -> str:
    return f"{number:09}"


def scale(kind: Kind, threshold: float, floor: float | None = None) -> dict[str, int]:
    """The settings of a kind's slider, in hundredths. The job kept no pair below `floor`."""
    return {f"threshold {kind}": int(100 * threshold + 1e-6), f"floor {kind}": int(100 * (floor or threshold) + 1e-6)}
