"""Draws varied alignment tasks from real document sets, so that a prior meets every size, overlap and kind of mess."""

import random
from bisect import bisect
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from crosspair.formats.pairs import read_pairs
from crosspair.formats.readers import read_documents
from crosspair.formats.records import ReadOptions

Pair = tuple[str, str]


@dataclass(frozen=True)
class Pool:
    """Translated pairs, in order of their target text, which keeps near-duplicates together."""

    family: str
    pairs: list[Pair]
    strays: list[str]  # targets with no source, also in order

    @staticmethod
    def load(path: Path) -> "Pool":
        """A folder with `src.jsonl.gz`, `tgt.jsonl.gz` and `gold.tsv`, or one language's file of NTREX."""
        if path.is_dir():
            source, target = (
                {document.id: document.text for document in read_documents(path / name, ReadOptions())}
                for name in ("src.jsonl.gz", "tgt.jsonl.gz")
            )
            pairs = [(source[one], target[other]) for one, other in read_pairs(path / "gold.tsv")]
            strays = sorted(set(target.values()) - {text for _, text in pairs})
            return Pool(path.name.partition("-")[0], sorted(pairs, key=lambda pair: pair[1]), strays)
        files = path, path.with_name("en.txt"), path.with_name("doc_ids.txt")
        rows = zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True)
        articles = (list(zip(*lines, strict=True)) for _, lines in groupby(rows, key=lambda row: row[2]))
        return Pool("news", [("\n".join(source), "\n".join(target)) for source, target, _ in articles], [])


class Task(NamedTuple):
    sources: list[str]
    targets: list[str]
    pair_count: int  # source i translates target i below this
    known: list[Pair]  # other pairs, from which to learn the kind of lexicon that a user might bring

    def reversed(self) -> "Task":
        return Task(self.targets, self.sources, self.pair_count, [pair[::-1] for pair in self.known])


