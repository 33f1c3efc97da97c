"""Check that document scores are honest: on each set whole, at low overlap, and against an unrelated collection."""

import argparse
import logging
import random
from itertools import pairwise
from pathlib import Path

import numpy as np

from crosspair import align_documents, evaluate_pairs
from crosspair.formats.pairs import read_pairs
from crosspair.inputs import load_corpus

BANDS = (0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1.01)


def texts(path: Path) -> dict[str, str]:
    corpus = load_corpus(path, "benchmark")
    return dict(zip(corpus.ids, corpus.texts, strict=True))


def thinned(source: dict, target: dict, gold: list, kept: float) -> tuple[dict, dict, list]:
    """All but a share of the pairs lose one side or the other."""
    gold = random.Random(0).sample(gold, len(gold))
    count = round(kept * len(gold))
    lost = {pair[0] for pair in gold[count::2]}, {pair[1] for pair in gold[count + 1 :: 2]}
    sides = ({k: v for k, v in side.items() if k not in ids} for side, ids in zip((source, target), lost, strict=True))
    return *sides, gold[:count]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("unrelated", type=Path, help="documents in the target language, on other subjects")
    parser.add_argument("sets", nargs="+", type=Path, help="folders with src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    strangers, outcomes = texts(arguments.unrelated), {1: [], 0.05: []}
    print("| Set | F1 | F1 at 5% overlap | Pairs with unrelated text |\n|---|--:|--:|--:|")
    for folder in arguments.sets:
        whole = texts(folder / "src.jsonl.gz"), texts(folder / "tgt.jsonl.gz"), read_pairs(folder / "gold.tsv")
        cells = []
        for kept, seen in outcomes.items():
            source, target, gold = thinned(*whole, kept)
            pairs, right = align_documents(source, target, min_score=BANDS[0]), set(gold)
            seen += [(pair.score, pair[:2] in right) for pair in pairs]
            cells.append(f"{evaluate_pairs([pair for pair in pairs if pair.score >= 0.5], gold).f1:.3f}")
        print(f"| {folder.name} | {' | '.join(cells)} | {len(align_documents(whole[0], strangers))} |", flush=True)

    print("\n| Score | Whole: mean score, share right (pairs) | At 5% overlap |\n|---|---|---|")
    for low, high in pairwise(BANDS):
        bands = (np.array([row for row in seen if low <= row[0] < high]).reshape(-1, 2) for seen in outcomes.values())
        cells = [
            f"{band[:, 0].mean():.2f}, {band[:, 1].mean():.2f} ({len(band):,})" if len(band) else "" for band in bands
        ]
        print(f"| {low} to {min(high, 1)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
