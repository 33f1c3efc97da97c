"""Reuse planted in real parallel text, for fitting and tuning. None of it comes from `data/reuse`.

Some innocent text shares its article with a source, so that a common subject alone has to be turned down.
"""

import gzip
import json
import random
import re
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np

from crosspair.encoder import Encoder
from crosspair.formats.links import read_links
from crosspair.formats.pairs import read_pairs
from crosspair.formats.pan import Case
from crosspair.sentences.align import align_sentences
from crosspair.text.split import sentences_of

Pair = tuple[str, str]
Article = list[Pair]
Span = tuple[int, int]

KINDS = ("whole", "whole", "shortened", "reordered", "reworded", "reworded", "expanded")
_RETOLD = 0.7
_TRANSLATED, _FULL_SENTENCE = 0.74, 60  # the mean cosine of two sentences in a row, each of so many characters
_WORD = re.compile(r"[一-鿿]{1,3}|[^\s一-鿿]+\s*")
_CLAUSE = re.compile("(?<=[,،;:]) |(?<=，)")


@dataclass
class Planted:
    suspicious: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    # For each suspicious and source document, the spans that translate each other.
    beads: dict[tuple[int, int], list[tuple[Span, Span]]] = field(default_factory=lambda: defaultdict(list))


def read_pools(data: Path, debian: Path) -> dict[str, list[Article]]:
    """Articles as sentence pairs. `debian` holds sets made by `../shared/tools/debian_corpora.py`."""
    pools = {f"news-{ours}": _ntrex(data, ours, "en") for ours in ("nl", "ru", "sl", "zh")}
    pools |= {
        f"news-{ours}-{theirs}": _ntrex(data, ours, theirs)
        for ours, theirs in [("zh", "ru"), ("sl", "nl"), ("ru", "nl")]
    }
    pools["wmt-de"] = _by_line(data / "docs" / "news-de")
    german = _bitext(data, "mixed-de")
    pools |= {
        "parliament-de": _cut(german[:8600]),
        "talks-de": _cut(german[8700:19700]),
        "press-de": _cut(german[19800:]),
    }
    pools["health-fa"] = _cut(_bitext(data, "mixed-fa")[:2083], 18)
    pools["handbook-ar"] = _aligned(debian / "handbook-ar")
    pools["handbook-vi"] = _aligned(debian / "handbook-vi")
    pools["novels-zh"] = _cut(
        [pair for n in range(1, 7) for pair in _linked(data / "sentences" / "mac", f"dev00{n}", "zh", "en")]
    )
    pools["packages-fr"] = _aligned_pages(data / "pages")
    pools["copied-en"] = [[(theirs, theirs) for _, theirs in article] for article in pools["press-de"]]
    return {name: _distinct(articles) for name, articles in pools.items()}


def read_accounts(data: Path, encoder: Encoder) -> list[Pair]:
    """German and English articles that were written independently on one subject.

    They are the half of `wiki-de` whose German id has an even CRC-32, less those with a translated passage.
    """
    pairs = _documents(data / "docs" / "wiki-de", lambda id_: zlib.crc32(id_.encode()) % 2 == 0)

    def is_independent(pair: Pair) -> bool:
        sides = [sentences_of(text, language) for text, language in zip(pair, ("de", "en"), strict=True)]
        ours, theirs = (encoder.embed(own, 96) * np.c_[[len(one) >= _FULL_SENTENCE for one in own]] for own in sides)
        cosines = ours @ theirs.T
        return (cosines[:-1, :-1] + cosines[1:, 1:]).max(initial=0) < 2 * _TRANSLATED

    return list(filter(is_independent, pairs))


def _distinct(articles: list[Article]) -> list[Article]:
    """Without the sentences that nearly repeat an earlier one, which would be reuse that nobody planted."""
    seen: set[tuple[str, ...]] = set()

    def is_new(sentence: str) -> bool:
        words = re.findall(r"\w+", sentence.lower())
        phrases = set(zip(words, words[1:], words[2:], words[3:], strict=False))
        fresh = len(phrases - seen) >= 0.65 * len(phrases)
        seen.update(phrases)
        return fresh

    kept = ([pair for pair in article if is_new(pair[1])] for article in articles)
    return [article for article in kept if len(article) > 1]


