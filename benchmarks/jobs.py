"""Time every job's default method through the command and the library: small, usual and ten times that.

Give it a document set and a bitext that the product was not tuned to. The other scripts here time the peers.
"""

import argparse
import gzip
import logging
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import orjson
from timing import CROSSPAIR, measure

import crosspair
from crosspair.formats.pairs import read_pairs
from crosspair.inputs import load_corpus

SIZES = {"small": 0.003, "usual": 0.1, "ten times": 1}


class Job(NamedTuple):
    command: list[object]
    call: Callable[[], object]


def write_inputs(documents: Path, bitext: Path, share: float, folder: Path) -> None:
    def part(rows: list) -> list:
        return rows[:: round(1 / share)]

    gold = part(read_pairs(documents / "gold.tsv"))
    for side, name in enumerate(("src", "tgt")):
        corpus = load_corpus(documents / f"{name}.jsonl.gz", name)
        texts = dict(zip(corpus.ids, corpus.texts, strict=True))
        records = [orjson.dumps({"id": pair[side], "text": texts[pair[side]]}) for pair in gold]
        (folder / f"{name}.jsonl").write_bytes(b"\n".join(records))
        (folder / f"{name}-few.jsonl").write_bytes(b"\n".join(records[:: 50 if side == 0 else 5]))
    (folder / "pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in gold), "utf-8")
    rows = [line.split("\t") for line in part(gzip.decompress(bitext.read_bytes()).decode().split("\n")[:-1])]
    (folder / "bitext.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    terms = [row for row in rows if len(row[1].split()) <= 2]
    for side, name in enumerate(("src", "tgt")):
        (folder / f"{name}.txt").write_text("".join(f"{row[side]}\n" for row in terms), "utf-8")
    (folder / "queries.tsv").write_text("".join(f"{n}\t{row[0]}\n" for n, row in enumerate(rows[::10])), "utf-8")


def jobs_in(folder: Path) -> dict[str, Job]:
    sides, few, lists = ([folder / f"{s}{end}" for s in ("src", "tgt")] for end in (".jsonl", "-few.jsonl", ".txt"))
    pairs, bitext, queries, index = (folder / name for name in ("pairs.tsv", "bitext.tsv", "queries.tsv", "index"))
    out, run = ["-o", folder / "out.tsv"], folder / "run"
    return {
        "docs": Job(["docs", *sides, *out], lambda: crosspair.align_documents(*sides)),
        "sentences": Job(
            ["sentences", *sides, "--pairs", pairs, *out], lambda: crosspair.align_sentences(*sides, pairs=pairs).rows
        ),
        "align": Job(["align", *sides, "-o", run], lambda: crosspair.align(*sides, run)),
        "lexicon": Job(["lexicon", bitext, *out], lambda: crosspair.learn_lexicon(bitext)),
        "terms align": Job(["terms", "align", *lists, *out], lambda: crosspair.align_terms(*lists)),
        "terms extract": Job(["terms", "extract", bitext, *out], lambda: crosspair.extract_terms(bitext)),
        "index": Job(["index", sides[1], "-o", index], lambda: crosspair.Index.build(sides[1], index)),
        "search": Job(
            ["search", index, "--queries", queries, "-o", folder / "run.trec"],
            lambda: crosspair.Index(index).search(queries),
        ),
        "reuse detect": Job(["reuse", "detect", *few, *out], lambda: crosspair.detect_reuse(*few)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("bitext", type=Path, help="a .tsv.gz of interface messages, whose short ones serve as terms")
    parser.add_argument("--jobs", nargs="+", help="default: all")
    parser.add_argument("--command-only", action="store_true", help="leave out the library")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    print(f"| Job | {' | '.join(SIZES)} | Time grows | Memory grows |\n|---|{'--:|' * 5}")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in SIZES]
        for folder, share in zip(folders, SIZES.values(), strict=True):
            folder.mkdir()
            write_inputs(arguments.documents, arguments.bitext, share, folder)
        for name in arguments.jobs or jobs_in(folders[0]):
            cells, costs = [], []
            jobs_in(folders[0])[name].call()  # imports and compiles
            for folder in folders:
                job = jobs_in(folder)[name]
                shutil.rmtree(folder / "run", ignore_errors=True)  # or `align` would resume
                costs.append(measure([CROSSPAIR, *job.command, "-q"]))
                cells.append(f"{costs[-1].seconds:.1f} s")
                if not arguments.command_only:
                    shutil.rmtree(folder / "run", ignore_errors=True)
                    start = time.perf_counter()
                    job.call()
                    cells[-1] += f" ({time.perf_counter() - start:.2f})"
                cells[-1] += f", {costs[-1].megabytes:,.0f} MB"
            growth = costs[2].seconds / costs[1].seconds, costs[2].megabytes / costs[1].megabytes
            print(f"| `{name}` | {' | '.join(cells)} | {growth[0]:.1f} | {growth[1]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
