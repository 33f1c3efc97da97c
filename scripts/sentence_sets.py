"""Sentence alignment sets for tuning, derived with fixed seeds from data that no test of the aligner uses."""

import gzip
import random
import re
from functools import partial
from pathlib import Path
from string import ascii_letters, digits
from typing import NamedTuple

from crosspair.formats.links import read_links

_CLAUSE = re.compile(r"(?<=[,;:،]) |(?<=[，；：])")
_SENTENCE = re.compile(r"(?<=[a-zа-яäöüéčšž]{3}[.?!]) (?=[A-ZА-ЯÄÖÜ])|(?<=[。？！])(?=\w)")
CIPHER = str.maketrans(ascii_letters, "ժէլփքրտոսծձցւչհպկնբգդեզթիմ" + "ժէլփքրտոսծձցւչհպկնբգդեզթիմ".upper(), digits)


class TuningSet(NamedTuple):
    name: str
    source: list[str]
    target: list[str]
    gold: list[tuple[tuple[int, ...], tuple[int, ...]]]


class Damage(NamedTuple):
    """The chance of each change, for each pair of lines."""

    merge: tuple[float, float] = (0.05, 0.05)
    cut: tuple[float, float] = (0.06, 0.06)
    shift: float = 0.03  # two sentences a side, divided at different places
    drop: float = 0.03
    block: float = 0.005  # a run of foreign lines on one side


ORDINARY = Damage()
FREE = Damage(merge=(0.25, 0.04), cut=(0.03, 0.25), shift=0.05, drop=0.01, block=0)
LOSSY = Damage(merge=(0.02, 0.02), cut=(0.02, 0.02), shift=0.0, drop=0.16, block=0.01)


def read_news(data: Path, *languages: str) -> list[tuple[str, ...]]:
    files = (data / "news" / "ntrex" / f"{language}.txt" for language in languages)
    return list(zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True))


def read_bitext(data: Path, name: str) -> list[tuple[str, ...]]:
    with gzip.open(data / "bitext" / f"{name}-en.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        return [tuple(line.rstrip("\n").split("\t")) for line in lines]


def read_talks(data: Path) -> list[tuple[str, ...]]:
    return read_bitext(data, "mixed-de")[9000:19000]


def tuning_sets(data: Path) -> list[TuningSet]:
    news, talks = partial(read_news, data), read_talks(data)
    plans = {
        "de-fr": (news("de", "fr"), 0, 150, ORDINARY),
        "zh-en free": (news("zh", "en"), 200, 250, FREE),
        "fa-en": (news("fa", "en"), 500, 200, ORDINARY),
        "sl-en lossy": (news("sl", "en"), 700, 200, LOSSY),
        "ru-fr free": (news("ru", "fr"), 900, 150, FREE),
        "zh-de": (news("zh", "de"), 1100, 150, ORDINARY),
        "talks": (talks, 1000, 300, ORDINARY),
        "talks free": (talks, 3000, 350, FREE),
        "talks lossy": (talks, 5000, 150, LOSSY),
    }
    derived = [
        derive(name, pairs[start : start + size], pairs[-400:], damage)
        for name, (pairs, start, size, damage) in plans.items()
    ]
    return [*textberg_dev(data / "sentences" / "textberg"), *derived]


def textberg_dev(folder: Path) -> list[TuningSet]:
    """The development article, whole and in halves, since a short text leaves less to learn from."""
    source, target = ((folder / f"dev.{language}").read_text("utf-8").splitlines() for language in ("de", "fr"))
    gold = [(link.source, link.target) for link in read_links(folder / "dev.defr")]
    middle = next(n for n in range(len(gold) // 2, len(gold)) if all(len(side) == 1 for side in gold[n]))
    (row,), (column,) = gold[middle]
    later = [(tuple(i - row for i in rows), tuple(j - column for j in columns)) for rows, columns in gold[middle:]]
    return [
        TuningSet("dev", source, target, gold),
        TuningSet("dev first half", source[:row], target[:column], gold[:middle]),
        TuningSet("dev second half", source[row:], target[column:], later),
    ]


def ciphered(one: TuningSet) -> TuningSet:
    """With no spelling in common, as between two scripts or in prose without names and numbers."""
    return one._replace(name=f"{one.name}, ciphered", source=[line.translate(CIPHER) for line in one.source])


def derive(name: str, pairs: list[tuple[str, ...]], foreign: list[tuple[str, ...]], damage: Damage) -> TuningSet:
    chance = random.Random(name)
    made = TuningSet(name, [], [], [])

    def add(*sides: list[str]) -> None:
        texts = made.source, made.target
        rows, columns = (tuple(range(len(text), len(text) + len(new))) for text, new in zip(texts, sides, strict=True))
        made.gold.append((rows, columns))
        for text, new in zip(texts, sides, strict=True):
            text.extend(new)

    def add_alone(pair: tuple[str, ...], side: int) -> None:
        add(*([pair[which]] if which == side else [] for which in range(2)))

    waiting = pairs[::-1]
    while waiting:
        sides = [[line] for line in waiting.pop()]
        side = chance.randrange(2)
        if chance.random() < damage.block:
            start = chance.randrange(len(foreign) - 30)
            for pair in foreign[start : start + chance.randint(3, 30)]:
                add_alone(pair, side)
        if chance.random() < damage.drop:
            add_alone((sides[0][0], sides[1][0]), side)
            continue
        parts = [_SENTENCE.split(lines[0]) for lines in sides]
        if len(parts[0]) == len(parts[1]) > 1:
            for source, target in zip(*parts, strict=True):
                add([source], [target])
            continue
        if min(map(len, parts)) == 1 and max(map(len, parts)) < 5:
            sides = parts
        if len(sides[0]) == len(sides[1]):
            _damage(sides, waiting, side, damage, chance)
        add(*sides)
    return made


def _damage(
    sides: list[list[str]], waiting: list[tuple[str, ...]], side: int, damage: Damage, chance: random.Random
) -> None:
    shifted = chance.random() < damage.shift and bool(waiting) and len(_cut(waiting[-1][side], chance)) > 1
    if shifted:
        following = waiting.pop()
        opening, rest = _cut(following[side], chance)
        sides[side] = [_joined(sides[side][0], opening), rest]
        sides[1 - side].append(following[1 - side])
        return
    side = chance.choices(range(2), damage.merge)[0]
    while waiting and len(sides[1 - side]) < 4 and chance.random() < sum(damage.merge):
        following = waiting.pop()
        sides[side] = [_joined(sides[side][0], following[side])]
        sides[1 - side].append(following[1 - side])
    side = chance.choices(range(2), damage.cut)[0]
    while len(sides[1 - side]) == 1 and len(sides[side]) < 4 and chance.random() < sum(damage.cut):
        sides[side][-1:] = _cut(sides[side][-1], chance)


def _joined(first: str, second: str) -> str:
    if first.endswith("。"):
        return f"{first[:-1]}，{second}"
    return f"{first.rstrip('.')}, {second[:1].lower()}{second[1:]}"


def _cut(sentence: str, chance: random.Random) -> list[str]:
    """Two sentences from one, at a clause, with nothing to give the cut away."""
    places = [found for found in _CLAUSE.finditer(sentence) if 10 < found.start() < len(sentence) - 10]
    if not places:
        return [sentence]
    place = chance.choice(places)
    first, second = sentence[: place.start() - 1], sentence[place.end() :]
    return [first + ("." if place[0] else "。"), second[0].upper() + second[1:]]