def plant(
    articles: list[Article],
    suspicious: int,
    sources: int,
    rng: random.Random,
    on_topic: float = 0.4,
    guilty: bool = True,
) -> Planted:
    """Half of the suspicious documents get passages. A share of all has a source on its subject that it never uses."""
    articles = rng.sample(articles, len(articles))
    hosts, origins = articles[:suspicious], articles[suspicious : suspicious + sources]
    bystanders = []
    for number in rng.sample(range(len(hosts)), round(len(hosts) * on_topic + rng.uniform(-0.4, 0.4))):
        hosts[number], other = _parted(hosts[number], rng)
        bystanders.append(other)
        if other and rng.random() < _RETOLD:
            hosts[number] = _with_retelling(hosts[number], other, rng)
    # Some sources lend their last lines to the host, so that a passage's neighbours are on its subject.
    settings: dict[int, list[str]] = defaultdict(list)
    for number, article in enumerate(origins):
        if len(article) > 11 and rng.random() < 0.25:
            origins[number], settings[number] = article[:-4], [ours for ours, _ in article[-4:]]
    planted = Planted(sources=[" ".join(theirs for _, theirs in article) for article in origins + bystanders])
    unused = [number for number, article in enumerate(origins) if len(article) > 3]
    for number, host in enumerate(hosts):
        pieces: list[str | int] = [ours for ours, _ in host]
        for _ in range(min(rng.randint(1, 4), len(unused)) if guilty and number % 2 == 0 else 0):
            at, source = rng.randint(0, len(pieces)), unused.pop()
            pieces[at:at] = [*settings[source][:2], source, *settings[source][2:]]
        text = ""
        for piece in pieces:
            text += (
                piece if isinstance(piece, str) else _passage(planted, len(text), piece, origins[piece], host, rng)
            ) + " "
        planted.suspicious.append(text)
    return planted


