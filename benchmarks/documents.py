"""Time `crosspair docs` beside Bitextor's docalign, and score both.

docalign needs lower-cased tokens in base64 with the source translated, so its time includes one Python pass that
makes them. Training its dictionary does not count.
"""

import argparse
import base64
import gzip
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import CROSSPAIR, side_by_side

WORD = re.compile(r"\w+")


def prepare(documents: Path, dictionary: dict[str, str], prepared: Path) -> list[str]:
    ids = []
    with gzip.open(documents, "rt", encoding="utf-8") as lines, prepared.open("wb") as output:
        for record in map(json.loads, lines):
            ids.append(record["id"])
            words = [dictionary.get(word, word) for word in WORD.findall(record["text"].lower())]
            output.write(base64.b64encode(" ".join(words).encode()) + b"\n")
    return ids


def run_docalign(docalign: Path, folder: Path, dictionary: Path, output: Path) -> None:
    translations = dict(line.split("\t")[:2] for line in dictionary.read_text("utf-8").splitlines())
    prepared = output.with_name("source.b64"), output.with_name("target.b64")
    sources = prepare(folder / "src.jsonl.gz", translations, prepared[0])
    targets = prepare(folder / "tgt.jsonl.gz", {}, prepared[1])
    command = [docalign, "-j", "2", "-n", "1", "--max_count", "10000", *prepared]
    rows = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()[1:]
    pairs = (f"{sources[int(one) - 1]}\t{targets[int(other) - 1]}\n" for _, one, other in map(str.split, rows))
    output.write_text("".join(pairs), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docalign", type=Path, help="the built program")
    parser.add_argument("folder", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("dictionary", type=Path, help="for docalign: a source word, a tab and its best translation")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer-output", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    peer, folder = (arguments.docalign, arguments.folder, arguments.dictionary), arguments.folder
    if arguments.peer_output:
        return run_docalign(*peer, arguments.peer_output)

    from crosspair.evaluation.pairs import evaluate_pairs

    with tempfile.TemporaryDirectory() as scratch:
        results = {name: Path(scratch, f"{name}.tsv") for name in ("crosspair", "docalign")}
        sides = folder / "src.jsonl.gz", folder / "tgt.jsonl.gz"
        commands = {
            "crosspair": [CROSSPAIR, "docs", *sides, "--threads", 2, "-o", results["crosspair"]],
            "docalign": [sys.executable, __file__, *peer, "--peer-output", results["docalign"]],
        }
        costs = side_by_side(commands, arguments.repeats)
        for name, cost in costs.items():
            print(f"{name}: {cost}, F1 {evaluate_pairs(results[name], folder / 'gold.tsv').f1:.4f}")
    print(f"crosspair is {costs['docalign'].seconds / costs['crosspair'].seconds:.1f} times as fast")
    return None


if __name__ == "__main__":
    main()
