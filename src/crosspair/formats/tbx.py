"""TBX termbases: version 3 (`conceptEntry`) and the 2008 form (`martif`), which many tools still want."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError, OptionError
from crosspair.formats.line_output import open_text_output
from crosspair.formats.units import language_tag
from crosspair.formats.xml_escapes import xml_language, xml_text
from crosspair.formats.xml_input import XML_LANG, read_elements
from crosspair.text.language import primary_language

_ORIGIN = "<fileDesc><sourceDesc><p>Made by crosspair</p></sourceDesc></fileDesc>"


class Generation(NamedTuple):
    root: str
    attributes: str
    entry: str
    language: str
    term: str


GENERATIONS = {
    2008: Generation("martif", 'type="TBX"', "termEntry", "langSet", "tig"),
    3: Generation(
        "tbx", 'type="TBX-Basic" style="dca" xmlns="urn:iso:std:iso:30042:ed-2"', "conceptEntry", "langSec", "termSec"
    ),
}

Concept = dict[str, list[str]]  # terms by language tag, in lower case


class Entry(NamedTuple):
    """Each pair of values is source, then target."""

    terms: tuple[str, str]
    contexts: tuple[str, str]
    note: str


def read_tbx(path: Path) -> list[Concept]:
    concepts = []
    for entry in read_elements(path, "TBX", *(generation.entry for generation in GENERATIONS.values())):
        concept: Concept = {}
        for section in entry.iter("{*}langSet", "{*}langSec"):
            tag = language_tag(section.get(XML_LANG) or section.get("lang", ""))
            terms = (" ".join("".join(term.itertext()).split()) for term in section.iter("{*}term"))
            concept.setdefault(tag, []).extend(filter(None, terms))
        concepts.append(concept)
    if not any(concepts):
        raise InputError(f"{path}: has no term entries.")
    return concepts


def terms_in(concepts: list[Concept], language: str | None, path: Path, option: str) -> list[list[str]]:
    """Each concept's terms in one language. `en` stands for every English, and `en-GB` too unless the file has it."""
    tags = list(dict.fromkeys(tag for concept in concepts for tag in concept))
    if language is None and len(set(map(primary_language, tags))) > 1:
        raise InputError(f"{path}: holds {', '.join(tags)}. Choose a language with {option}.")
    wanted = language_tag(language or primary_language(tags[0]))
    exact = "-" in wanted and wanted in tags
    chosen = [wanted] if exact else [tag for tag in tags if primary_language(tag) == primary_language(wanted)]
    if not chosen:
        raise InputError(f"{path}: has no terms in {language!r}, only in {', '.join(tags)}.")
    return [[term for tag in chosen for term in concept.get(tag, [])] for concept in concepts]


def check_version(version: int) -> None:
    if version not in GENERATIONS:
        raise OptionError(f"--tbx-version must be 2008 or 3, not {version}.")


def write_tbx(path: Path, entries: Iterable[Entry], languages: tuple[str, str], version: int = 2008) -> None:
    check_version(version)
    root, attributes, entry, language, group = GENERATIONS[version]
    tags = list(map(xml_language, languages))
    with open_text_output(path) as stream:
        stream.write(
            f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} {attributes} xml:lang="{tags[0]}">\n'
            f"  <{root}Header>{_ORIGIN}</{root}Header>\n  <text>\n    <body>\n"
        )
        for number, (terms, contexts, note) in enumerate(entries, 1):
            stream.write(f'      <{entry} id="c{number}">\n        <note>{xml_text(note)}</note>\n')
            for tag, term, context in zip(tags, terms, contexts, strict=True):
                example = f'<descrip type="context">{xml_text(context)}</descrip>' if context else ""
                stream.write(
                    f'        <{language} xml:lang="{tag}">'
                    f"<{group}><term>{xml_text(term)}</term>{example}</{group}></{language}>\n"
                )
            stream.write(f"      </{entry}>\n")
        stream.write(f"    </body>\n  </text>\n</{root}>\n")
