"""Which targets each source may pair with: those of its group, and near its date."""

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from crosspair.arrays import Ints
from crosspair.errors import InputError, check_count
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

UNDATED = -1
_DAYS = 1 << 24  # keys step by this from group to group; no date is half as many days from another
_DATE = re.compile(r"(?<!\d)([12]\d{3})([-/._]?)([01]\d)\2([0-3]\d)(?:(?!\d)|(?=\d{6}(?!\d)))")


class Limits(NamedTuple):
    group_by: str | None = None
    date_window: int | None = None
    date_field: str = "date"

    def fields(self) -> tuple[str, ...]:
        """The fields to keep when reading."""
        return (*((self.group_by, "url") if self.group_by else ()), *[self.date_field] * (self.date_window is not None))


class Scope(NamedTuple):
    """Two corpora, the target ordered so that each source may pair with one run of it."""

    source: Corpus
    target: Corpus
    ranges: Ints  # per source: start and stop
    source_keys: Ints  # equal where group and day are; `UNDATED` where a needed date is missing
    target_keys: Ints


def scope_of(source: Corpus, target: Corpus, limits: Limits, workers: Workers) -> Scope:
    check_count("--date-window", limits.date_window, 0)
    groups: dict[str, int] = {}
    source_keys, target_keys = _keys(source, "source", limits, groups), _keys(target, "target", limits, groups)
    if (np.diff(target_keys) < 0).any():
        order = np.argsort(target_keys, kind="stable")
        target, target_keys = target.reordered(order, workers), target_keys[order]
    window = min(limits.date_window or 0, _DAYS // 4)
    starts = np.searchsorted(target_keys, source_keys - window)
    stops = np.where(source_keys == UNDATED, starts, np.searchsorted(target_keys, source_keys + window, "right"))
    if not (stops > starts).any():
        raise InputError("No source has a target in its group and date window. Check --group-by and --date-window.")
    return Scope(source, target, np.stack([starts, stops], axis=1), source_keys, target_keys)


def _keys(corpus: Corpus, role: str, limits: Limits, groups: dict[str, int]) -> Ints:
    keys = np.full(len(corpus), _DAYS, np.int64)
    if limits.group_by:
        keys += (
            np.array([groups.setdefault(name, len(groups)) for name in _groups(corpus, role, limits.group_by)]) * _DAYS
        )
    if limits.date_window is None:
        return keys
    days = np.array([_day(value, id_) for value, id_ in zip(corpus.field(limits.date_field), corpus.ids, strict=True)])
    if (days == UNDATED).all():
        raise InputError(
            f"No {role} document has a field {limits.date_field!r} or a date in its name. Choose one with --date-field."
        )
    return np.where(days == UNDATED, UNDATED, keys + days)


def _groups(corpus: Corpus, role: str, field: str) -> list[str]:
    values = corpus.field(field)
    derive = _DERIVED.get(field.casefold())
    if derive and all(value is None for value in values):
        values = [derive(str(url or id_)) for url, id_ in zip(corpus.field("url"), corpus.ids, strict=True)]
    if all(value is None for value in values):
        raise InputError(f"No {role} document has a field {field!r}. Choose another with --group-by.")
    return ["" if value is None else str(value).strip().casefold() for value in values]


def _host(url: str) -> str | None:
    return _host_of_site("/".join(url.split("/", 3)[:3]))


@lru_cache(1 << 16)
def _host_of_site(site: str) -> str | None:
    try:
        host = urlsplit(site).hostname
    except ValueError:
        return None
    return host and host.removeprefix("www.")


_DERIVED: dict[str, Callable[[str], str | None]] = {"host": _host, "folder": lambda id_: str(PurePosixPath(id_).parent)}


def _day(value: object, id_: str) -> int:
    """From a date field, or else from a name such as `fr.20140914.8.txt`."""
    given = "" if value is None else str(value).strip()
    if found := _DATE.search(given or id_):
        try:
            return date(int(found[1]), int(found[3]), int(found[4])).toordinal()
        except ValueError:
            pass
    if given:
        raise InputError(f"Document {id_!r} has the date {given!r}. Write dates year first, as in 2024-03-01.")
    return UNDATED