def _passage(planted: Planted, offset: int, source: int, article: Article, host: Article, rng: random.Random) -> str:
    kind, size = rng.choice(KINDS), min(rng.choice([2, 3, 3, 4, 5, 6, 7, 8, 10, 13]), len(article))
    first = rng.randint(0, len(article) - size)
    chosen = list(range(first, first + size))
    if sum(len(article[line][1]) for line in chosen) < 130:
        return ""
    if kind == "shortened" or (kind == "reworded" and rng.random() < 0.4):
        chosen = [chosen[0], *(line for line in chosen[1:-1] if rng.random() > 0.33), chosen[-1]]
    if kind == "reordered":
        for _ in range(rng.choice([1, size // 2, 3 * size])):
            at = rng.randrange(size - 1)
            chosen[at : at + 2] = chosen[at + 1], chosen[at]
    starts = [sum(len(theirs) + 1 for _, theirs in article[:line]) for line in range(first, first + size + 1)]
    text, number = "", len(planted.suspicious)
    for line in chosen:
        ours = _reworded(article[line][0], article, line != chosen[-1], rng) if kind == "reworded" else article[line][0]
        if kind == "expanded":
            ours = _glossed(ours, rng.choice(article)[rng.random() < 0.5], rng)
            if text and host and rng.random() < 0.25:
                text += rng.choice(host)[0] + " "
        here = offset + len(text), offset + len(text) + len(ours)
        planted.beads[number, source].append((here, (starts[line - first], starts[line - first + 1] - 1)))
        text += ours + " "
    span = starts[0], starts[-1] - 1 - starts[0]
    planted.cases.append(Case(str(number), offset, len(text) - 1, str(source), *span, {"kind": kind}))
    return text[:-1]


def _reworded(sentence: str, article: Article, may_run_on: bool, rng: random.Random) -> str:
    """Drops a clause, swaps words for others of the article, and joins or splits sentences."""
    clauses = _CLAUSE.split(sentence)
    if len(clauses) > 1 and rng.random() < 0.35:
        del clauses[rng.randrange(len(clauses))]
    if len(clauses) > 1 and rng.random() < 0.25:
        at = rng.randrange(1, len(clauses))
        clauses[at - 1 : at + 1] = clauses[at - 1][:-1] + ".", clauses[at][:1].upper() + clauses[at][1:]
    others, share = [word for word in rng.choice(article)[0].split() if word.isalpha()], rng.uniform(0, 0.3)
    words = (rng.choice(others) if others and rng.random() < share else word for word in " ".join(clauses).split())
    text = " ".join(words)
    ending = "," if may_run_on and rng.random() < 0.15 else text[-1:] if text[-1:] in '?!。"“”»' else "."
    return text.rstrip(',،，;:.?!。"“”»') + ending


def _glossed(sentence: str, other: str, rng: random.Random) -> str:
    """Most sentences gain a few words of another, in brackets or as a clause."""
    words, added = _WORD.findall(sentence), _WORD.findall(other)[:-1]
    if len(words) < 3 or not added or rng.random() < 0.35:
        return sentence
    gloss = "".join(added[rng.randrange(len(added)) :][: rng.randint(1, 8)]).strip(" .,()")
    words.insert(rng.randrange(1, len(words)), f"({gloss}) " if rng.random() < 0.6 else f"{gloss}, ")
    return "".join(words)


def _with_retelling(host: Article, source: Article, rng: random.Random) -> Article:
    """Some of the host's sentences take up the names, terms and figures of the source's, as two encyclopedias do."""
    size = min(rng.choice([1, 1, 2, 2, 3, 4, 5]), len(host), len(source))
    at, first = rng.choice([(0, 0), (rng.randint(0, len(host) - size), rng.randint(0, len(source) - size))])
    lines = sorted(rng.sample(range(first, min(first + size + 2, len(source))), size))
    retold = [(_retold(*source[line], own, rng), "") for line, (own, _) in zip(lines, host[at:], strict=False)]
    return [*host[:at], *retold, *host[at + size :]]


def _retold(translation: str, original: str, own: str, rng: random.Random) -> str:
    words, borrowed = _WORD.findall(own), original.split()
    shared, others = rng.uniform(0.6, 1), rng.uniform(0, 0.45)
    openings = {word.lower()[:4] for word in borrowed if len(word) > 5 or not word.islower()}
    pieces, place = _WORD.findall(translation), 0
    words = words[: max(round(len(words) * rng.uniform(0.6, 1)), 3) - 1] + words[-1:]
    for number, word in enumerate(pieces[:-1]):
        is_term = word.lower()[:4] in openings or word[0].isdigit()
        if rng.random() < (shared if is_term else others * (len(word) > 4 or not word.isascii())):
            if rng.random() < 0.4:
                place = round(len(words) * min(max(number / len(pieces) + rng.gauss(0, 0.25), 0), 1))
            words.insert(min(place, len(words) - 1), word)
            place += 1
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        start = max(rng.sample(range(len(borrowed)), min(3, len(borrowed))), key=lambda at: len(borrowed[at]))
        words.insert(
            rng.randrange(len(words)), f"({' '.join(borrowed[start : start + rng.randint(1, 5)]).strip('.')}) "
        )
    return "".join(words).strip()


def _parted(article: Article, rng: random.Random) -> tuple[Article, Article]:
    """Two texts on one subject with no sentence in common."""
    stride = rng.choice([1, 1, 2, 3, max(len(article) // 2, 1)])
    halves = [[pair for line, pair in enumerate(article) if line // stride % 2 == half] for half in (0, 1)]
    return halves[0], halves[1]


def _ntrex(data: Path, ours: str, theirs: str) -> list[Article]:
    files = (
        (data / "news" / "ntrex" / f"{name}.txt").read_text("utf-8").splitlines() for name in ("doc_ids", ours, theirs)
    )
    return [[row[1:] for row in rows] for _, rows in groupby(zip(*files, strict=True), lambda row: row[0])]


def _bitext(data: Path, name: str) -> list[Pair]:
    with gzip.open(data / "bitext" / f"{name}-en.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        return [tuple(line.rstrip("\n").split("\t")) for line in lines]


def _cut(pairs: list[Pair], size: int = 28) -> list[Article]:
    return [pairs[start : start + size] for start in range(0, len(pairs) - size, size)]


def _documents(folder: Path, wanted: Callable[[str], bool] = bool) -> list[Pair]:
    sides = []
    for name in ("src", "tgt"):
        with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            sides.append({record["id"]: record["text"] for record in map(json.loads, lines)})
    return [(sides[0][ours], sides[1][theirs]) for ours, theirs in read_pairs(folder / "gold.tsv") if wanted(ours)]


def _by_line(folder: Path) -> list[Article]:
    return [list(zip(ours.split("\n"), theirs.split("\n"), strict=True)) for ours, theirs in _documents(folder)]


def _aligned(folder: Path) -> list[Article]:
    files = folder / "src.jsonl.gz", folder / "tgt.jsonl.gz"
    rows = [row for row in align_sentences(*files, pairs=folder / "gold.tsv") if row.source != row.target]
    return _cut(list({row.target: (row.source, row.target) for row in rows if len(row.target) > 30}.values()), 20)


def _aligned_pages(folder: Path) -> list[Article]:
    """Short descriptions that open with a definition, and are full of names and terms."""
    sides = []
    for language in ("fr", "en"):
        with gzip.open(folder / f"{language}.jsonl.gz", "rt", encoding="utf-8") as lines:
            sides.append(list(map(json.loads, lines)))
    english = {page["id"]: sentences_of(page["text"], "en") for page in sides[1]}
    pairs = ((sentences_of(page["text"], "fr"), english[page["counterpart"]]) for page in sides[0])
    return [list(zip(ours, theirs, strict=True)) for ours, theirs in pairs if len(ours) == len(theirs)][:380]


def _linked(folder: Path, name: str, ours: str, theirs: str) -> list[Pair]:
    here, there = ((folder / f"{name}.{language}").read_text("utf-8").splitlines() for language in (ours, theirs))
    links = (link for link in read_links(folder / f"{name}.{ours}{theirs}") if link.source and link.target)
    return [
        ("".join(here[line] for line in link.source), " ".join(there[line] for line in link.target)) for link in links
    ]
