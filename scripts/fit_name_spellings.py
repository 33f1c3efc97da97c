"""Fit how Chinese writes foreign names, by expectation-maximisation over the names of places and languages.

    python scripts/fit_name_spellings.py /usr/share/locale

The folder holds the Chinese catalogues of Debian's `iso-codes`. How often a character stands in a name is also counted
on the foreign names of jieba's dictionary, which wordfreq installs.
"""

import argparse
import gettext
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import wordfreq

from crosspair.search.by_sound import END, LONGEST_CHUNK, SPELLINGS, plain_letters, units_of

CATALOGUES = [
    f"{code}/LC_MESSAGES/iso_{kind}.mo" for code in ("zh_CN", "zh_TW") for kind in ("3166-1", "3166-2", "639-3")
]
KIND_OF_PLACE = re.compile("(自治区|大区|地区|群岛|[省州县縣区區市郡府宗岛島语語文])$")
ROUNDS = 10
EVEN_ODDS = 3.0  # the log-likelihood ratio at which a pair is as likely a translation as a transcription
LEAST_SHARE = 0.002
OWN_SPELLING = 0.1  # at least, since Chinese names are written in pinyin
LEAST_USES = 3

Table = dict[str, dict[str, float]]


def name_pairs(folder: Path) -> Iterator[tuple[str, str]]:
    for name in CATALOGUES:
        with (folder / name).open("rb") as stream:
            catalogue = gettext.GNUTranslations(stream)._catalog
        for latin, han in catalogue.items():
            han = KIND_OF_PLACE.sub("", han)
            if latin.isalpha() and re.fullmatch("[\u4e00-\u9fff]{2,}", han):
                yield han, plain_letters([latin])[0]


def first_guess(unit: str, chunk: str) -> float:
    """Initials tend to be consonants and finals vowels, and both tend to be spelled as in pinyin."""
    odd = sum((letter in "aeiouy") != unit.startswith("-") and letter not in unit for letter in chunk)
    return (5 if chunk == unit.lstrip("-$") else 1) * 0.1 ** len(chunk) * 0.03**odd


def refitted(pairs: list[tuple[str, str]], table: Table | None, letters: dict[str, float]) -> tuple[Table, list[str]]:
    """One round: the new table, and the names that were found to be transcriptions."""
    counts, transcribed = defaultdict(Counter), []
    for han, word in pairs:
        units = [*(unit for character in han for unit in units_of(character)), END]
        arcs = [
            (step, start, stop, chance)
            for step, unit in enumerate(units)
            for start in range(len(word) + 1)
            for stop in range(start, min(start + LONGEST_CHUNK, len(word)) + 1)
            if (chance := table[unit].get(word[start:stop]) if table else first_guess(unit, word[start:stop]))
        ]
        before, after = Counter({(0, 0): 1}), Counter({(len(units), len(word)): 1})
        for step, start, stop, chance in arcs:
            before[step + 1, stop] += before[step, start] * chance
        for step, start, stop, chance in reversed(arcs):
            after[step, start] += after[step + 1, stop] * chance
        if total := after[0, 0]:
            odds = total / math.prod(letters[letter] for letter in word) / math.exp(EVEN_ODDS)
            weight = odds / (1 + odds) if table else 1
            transcribed += [han] * (weight > 0.5)
            for step, start, stop, chance in arcs:
                share = before[step, start] * chance * after[step + 1, stop] / total
                counts[units[step]][word[start:stop]] += weight * share
    return defaultdict(dict, {unit: shares(discounted(found)) for unit, found in counts.items()}), transcribed


def discounted(counts: Counter[str]) -> Counter[str]:
    """A long chunk would otherwise learn one name by heart."""
    return +Counter({chunk: max(n - max(len(chunk) - 1.5, 0), n / 100) for chunk, n in counts.items()})


def shares(counts: Counter[str], least: float = 1e-4) -> dict[str, float]:
    total = counts.total()
    return {key: count / total for key, count in counts.most_common() if count > least * total}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("locales", type=Path)
    pairs = sorted({pair for pair in name_pairs(parser.parse_args().locales) if pair[1]})
    letters, table = shares(Counter("".join(word for _, word in pairs)), 0), None
    for _ in range(ROUNDS):
        table, names = refitted(pairs, table, letters)
    print(f"{len(names):,} of {len(pairs):,} pairs are transcriptions.")
    for unit in {unit for code in range(0x4E00, 0xA000) for unit in units_of(chr(code))}:
        own = unit.lstrip("-")
        table[unit][own] = max(table[unit].get(own, 0), OWN_SPELLING)
    # No place ends in a plural.
    table[END]["s"] = max(table[END].get("s", 0), OWN_SPELLING)
    entries = map(str.split, Path(wordfreq.DATA_PATH, "jieba_zh_orig.txt").read_text("utf-8").splitlines())
    uses = Counter("".join([*names, *(word for word, _, tag in entries if tag == "nrt" and len(word) > 2)]))
    stored = {
        "characters": {key: round(math.log(n / uses.total()), 1) for key, n in uses.most_common() if n >= LEAST_USES},
        "units": {
            unit: {
                chunk: round(math.log(share) - sum(math.log(letters[letter]) for letter in chunk), 1)
                for chunk, share in chunks.items()
                if share >= LEAST_SHARE and len(chunk) <= LONGEST_CHUNK
            }
            for unit, chunks in sorted(table.items())
        },
    }
    SPELLINGS.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
