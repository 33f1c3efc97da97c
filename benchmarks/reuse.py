"""Time and score `crosspair reuse detect`.

peer FOLDER              beside LaBSE over every sentence, with a margin and merging
single FOLDER            each suspicious document alone, so that none learns from another
index FOLDER DOCUMENTS   one document of 10,000 words against an index of the set's sources and further documents
subject DATA             texts whose subject is their source's: independent articles, and real cases with no host

FOLDER holds suspicious.jsonl.gz, sources.jsonl.gz and gold.tsv. DATA is ../shared/data.
"""

import argparse
import gzip
import json
import logging
import os
import statistics
import subprocess
import tempfile
import zlib
from collections import Counter
from itertools import groupby
from pathlib import Path

import peers
from peers import MODEL, read
from timing import CROSSPAIR, measure


def scores(result: object, gold: object) -> str:
    from crosspair.evaluation.reuse import evaluate_reuse

    row = evaluate_reuse(result, gold)[0]
    shares = f"plagdet {row.plagdet:.3f}, precision {row.precision:.3f}, recall {row.recall:.3f}"
    return f"{shares}, {row.innocent_flagged} innocent flagged"


def beside_peer(folder: Path, scratch: Path) -> None:
    from crosspair.formats.cache import cache_folder

    # The compact token table is kept, as a user has it after one run. Embeddings start empty.
    (scratch / "cache").mkdir()
    for kept in cache_folder("").glob("vectors*"):
        (scratch / "cache" / kept.name).symlink_to(kept)
    os.environ["CROSSPAIR_CACHE"] = str(scratch / "cache")
    result = scratch / "passages.tsv"
    sides = folder / "suspicious.jsonl.gz", folder / "sources.jsonl.gz"
    detect = [CROSSPAIR, "reuse", "detect", *sides, "-qo", result]
    commands = {
        "LaBSE over every sentence": (peers.command(peers.labse_reuse, *sides, result), 1),
        "no resource": (detect, 3),
        "vectors": ([*detect, "--vectors", MODEL], 3),
        "encoder": ([*detect, "--encoder", MODEL], 1),
    }
    peer = None
    for name, (command, repeats) in commands.items():
        cost = statistics.median_low(measure(command) for _ in range(repeats))
        peer = peer or cost
        ratios = (
            f"{peer.seconds / cost.seconds:.1f} times as fast, {peer.cpu_seconds / cost.cpu_seconds:.1f} in CPU time"
        )
        print(f"{name}: {cost}; {ratios}; {scores(result, folder / 'gold.tsv')}", flush=True)


def one_at_a_time(folder: Path, vectors: str | None) -> None:
    from crosspair.inputs import load_corpus
    from crosspair.reuse.detect import detect_reuse

    sources = load_corpus(folder / "sources.jsonl.gz", "source")
    documents = read(folder / "suspicious.jsonl.gz").items()
    found = [row for id_, text in documents for row in detect_reuse({id_: text}, sources, vectors=vectors)]
    print(f"{folder.name}: {scores(found, folder / 'gold.tsv')}")


def on_one_subject(data: Path, vectors: str | None) -> None:
    from crosspair.formats.pairs import read_pairs
    from crosspair.reuse.detect import detect_reuse

    wiki = data / "docs" / "wiki-de"
    ours, theirs = read(wiki / "src.jsonl.gz"), read(wiki / "tgt.jsonl.gz")
    unfitted = [pair for pair in read_pairs(wiki / "gold.tsv") if zlib.crc32(pair[0].encode()) % 2]
    options = {"vectors": vectors, "suspicious_lang": "de", "sources_lang": "en"}
    flagged = [one for one, other in unfitted if detect_reuse([ours[one]], [theirs[other]], **options)]
    print(f"{len(unfitted)} pairs of articles, each alone; flagged:", *flagged)
    with gzip.open(data / "reuse" / "vroniplag" / "pairs.jsonl.gz", "rt", encoding="utf-8") as lines:
        cases = [case for case in map(json.loads, lines) if case["suspicious_lang"] == "de"]
    rows = detect_reuse(*([case[side] for case in cases] for side in ("suspicious", "source")), **options)
    alone, in_works = {row.source_id for row in rows if row.source_id == row.suspicious_id}, 0
    for work in {case["work"] for case in cases}:
        own = [case for case in cases if case["work"] == work]
        thesis = "\n\n".join(case["suspicious"] for case in own)
        in_works += len({row.source_id for row in detect_reuse([thesis], [case["source"] for case in own], **options)})
    print(f"{len(cases)} real cases: {len(alone)} found as documents of their own, {in_works} joined by work")
    short_passages(data / "news" / "ntrex", vectors)


