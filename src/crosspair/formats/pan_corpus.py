"""The folder layout of a corpus for PAN's text alignment task."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from crosspair.formats.output import open_output_folder
from crosspair.formats.pan import GOLD, Case, check_pan_folder, pair_file_name, write_pan

CaseFolder = Mapping[tuple[str, str], Sequence[Case]]
"""The cases of each pair of a suspicious and a source document. A pair may have none."""


def document_name(role: str, number: int) -> str:
    """As in `source-document00001.txt`."""
    return f"{role}-document{number:05}.txt"


def write_pan_corpus(
    folder: Path, suspicious: Mapping[str, str], sources: Mapping[str, str], case_folders: Mapping[str, CaseFolder]
) -> None:
    """Write texts by file name, and gold cases by folder name. The folder appears whole or not at all."""
    check_pan_folder(folder)
    with open_output_folder(folder) as partial:
        for name, texts in ("susp", suspicious), ("src", sources):
            (partial / name).mkdir()
            for file, text in texts.items():
                (partial / name / file).write_bytes(text.encode())
        for name, pairs in case_folders.items():
            (partial / name).mkdir()
            _write_pairs(partial / name, list(pairs))
            for pair, cases in pairs.items():
                write_pan(partial / name / pair_file_name(*pair), {pair[0]: cases}, GOLD)
        _write_pairs(partial, [pair for pairs in case_folders.values() for pair in pairs])


def _write_pairs(folder: Path, pairs: list[tuple[str, str]]) -> None:
    (folder / "pairs").write_bytes("".join(f"{suspicious} {source}\n" for suspicious, source in sorted(pairs)).encode())
