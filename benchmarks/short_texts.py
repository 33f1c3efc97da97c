"""How often short unrelated texts get a sentence pair, and how often short translations get none."""

import argparse
import logging
import random
from collections import Counter
from pathlib import Path

import crosspair
from crosspair.formats.pairs import read_pairs
from crosspair.inputs import load_corpus

SIZES = {"1": (1,), "2 to 5": (2, 3, 5), "8 to 20": (8, 12, 20)}
DRAWS = 20

Document = list[tuple[str, str]]


def translated_lines(folder: Path) -> list[Document]:
    """The lines that differ, in each gold pair with equally many on both sides."""
    corpora = [load_corpus(folder / f"{name}.jsonl.gz", name) for name in ("src", "tgt")]
    texts = [dict(zip(corpus.ids, corpus.texts, strict=True)) for corpus in corpora]
    documents = []
    for pair in read_pairs(folder / "gold.tsv"):
        source, target = (list(filter(str.strip, texts[side][pair[side]].split("\n"))) for side in (0, 1))
        if len(source) == len(target):
            documents.append([lines for lines in zip(source, target, strict=True) if lines[0] != lines[1]])
    return documents


def excerpt(document: Document, size: int, chance: random.Random) -> list[list[str]]:
    start = chance.randrange(len(document) - size + 1)
    return list(map(list, zip(*document[start : start + size], strict=True)))


def pairs_up(source: list[str], target: list[str]) -> bool:
    return bool(crosspair.align_sentences(source, target, presplit=True, threads=1).pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", help="each holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    sets, chance = list(map(translated_lines, parser.parse_args().sets)), random.Random(0)
    logging.disable(logging.WARNING)
    print("| Lines a side | Draws | Unrelated, with a pair | Translated, with none |\n|---|--:|--:|--:|")
    for name, sizes in SIZES.items():
        counts: Counter[str] = Counter()
        for documents, size in ((documents, size) for documents in sets for size in sizes):
            long = [document for document in documents if len(document) >= size]
            for _ in range(DRAWS * 3 // len(sizes) if len(long) > 1 else 0):
                (source, target), (_, other) = (excerpt(one, size, chance) for one in chance.sample(long, 2))
                if set(target).isdisjoint(other):
                    counts.update(draws=1, invented=pairs_up(source, other), missed=not pairs_up(source, target))
        print(f"| {name} | {counts['draws']} | {counts['invented']} | {counts['missed']} |")


if __name__ == "__main__":
    main()