def short_passages(ntrex: Path, vectors: str | None) -> None:
    """The first half of an article, with a few translated sentences of its second half, which is a source."""
    from crosspair.reuse.detect import detect_reuse

    def articles(language: str) -> list[list[str]]:
        lines = zip(
            *((ntrex / f"{name}.txt").read_text("utf-8").splitlines() for name in ("doc_ids", language)), strict=True
        )
        whole = ([line for _, line in rows] for _, rows in groupby(lines, lambda row: row[0]))
        return [lines for lines in whole if len(lines) >= 20][:24]

    sources = [" ".join(lines[len(lines) // 2 :]) for lines in articles("en")]
    for language, size in ("de", 3), ("de", 5), ("fr", 3):
        outcomes: Counter[str] = Counter()
        for number, lines in enumerate(articles(language)):
            half = len(lines) // 2
            parts = lines[: half // 2], lines[half + 2 : half + 2 + size], lines[half // 2 : half]
            found = detect_reuse(["\n\n".join(map(" ".join, parts))], sources, vectors=vectors)
            right = any(row.source_id == str(number) for row in found)
            outcomes["found" if right else "too thin to judge" if found.caveat else "cleared"] += 1
        print(f"{size} sentences in {language}: {dict(outcomes)}")


def against_index(folder: Path, others: Path, vectors: str | None, scratch: Path) -> None:
    from crosspair.formats.pan import read_cases

    sources = read(folder / "sources.jsonl.gz") | read(others)
    lines = (json.dumps({"id": id_, "text": text}) + "\n" for id_, text in sources.items())
    (scratch / "sources.jsonl").write_text("".join(lines), "utf-8")
    options = ["--vectors", vectors] if vectors else []
    subprocess.run([CROSSPAIR, "index", scratch / "sources.jsonl", "-qo", scratch / "index", *options], check=True)
    cases, thesis, gold = read_cases(folder / "gold.tsv"), "", []
    for id_, text in read(folder / "suspicious.jsonl.gz").items():
        if len(thesis.split()) < 10_000:
            gold += [("thesis.txt", len(thesis) + case[1], *case[2:6]) for case in cases if case.suspicious_id == id_]
            thesis += text + "\n\n"
    (scratch / "thesis.txt").write_bytes(thesis.encode())
    command = [CROSSPAIR, "reuse", "detect", scratch / "thesis.txt", scratch / "index", "-qo", scratch / "found.tsv"]
    cost = statistics.median_low(measure(command) for _ in range(3))
    print(f"{len(thesis.split()):,} words against {len(sources):,} documents: {cost}; {len(gold)} cases")
    print(scores(scratch / "found.tsv", gold))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["peer", "single", "index", "subject"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("documents", type=Path, nargs="?")
    parser.add_argument("--vectors")
    arguments = parser.parse_args()
    logging.getLogger("crosspair").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.what == "peer":
            beside_peer(arguments.folder, Path(scratch))
        elif arguments.what == "single":
            one_at_a_time(arguments.folder, arguments.vectors)
        elif arguments.what == "subject":
            on_one_subject(arguments.folder, arguments.vectors)
        else:
            against_index(arguments.folder, arguments.documents, arguments.vectors, Path(scratch))


if __name__ == "__main__":
    main()
