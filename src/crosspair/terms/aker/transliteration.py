"""Rules that respell a term for another language."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from crosspair.errors import InputError
from crosspair.formats.files import read_text
from crosspair.terms.languages import DATA
from crosspair.text.normalise import normalise

Rules = dict[str, dict[str, dict[str, str]]]
"""Replacements by the language that a term is in, then by the language that it is respelled for."""


def read_rules(path: Path) -> Rules:
    try:
        return checked_rules(tomllib.loads(read_text(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML ({error}). Put letters outside ASCII in quotes.") from error


def checked_rules(rules: Any, path: Path) -> Rules:
    try:
        return {
            source.lower(): {
                target.lower(): {normalise(old): normalise(new) for old, new in table.items()}
                for target, table in tables.items()
            }
            for source, tables in rules.items()
        }
    except AttributeError as error:
        raise InputError(f'{path}: rules are tables such as [en.sl], with lines such as x = "ks".') from error


def respelled(terms: Sequence[str], source: str, target: str, added: Sequence[Rules]) -> list[str]:
    """One pass, longest letters first. Later rules override earlier ones, and all override those that are built in."""
    built_in = tomllib.loads((DATA / "transliteration.toml").read_text("utf-8"))
    table = {
        old: new for rules in (built_in, *added) for old, new in rules.get(source, {}).get(target, {}).items() if old
    }
    if not table:
        return list(terms)
    pattern = re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    return [pattern.sub(lambda found: table[found[0]], term) for term in terms]
