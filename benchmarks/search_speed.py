"""Top-10 queries a second beside bm25s with its Numba back end, and the time of one query from the command line.

    pip install bm25s && python benchmarks/search_speed.py

Both tools go from query strings to document ids on one thread, with Snowball stems, after a warm-up. The collection is
the English side of `ddtp-fr`. A title's right answer is its own document; the questions are only timed.
"""

import gzip
import json
import statistics
import tempfile
import time
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from timing import CROSSPAIR, side_by_side

from crosspair.search.index import Index

DATA = Path(__file__).parents[2] / "shared" / "data"
REPEATS = 5
TITLE_STEP = 5


def peer(texts, ids):
    stemmer, model = Stemmer.Stemmer("english"), bm25s.BM25(backend="numba")
    model.index(bm25s.tokenize(texts, stemmer=stemmer, show_progress=False), show_progress=False)

    def search(queries):
        tokens = bm25s.tokenize(queries, stemmer=stemmer, return_ids=False, show_progress=False)
        return ids[model.retrieve(tokens, k=10, n_threads=1, show_progress=False).documents]

    return search


def rates(tools, queries):
    seconds = {name: [] for name in tools}
    for _ in range(REPEATS + 1):
        for name, search in tools.items():
            start = time.perf_counter()
            search(queries)
            seconds[name].append(time.perf_counter() - start)
    return [len(queries) / statistics.median(times[1:]) for times in seconds.values()]


def main():
    with gzip.open(DATA / "docs" / "ddtp-fr" / "tgt.jsonl.gz") as lines:
        documents = {record["id"]: record["text"] for record in map(json.loads, lines)}
    texts, ids = list(documents.values()), np.array(list(documents), object)
    titles, answers = [text.partition("\n")[0] for text in texts[::TITLE_STEP]], ids[::TITLE_STEP]
    lines = (DATA / "search" / "xquad" / "queries.en.tsv").read_text("utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        index = Index.build(documents, Path(folder, "index"))
        tools = {
            "crosspair": lambda queries: index.search(queries, threads=1).document_ids(),
            "bm25s": peer(texts, ids),
        }
        for name, queries in ("titles", titles), ("questions", [line.split("\t")[1] for line in lines]):
            ours, theirs = rates(tools, queries)
            print(f"{len(queries):,} {name}: crosspair {ours:,.0f} a second, bm25s {theirs:,.0f}: {ours / theirs:.2f}x")
        for name, search in tools.items():
            ranks = [list(row).index(id_) + 1 for row, id_ in zip(search(titles), answers, strict=True) if id_ in row]
            print(f"{name} on titles: MRR@10 {sum(1 / rank for rank in ranks) / len(titles):.4f},", end=" ")
            print(f"recall@10 {len(ranks) / len(titles):.4f}")
        queries = "library for reading compressed archives", "bibliothèque pour lire des archives compressées"
        for query, cost in side_by_side(
            {one: [CROSSPAIR, "search", index.path, one, "-q"] for one in queries}, 5
        ).items():
            print(f"crosspair search INDEX '{query}': {cost}")


if __name__ == "__main__":
    main()