def draw_task(pools: list[Pool], rng: random.Random) -> Task:
    pool, pairs = _drawn_pool(pools, rng)
    size = rng.randint(1, 8) if rng.random() < 0.25 else int(10 ** rng.uniform(1, 3.7))
    size = min(size, len(pairs), 1_500_000 * len(pairs) // sum(len(target) for _, target in pairs))
    start = rng.randint(0, len(pairs) - size)
    chosen = pairs[start : start + size] if rng.random() < 0.6 else rng.sample(pairs, size)
    rest = sorted(set(pairs) - set(chosen))
    known = rng.sample(rest, min(len(rest), int(10 ** rng.uniform(1.5, 3)))) if rng.random() < 0.12 else []

    rng.shuffle(chosen)
    overlap = rng.choice([0, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1])
    sources, targets, kept, _ = _with_overlap(chosen, overlap, rng.uniform(0.1, 0.9))
    others = [other for other in pools if other.family != pool.family]
    if others and rng.random() < 0.08:
        strangers = rng.choice(others).pairs
        targets, kept = [target for _, target in rng.sample(strangers, min(size, len(strangers), 500))], 0
    elif rng.random() < 0.2:
        targets += [target for _, target in rng.sample(rest, min(len(rest), int(10 ** rng.uniform(1, 3.3))))]
    elif pairs is pool.pairs and rng.random() < 0.4:
        low, high = (bisect(pool.strays, edge(target for _, target in chosen)) for edge in (min, max))
        targets += rng.sample(pool.strays[low:high], min(high - low, 4 * size, 4000))
    return _messy(Task(sources, targets, kept, known), pool, rng)


def handful_task(pools: list[Pool], most: int, rng: random.Random) -> Task:
    """A few documents a side, often just one, and as often unrelated as not."""
    pool, pairs = _drawn_pool(pools, rng)
    sizes = [int((most + 1) ** rng.random()) for _ in range(2)]
    sizes = sizes[:1] * 2 if rng.random() < 0.5 else sizes
    kept = rng.choice([0, 0, min(sizes), min(sizes), rng.randint(0, min(sizes))])
    count = sum(sizes) - kept
    start = rng.randint(0, len(pairs) - count)
    chosen = rng.sample(pairs[start : start + count] if rng.random() < 0.25 else pairs, count)
    known = rng.sample(pairs, min(len(pairs), 200)) if rng.random() < 0.05 else []
    sources, targets = chosen[: sizes[0]], chosen[:kept] + chosen[sizes[0] :]
    task = Task(
        [text for text, _ in sources], [text for _, text in targets], kept, [p for p in known if p not in chosen]
    )
    return _messy(task, pool, rng)


def _drawn_pool(pools: list[Pool], rng: random.Random) -> tuple[Pool, list[Pair]]:
    family = rng.choice(sorted({pool.family for pool in pools}))
    pool = rng.choice([pool for pool in pools if pool.family == family])
    cut = rng.random() < (0.6 if family == "news" else 0.2)
    return pool, _snippets(pool.pairs, rng.randint(1, 4)) if cut else pool.pairs


def _messy(task: Task, pool: Pool, rng: random.Random) -> Task:
    sources, targets, kept, known = task
    if rng.random() < 0.3:
        loss, affected = rng.uniform(0.03, 0.25), rng.uniform(0.1, 1)
        sources, targets = (
            [_abridged(text, loss, rng) if rng.random() < affected else text for text in side]
            for side in (sources, targets)
        )
    if rng.random() < 0.15:
        sources, targets = _framed(sources, targets, pool, rng)
    task = Task(sources, targets, kept, known)
    return task.reversed() if rng.random() < 0.4 else task


def whole_task(pool: Pool, overlap: float, rng: random.Random) -> Task:
    """As much of a set as is quick to align, with its large families of near-duplicates."""
    pairs = rng.sample(pool.pairs, len(pool.pairs))
    task = _with_overlap(pairs[:8000], overlap, 0.5)
    return task._replace(targets=task.targets + [target for _, target in pairs[8000:]] + pool.strays)


def comparable_task(pools: list[Pool], rng: random.Random) -> Task:
    """Pairs that share a subject and few sentences or none: each side keeps other lines of one document."""
    family = rng.choice(sorted({pool.family for pool in pools} - {"ddtp"}) + ["news"] * 2)  # descriptions are too short
    pool = rng.choice([pool for pool in pools if pool.family == family] or pools)
    lined = [(source.split("\n"), target.split("\n")) for source, target in pool.pairs]
    lined = [(here, there) for here, there in lined if len(here) == len(there) >= 6]
    lined = rng.sample(lined, min(len(lined), int(10 ** rng.uniform(0.8, 3.2))))
    titled, shared = rng.random(), rng.uniform(0, 0.15)
    pairs = []
    for here, there in lined:
        draws = [0.5 if rng.random() < titled else 1] + [rng.random() for _ in here[1 : rng.randint(6, 24)]]
        source = [line for line, draw in zip(here, draws, strict=False) if draw <= 0.5 + shared / 2]
        target = [line for line, draw in zip(there, draws, strict=False) if draw >= 0.5 - shared / 2]
        pairs.append(("\n".join(source), "\n".join(target)))
    task = _with_overlap(pairs, rng.uniform(0.3, 1), rng.uniform(0.2, 0.8))
    return task.reversed() if rng.random() < 0.4 else task


def _with_overlap(pairs: list[Pair], overlap: float, lone_sources: float) -> Task:
    """The first pairs keep both sides; of the rest, a share keep their source and the others their target."""
    kept = round(overlap * len(pairs))
    split = kept + round((len(pairs) - kept) * lone_sources)
    return Task(
        [source for source, _ in pairs[:split]], [target for _, target in pairs[:kept] + pairs[split:]], kept, []
    )


def _snippets(pairs: list[Pair], lines: int) -> list[Pair]:
    """Runs of lines as documents of their own, whose neighbours share their subject."""
    snippets = []
    for source, target in pairs[:: 1 + len(pairs) // 3000]:
        here, there = source.split("\n"), target.split("\n")
        if len(here) == len(there):
            runs = (slice(start, start + lines) for start in range(0, len(here), lines))
            snippets += [(" ".join(here[run]), " ".join(there[run])) for run in runs]
    by_target = {target: source for source, target in snippets if len(target) > 60 and source != target}
    return list({source: target for target, source in by_target.items()}.items())


def _abridged(text: str, loss: float, rng: random.Random) -> str:
    lines = text.split("\n")
    return text if len(lines) < 5 else "\n".join(line for line in lines if rng.random() > loss) or text


def _framed(sources: list[str], targets: list[str], pool: Pool, rng: random.Random) -> tuple[list[str], list[str]]:
    """Put the same menu and footer around every page: translated, different, or on one side only."""
    head, foot, other = (tuple(text[:600] for text in rng.choice(pool.pairs)) for _ in range(3))
    above, below = rng.choice([(head[0], foot[0]), (head[0], other[0]), ("", "")])
    return [f"{above}\n{text}\n{below}" for text in sources], [f"{head[1]}\n{text}\n{foot[1]}" for text in targets]
