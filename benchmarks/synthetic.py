"""Make a large synthetic document set, in which each document joins a random couple of a real set's pairs.

Every half recurs in many documents, so each has dozens of rivals that share half its text.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
import orjson

from crosspair.formats.pairs import read_pairs

PARTNERED = 0.8  # of the sources


def make_set(real: Path, folder: Path, sources: int, targets: int, files: int) -> None:
    texts = [
        {record["id"]: record["text"] for record in map(orjson.loads, gzip.decompress(path.read_bytes()).splitlines())}
        for path in (real / "src.jsonl.gz", real / "tgt.jsonl.gz")
    ]
    pairs = [(texts[0][source], texts[1][target]) for source, target in read_pairs(real / "gold.tsv")]
    rng, shared = np.random.default_rng(0), round(PARTNERED * sources)
    couples = np.transpose(
        np.divmod(rng.choice(len(pairs) ** 2, sources + targets - shared, replace=False), len(pairs))
    )
    numbers = np.arange(sources), np.concatenate([np.arange(shared), np.arange(sources, len(couples))])
    for side, name in enumerate(("src", "tgt")):
        (folder / name).mkdir(parents=True)
        for part, chosen in enumerate(np.array_split(rng.permutation(numbers[side]), files)):
            with (folder / name / f"{part:03}.jsonl").open("wb") as stream:
                for number, (first, second) in zip(chosen.tolist(), couples[chosen].tolist(), strict=True):
                    record = {"id": f"{name}{number}", "text": f"{pairs[first][side]}\n{pairs[second][side]}"}
                    stream.write(orjson.dumps(record) + b"\n")
    (folder / "gold.tsv").write_text("".join(f"src{number}\ttgt{number}\n" for number in range(shared)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("folder", type=Path, help="gets the folders src and tgt, and gold.tsv")
    parser.add_argument("--sources", type=int, default=500_000)
    parser.add_argument("--targets", type=int, default=650_000)
    parser.add_argument("--files", type=int, default=32, help="for each side")
    make_set(**vars(parser.parse_args()))
