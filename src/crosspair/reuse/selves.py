"""Finds the checked documents that are among their own sources, where each would match itself."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from crosspair.results import counted
from crosspair.text.corpus import Corpus

logger = logging.getLogger(__name__)

_DRAFT_SHARE = 0.5  # of a document's runs of three words


class Selves(NamedTuple):
    """Numbers of sources, by the id of a checked document."""

    numbers: dict[str, int]
    drafts: set[str]  # the documents whose source has their name and only most of their text


def find_selves(
    checked: Corpus, ids: Sequence[str], texts: Sequence[str], suspicious: object, sources: object
) -> Selves:
    """`ids` and `texts` are the sources'. `suspicious` and `sources` are the collections as the caller named them.

    Between two paths the files decide. An index or a collection in memory has only names to go by.
    """
    selves, (here, there) = Selves({}, set()), (_path(suspicious), _path(sources))
    if here and there:
        if not (here.is_relative_to(there) or there.is_relative_to(here)):
            return selves
    elif len(checked) == len(ids) == 1 or (
        _are_positions(checked.ids) and checked.texts[:] != texts[: len(checked) + 1]
    ):
        return selves
    numbers = {id_: number for number, id_ in enumerate(ids)}
    for place, id_ in enumerate(checked.ids):
        for number in (numbers[name] for name in _names(id_, here, there) if name in numbers):
            ours, theirs = checked.texts[place].split(), texts[number].split()
            if ours == theirs or _is_draft(ours, theirs):
                selves.numbers[id_] = number
                if ours != theirs:
                    selves.drafts.add(id_)
                break
    same = [id_ for id_ in selves.numbers if id_ not in selves.drafts]
    if same:
        level = logging.INFO if (here and there) or suspicious is sources else logging.WARNING
        found = f"{counted(len(same), 'checked document')} by name and text, such as {same[0]!r}"
        logger.log(level, "The sources hold %s. None is compared with itself.", found)
    if selves.drafts:
        logger.warning("A source has the name and most of the text of %r, and may be its draft.", min(selves.drafts))
    return selves


def _names(id_: str, here: Path | None, there: Path | None) -> list[str]:
    """The ids that the sources may have for a document. An index does not say which folder its own start from."""
    if here is None:
        return [id_]
    path = f"{_folder(here)}/{id_}"
    if there is not None:  # a record's own id is the same wherever its file lies
        return [path.removeprefix(f"{_folder(there)}/") if _is_from_file(path) else id_]
    parts = path.split("/")
    return [*("/".join(parts[first:]) for first in range(len(parts))), id_]


def _is_from_file(path: str) -> bool:
    """A record without an id is named after its file and line."""
    return os.path.lexists(path) or os.path.lexists(path.rpartition(":")[0])


def _is_draft(ours: list[str], theirs: list[str]) -> bool:
    own, other = (set(zip(words, words[1:], words[2:], strict=False)) for words in (ours, theirs))
    return len(own & other) > _DRAFT_SHARE * len(own)


def _path(documents: object) -> Path | None:
    return Path(documents).resolve() if isinstance(documents, str | os.PathLike) else None


def _folder(path: Path) -> str:
    """Where a collection's ids start from."""
    return (path if path.is_dir() else path.parent).as_posix()


def _are_positions(ids: Sequence[str]) -> bool:
    return all(id_ == str(place) for place, id_ in enumerate(ids))
