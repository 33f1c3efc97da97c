"""How long the workbench takes to open a large result and to answer review actions, in Chromium.

    python benchmarks/workbench.py BITEXT [--pairs 100000] [--per-document 20]

The result is a folder like those of `crosspair align`, filled from the bitext's lines, with seeded random scores.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright
from timing import CROSSPAIR

import crosspair
from crosspair.formats.files import read_text
from crosspair.formats.table_output import write_table
from crosspair.terms.glossary import GlossaryEntry

REPEATS = 12

# From the key's event to the frame after the answer has been drawn; null if the key did nothing.
PRESS = """async (key) => {
  const desk = document.getElementById("desk"), before = desk.firstElementChild, start = performance.now();
  const idle = new Promise((done) => new MutationObserver(() => desk.ariaBusy === "false" && done())
    .observe(desk, { attributes: true }));
  if (document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }))) return null;
  await idle;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return desk.firstElementChild === before ? null : performance.now() - start;
}"""


def write_result(folder: Path, bitext: Path, count: int, per_document: int) -> None:
    lines = [line.split("\t")[:2] for line in read_text(bitext).split("\n") if "\t" in line]
    scores = (0.25 + 0.75 * np.random.default_rng(0).beta(4, 0.5, (2, count))).round(4).tolist()
    names = [(f"source {number}", f"target {number}") for number in range(-(-count // per_document))]
    documents = ((*pair, max(score, 0.5), "translation") for pair, score in zip(names, scores[0], strict=False))
    sentences = (
        (*pair, scores[1][at], *names[at // per_document]) for at, pair in enumerate(islice(cycle(lines), count))
    )
    folder.mkdir()
    write_table(folder / "documents.tsv", ("source_id", "target_id", "score", "kind"), documents)
    write_table(folder / "sentences.tsv", ("source", "target", "score", "source_id", "target_id"), sentences)
    write_table(folder / "unpaired.tsv", ("side", "id", "reason"), [])
    write_table(folder / "glossary.tsv", GlossaryEntry._fields, [])
    crosspair.learn_lexicon(bitext).write(folder / "lexicon.tsv")
    settings = {"min_score": 0.5, "min_sentence_score": 0.25}
    (folder / "run.json").write_text(json.dumps({"format_version": 1, "languages": ["und"] * 2, "settings": settings}))


@contextmanager
def serving(scratch: Path) -> Iterator[str]:
    command = [CROSSPAIR, "serve", scratch / "result", "--port", "0", "--workspace", scratch / "workspace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def opening(page: Page, address: str) -> float:
    start = time.perf_counter()
    page.goto(address)
    # A locator would look only twice a second after its first few tries.
    page.wait_for_function("() => document.querySelector('.row.current')")
    return 1000 * (time.perf_counter() - start)


def review(page: Page, job: str, times: dict[str, list[float]]) -> None:
    lists = {
        "documents": {"r": "Reject documents", "u": "Undo that"},
        "sentences": {"a": "Accept a sentence pair", "r": "Reject a sentence pair", "A": "Accept a page"},
        "sentences&show=order": {"m": "Merge", "2": "Move a sentence", "l": "Realign", "u": "Undo that in the text"},
    }
    for kind, keys in lists.items():
        for _ in range(REPEATS):
            times[f"Open {kind.replace('&show=order', ' in text order')}"].append(opening(page, f"{job}?kind={kind}"))
        for _ in range(REPEATS):
            for key, name in keys.items():
                if (taken := page.evaluate(PRESS, key)) is not None:
                    times[name].append(taken)
            if "m" in keys:  # back to the rows as they were
                page.evaluate(PRESS, "u")
                page.evaluate(PRESS, "u")


def requests(page: Page, job: str, times: dict[str, list[float]]) -> None:
    """What has no single key is timed to the server's answer."""
    for number in range(REPEATS):
        action = {"name": "threshold", "kind": "documents", "value": 50 + 4 * number, "revision": 1 << 40}
        start = time.perf_counter()
        assert page.request.post(f"{job}/actions?kind=sentences", data=action).ok
        times["Move the threshold"].append(1000 * (time.perf_counter() - start))
    start = time.perf_counter()
    page.request.get(f"{job}?kind=sentences&find=nowhere+at+all")
    times["Find text that is in no pair"].append(1000 * (time.perf_counter() - start))
    page.request.post(f"{job}/actions", data=action | {"value": 50})
    for text in ("1999", "20", "e"):
        opening(page, f"{job}?kind=sentences&find={text}")
        times["Accept in a list of finds"] += [page.evaluate(PRESS, "a") for _ in range(4)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bitext", type=Path)
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--per-document", type=int, default=20)
    arguments = parser.parse_args()
    times: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch = Path(name)
        write_result(scratch / "result", arguments.bitext, arguments.pairs, arguments.per_document)
        flags = ["--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        for occasion in ("First opening of the folder", "Opening after a restart"):
            start = time.perf_counter()
            with serving(scratch) as address:
                times["Start of the server"].append(1000 * (time.perf_counter() - start))
                times[occasion].append(opening(page, address))
                if "restart" in occasion:
                    review(page, address.partition("?")[0], times)
                    requests(page, address.partition("?")[0], times)
    print("| Step | Median, ms | Slowest, ms |\n|---|---|---|")
    for step, taken in times.items():
        print(f"| {step} | {statistics.median(taken):,.0f} | {max(taken):,.0f} |")


if __name__ == "__main__":
    main()
