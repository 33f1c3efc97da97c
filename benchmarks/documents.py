"""Time `crosspair docs` beside Bitextor's docalign, and score both."""

import argparse
import tempfile
from pathlib import Path

import peers
from timing import CROSSPAIR, side_by_side

from crosspair import evaluate_pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docalign", type=Path, help="the built program")
    parser.add_argument("folder", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("dictionary", type=Path, help="for docalign: a source word, a tab and its best translation")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    folder = arguments.folder
    with tempfile.TemporaryDirectory() as scratch:
        results = {name: Path(scratch, f"{name}.tsv") for name in ("crosspair", "docalign")}
        sides = folder / "src.jsonl.gz", folder / "tgt.jsonl.gz"
        commands = {
            "crosspair": [CROSSPAIR, "docs", *sides, "--threads", 2, "-o", results["crosspair"]],
            "docalign": peers.command(
                peers.docalign, arguments.docalign, *sides, arguments.dictionary, results["docalign"]
            ),
        }
        costs = side_by_side(commands, arguments.repeats)
        for name, cost in costs.items():
            print(f"{name}: {cost}, F1 {evaluate_pairs(results[name], folder / 'gold.tsv').f1:.4f}")
    print(f"crosspair is {costs['docalign'].seconds / costs['crosspair'].seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
