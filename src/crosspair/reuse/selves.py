"""Finds the checked documents that are among their own sources, where each would match itself."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from crosspair.text.corpus import Corpus


def find_selves(
    checked: Corpus, ids: Sequence[str], texts: Sequence[str], suspicious: object, sources: object
) -> dict[str, int]:
    """The number of the source that each such document is: one with its text, and with its id or from its file.

    `ids` and `texts` are the sources'. `suspicious` and `sources` are the collections as the caller named them.
    """
    here, there = _folder(suspicious), _folder(sources)
    if len(checked) == len(ids) == 1 and not (here and here == there and checked.ids[0] == ids[0]):
        return {}  # two texts that were named one against the other
    if _is_unnamed(suspicious) and _is_unnamed(sources) and suspicious != sources:
        return {}  # their ids are only positions
    numbers, selves = {id_: number for number, id_ in enumerate(ids)}, {}
    for place, id_ in enumerate(checked.ids):
        for name in _names(id_, here, there):
            if name in numbers and texts[numbers[name]].split() == checked.texts[place].split():
                selves[id_] = numbers[name]
                break
    return selves


def _names(id_: str, here: PurePosixPath | None, there: PurePosixPath | None) -> list[str]:
    """The ids that the sources may have for a document. An index does not say which folder its own start from."""
    if here is None:
        return [id_]
    path = f"{here / id_}"
    if there is not None:
        return [path.removeprefix(f"{there}/"), id_]
    parts = path.split("/")
    return [*("/".join(parts[first:]) for first in range(len(parts))), id_]


def _folder(documents: object) -> PurePosixPath | None:
    """The folder that a collection's ids start from."""
    if not isinstance(documents, str | os.PathLike):
        return None
    path = Path(documents)
    return PurePosixPath((path if path.is_dir() else path.parent).resolve().as_posix())


def _is_unnamed(documents: object) -> bool:
    return isinstance(documents, list | tuple) and isinstance(documents[0], str)
