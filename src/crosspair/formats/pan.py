"""Reused passages as PAN's XML, gold or detected, and as tables of offsets."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import Any, NamedTuple

from lxml import etree

from crosspair.errors import InputError, OutputError
from crosspair.formats.files import format_of, open_bytes
from crosspair.formats.headings import heading_of
from crosspair.formats.output import check_folder_name, check_writable, open_output, open_output_folder
from crosspair.formats.table_input import read_rows

GOLD, DETECTED = "plagiarism", "detected-plagiarism"
COLUMNS = ("suspicious_id", "this_offset", "this_length", "source_id", "source_offset", "source_length")

_FEATURE_FIELDS = ("this_offset", "this_length", "source_reference", "source_offset", "source_length")


class Case(NamedTuple):
    """A passage and its origin. Offsets count characters from 0."""

    suspicious_id: str
    this_offset: int
    this_length: int
    source_id: str
    source_offset: int
    source_length: int
    attributes: Mapping[str, str] = MappingProxyType({})  # such as `type` and `obfuscation`


def write_pan(path: Path, documents: Mapping[str, Sequence[Case]], feature: str = DETECTED) -> None:
    """Write the cases of each suspicious id. One `<document>` is the root; several stand inside `<documents>`."""
    try:
        elements = [_document(reference, cases, feature) for reference, cases in documents.items()]
    except ValueError as error:
        raise OutputError(f"Cannot write {path}: an id holds a control character, which XML forbids.") from error
    if len(elements) == 1:
        root = elements[0]
    else:
        root = etree.Element("documents")
        root.extend(elements)
    with open_output(path) as stream:
        stream.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def pair_file_name(suspicious_id: str, source_id: str) -> str:
    """As in `suspicious-document00001-source-document00002.xml`. Any id gives a plain file name."""
    stems = (id_.removesuffix(".txt")[-50:] for id_ in (suspicious_id, source_id))
    return "-".join("".join(c if c.isalnum() or c in "-_" else "_" for c in stem) for stem in stems) + ".xml"


def check_pan_folder(folder: Path) -> None:
    """Fail now, before the work, if `write_pan_folder` would."""
    check_folder_name(folder)
    if not os.path.isdir(folder):  # noqa: PTH112 (never raises)
        check_writable(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise OutputError(f"Cannot write {folder}: it is not an empty folder, and old files would count as results.")


def write_pan_folder(folder: Path, cases: Iterable[Case], feature: str = DETECTED) -> None:
    """A new folder with one file for each pair of documents, as PAN's text alignment scorer reads it."""
    check_pan_folder(folder)
    pairs: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in cases:
        pairs[case.suspicious_id, case.source_id].append(case)
    uses: Counter[str] = Counter()
    with open_output_folder(folder) as partial:
        for pair, own in pairs.items():
            name = pair_file_name(*pair)
            uses[name.casefold()] += 1
            number = f".{uses[name.casefold()]}" if uses[name.casefold()] > 1 else ""
            write_pan((partial / name).with_suffix(f"{number}.xml"), {pair[0]: own}, feature)


def read_cases(path: Path, encoding: str | None = None) -> list[Case]:
    """The cases of a table, an XML file, or every XML file below a folder."""
    if not os.path.isdir(path):  # noqa: PTH112 (never raises)
        return read_pan(path) if format_of(path) == ".xml" else _read_table(path, encoding)
    files = [file for file in sorted(path.rglob("*")) if format_of(file) == ".xml"]
    if not files and any(path.iterdir()):
        raise InputError(f"{path}: the folder has no XML files. Name a table itself, not its folder.")
    return [case for file in files for case in read_pan(file)]


def read_pan(path: Path) -> list[Case]:
    """Gold and detected cases alike. Those without a source, from PAN's intrinsic task, are left out."""
    with open_bytes(path) as stream:
        try:
            root = etree.parse(stream, etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True))
        except etree.XMLSyntaxError as error:
            raise InputError(f"{path}: not well-formed XML ({error.msg}).") from error
    documents = list(root.iter("{*}document"))
    if not documents and root.getroot().tag != "documents":
        raise InputError(f"{path}: not PAN XML, as it has no <document> element.")
    cases = []
    for document in documents:
        reference = document.get("reference") or PurePosixPath(path.name).with_suffix(".txt").name
        for feature in document.iter("{*}feature"):
            attributes = dict(feature.attrib)
            if attributes.pop("name", "").endswith(GOLD) and "source_reference" in attributes:
                cells = [reference, *(attributes.pop(field, "") for field in _FEATURE_FIELDS)]
                cases.append(_case(cells, attributes, f"{path}:{feature.sourceline}"))
    return cases


def _document(reference: str, cases: Sequence[Case], feature: str) -> Any:
    document = etree.Element("document", reference=reference)
    for case in cases:
        places = dict(zip(_FEATURE_FIELDS, map(str, case[1:6]), strict=True))
        etree.SubElement(document, "feature", {"name": feature, **case.attributes, **places})
    return document


def _read_table(path: Path, encoding: str | None) -> list[Case]:
    """Columns go by the header where there is one. Without it, a seventh column is the `kind`."""
    names = [*COLUMNS, "kind"]
    cases = []
    for index, (line, cells) in enumerate(read_rows(path, encoding)):
        header = list(map(heading_of, cells))
        if index == 0 and not any(cell.isdecimal() for cell in cells) and len(cells) >= len(COLUMNS):
            names = header if set(COLUMNS) <= set(header) else [*COLUMNS, *header[len(COLUMNS) :]]
        else:
            fields = dict(zip(names, cells, strict=False))
            cases.append(_case([fields.pop(column, "") for column in COLUMNS], fields, f"{path}:{line}"))
    return cases


def _case(cells: Sequence[str], attributes: Mapping[str, str], place: str) -> Case:
    suspicious, offset, length, source, source_offset, source_length = cells
    # Spreadsheets write whole numbers as 362.0.
    offset, length, source_offset, source_length = (
        number.strip().removesuffix(".0") for number in (offset, length, source_offset, source_length)
    )
    if not (suspicious and source and all(map(str.isdecimal, (offset, length, source_offset, source_length)))):
        raise InputError(f"{place}: expected {', '.join(COLUMNS)}, with whole numbers from 0 as offsets and lengths.")
    return Case(suspicious, int(offset), int(length), source, int(source_offset), int(source_length), attributes)
