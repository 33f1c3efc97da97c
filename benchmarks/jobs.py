"""Time every job's default method through the command and the library, beside its peer, at three sizes.

Give it a document set and a bitext that the product was not tuned to. A peer whose program is not given is left out.
The other scripts here compare accuracy.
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
import peers
from timing import CROSSPAIR, measure

import crosspair
from crosspair.formats.pairs import read_pairs

SIZES = {"small": 0.003, "usual": 0.1, "ten times": 1}


class Job(NamedTuple):
    command: list[object]
    call: Callable[[], object]
    peer_name: str = ""
    peer: list[object] | None = None


def write_inputs(documents: Path, bitext: Path, share: float, folder: Path) -> None:
    def part(rows: list) -> list:
        return rows[:: round(1 / share)]

    def write(name: str, rows: list) -> None:
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")

    gold = part(read_pairs(documents / "gold.tsv"))
    for side, name in enumerate(("src", "tgt")):
        texts = peers.read(documents / f"{name}.jsonl.gz")
        records = [orjson.dumps({"id": pair[side], "text": texts[pair[side]]}) for pair in gold]
        for end, step in ("", 1), ("-few", 5 if side else 50):
            (folder / f"{name}{end}.jsonl.gz").write_bytes(gzip.compress(b"\n".join(records[::step]), 1))
    write("pairs.tsv", gold)
    rows = [line.split("\t") for line in part(gzip.decompress(bitext.read_bytes()).decode().split("\n")[:-1])]
    write("bitext.tsv", rows)
    for side, name in enumerate(("src", "tgt")):
        write(f"{name}.txt", [[row[side]] for row in rows if len(row[1].split()) <= 2])
    write("queries.tsv", [[str(number), row[1]] for number, row in enumerate(rows[::10])])


def jobs_in(folder: Path, given: argparse.Namespace) -> dict[str, Job]:
    ends = ".jsonl.gz", "-few.jsonl.gz", ".txt"
    sides, few, lists = ([folder / f"{side}{end}" for side in ("src", "tgt")] for end in ends)
    pairs, bitext, queries, index = (folder / name for name in ("pairs.tsv", "bitext.tsv", "queries.tsv", "index"))
    out, run, theirs = ["-o", folder / "out.tsv"], folder / "run", folder / "peer.tsv"
    programs = given.docalign, given.hunalign, given.fast_align

    def peer(*arguments: object) -> list[object] | None:
        return None if None in arguments else peers.command(*arguments)

    return {
        "docs": Job(
            ["docs", *sides, *out],
            lambda: crosspair.align_documents(*sides),
            "docalign",
            peer(peers.docalign, given.docalign, *sides, given.dictionary, theirs),
        ),
        "sentences": Job(
            ["sentences", *sides, "--pairs", pairs, *out],
            lambda: crosspair.align_sentences(*sides, pairs=pairs).rows,
            "hunalign",
            peer(peers.hunalign, given.hunalign, *sides, pairs, theirs),
        ),
        "lexicon": Job(
            ["lexicon", bitext, *out],
            lambda: crosspair.learn_lexicon(bitext),
            "fast_align",
            peer(peers.fast_align, given.fast_align, bitext, theirs),
        ),
        "align": Job(
            ["align", *sides, "-o", run],
            lambda: crosspair.align(*sides, run),
            "those three in turn",
            peer(peers.all_three, *programs, *sides, given.dictionary, theirs),
        ),
        "terms align": Job(
            ["terms", "align", *lists, *out],
            lambda: crosspair.align_terms(*lists),
            "LaBSE",
            peer(peers.labse_terms, *lists, theirs),
        ),
        "terms extract": Job(["terms", "extract", bitext, *out], lambda: crosspair.extract_terms(bitext)),
        "index": Job(
            ["index", sides[1], "-o", index],
            lambda: crosspair.Index.build(sides[1], index),
            "bm25s",
            peer(peers.bm25s_index, sides[1], folder / "bm25s"),
        ),
        "search": Job(
            ["search", index, "--queries", queries, "--top", 10, "-o", folder / "run.trec"],
            lambda: crosspair.Index(index).search(queries, top=10),
            "bm25s",
            peer(peers.bm25s_search, folder / "bm25s", queries, theirs),
        ),
        "reuse detect": Job(
            ["reuse", "detect", *few, *out],
            lambda: crosspair.detect_reuse(*few),
            "LaBSE",
            peer(peers.labse_reuse, *few, theirs),
        ),
    }


def time_job(name: str, folders: list[Path], given: argparse.Namespace) -> None:
    """Print a row for each size."""
    jobs_in(folders[0], given)[name].call()  # imports and compiles
    earlier, peer_seconds = None, 0.0
    for size, folder in zip(SIZES, folders, strict=True):
        job = jobs_in(folder, given)[name]
        shutil.rmtree(folder / "run", ignore_errors=True)  # or `align` would resume
        cost = measure([CROSSPAIR, *job.command, "-q"])
        shutil.rmtree(folder / "run", ignore_errors=True)
        start = time.perf_counter()
        job.call()
        figures = cost.seconds, time.perf_counter() - start, cost.megabytes
        cells = [f"{figures[0]:.1f}", f"{figures[1]:.2f}", f"{figures[2]:,.0f}"]
        if size == "ten times":
            cells = [f"{cell} ({now / then:.1f})" for cell, now, then in zip(cells, figures, earlier, strict=True)]
        earlier, beside = figures, ["", "", ""]
        if job.peer and peer_seconds < given.peer_seconds:
            peer_seconds = measure(job.peer).seconds
            beside = [job.peer_name, f"{peer_seconds:.1f}", f"{peer_seconds / cost.seconds:.1f}"]
        print("|", " | ".join([f"`{name}`", size, *cells, *beside]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("bitext", type=Path, help="a .tsv.gz of interface messages, whose short ones serve as terms")
    for program in "--docalign", "--hunalign", "--fast-align":
        parser.add_argument(program, type=Path, help="the built program")
    parser.add_argument("--dictionary", type=Path, help="for docalign: a source word, a tab and its best translation")
    parser.add_argument(
        "--peer-seconds", type=float, default=1000, help="a peer that takes longer gets no larger input"
    )
    parser.add_argument("--jobs", nargs="+", help="default: all. `search` needs `index` before it")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    print("| Job | Size | Command, s | Library, s | MB | Peer | Peer, s | Times as fast |")
    print("|---|---|--:|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in SIZES]
        for folder, share in zip(folders, SIZES.values(), strict=True):
            folder.mkdir()
            write_inputs(given.documents, given.bitext, share, folder)
        for name in given.jobs or jobs_in(folders[0], given):
            time_job(name, folders, given)


if __name__ == "__main__":
    main()
