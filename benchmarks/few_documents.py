"""How often a handful of documents a side is paired wrongly, and how often a right pair among them is missed."""

import argparse
import logging
import random
from pathlib import Path

import peers

import crosspair
from crosspair.formats.pairs import read_pairs

SIZES = 1, 2, 4, 8
DOCUMENTS = 40  # from each set, at each size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+", help="each holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    sets, chance = [], random.Random(0)
    for folder in parser.parse_args().sets:
        sources, targets = (peers.read(folder / f"{side}.jsonl.gz") for side in ("src", "tgt"))
        sets.append([(sources[one], targets[other]) for one, other in read_pairs(folder / "gold.tsv")])
    logging.disable(logging.WARNING)
    print("| Documents a side | Sources | Paired with an unrelated text | Not paired with their translation |")
    print("|--:|--:|--:|--:|")
    for size in SIZES:
        draws = [chance.sample(pairs, 2 * size) for pairs in sets for _ in range(DOCUMENTS // size)]
        invented = missed = 0
        for sources, targets in (zip(*drawn, strict=True) for drawn in draws):
            invented += len(crosspair.align_documents(sources[:size], targets[size:]))
            missed += size - sum(
                pair[0] == pair[1] for pair in crosspair.align_documents(sources[:size], targets[:size])
            )
        print(f"| {size} | {len(draws) * size} | {invented} | {missed} |")


if __name__ == "__main__":
    main()
