"""Time `crosspair sentences` on a batch beside hunalign, on a book, and with the encoder beside Bertalign."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from timing import CROSSPAIR, measure, side_by_side

from crosspair.evaluation.sentences import evaluate_sentences
from crosspair.formats.links import Link

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from sentence_sets import ORDINARY, derive, read_bitext

MODEL = "sentence-transformers/LaBSE"
BERTALIGN = """
import sys
from bertalign import Bertalign
aligner = Bertalign(*(open(path, encoding="utf-8").read() for path in sys.argv[1:3]), is_split=True)
aligner.align_sents()
with open(sys.argv[3], "w") as links:
    links.writelines(f"{list(map(int, rows))}:{list(map(int, columns))}\\n" for rows, columns in aligner.result)
"""


def strict_f1(result: object, gold: object) -> str:
    return f"strict F1 {evaluate_sentences(result, gold)[0].f1:.3f}"


def batch(data: Path, work: Path, hunalign: Path, size: int, repeats: int) -> None:
    """All of the French and German bitext's running text, as documents of `size` lines, with merges and losses."""
    pairs = read_bitext(data, "europarl-fr") + read_bitext(data, "lohelp-fr") + read_bitext(data, "ui-fr")[:17_000]
    documents = [derive(f"{n}.txt", pairs[n : n + size], pairs[-400:], ORDINARY) for n in range(0, len(pairs), size)]
    for folder in ("source", "target", "ladders"):
        (work / folder).mkdir()
    for name, source, target, _ in documents:
        (work / "source" / name).write_text("\n".join(source) + "\n", "utf-8")
        (work / "target" / name).write_text("\n".join(target) + "\n", "utf-8")
    names = [document.name for document in documents]
    (work / "pairs.tsv").write_text("".join(f"{name}\t{name}\n" for name in names))
    jobs = ("\t".join(str(work / folder / name) for folder in ("source", "target", "ladders")) for name in names)
    (work / "jobs").write_text("\n".join(jobs) + "\n")
    ours = [CROSSPAIR, "sentences", work / "source", work / "target", "--pairs", work / "pairs.tsv", "--presplit"]
    ours += ["-q", "-o", work / "batch.links"]
    # It leaves a file where it runs.
    theirs = ["sh", "-c", 'cd "$1" && "$0" -utf -batch /dev/null jobs 2>/dev/null', hunalign.absolute(), work]
    costs = side_by_side({"crosspair": ours, "one thread": [*ours, "--threads", 1], "hunalign": theirs}, repeats)

    gold = [Link(*link, 1.0, (one.name, one.name)) for one in documents for link in one.gold]
    ladders = [link for name in names for link in ladder_links(work / "ladders" / name)]
    print(f"{len(documents):,} document pairs, {sum(len(one.source) for one in documents):,} source sentences")
    for name, cost in costs.items():
        accuracy = strict_f1(ladders if name == "hunalign" else work / "batch.links", gold)
        print(f"{name}: {cost}, {costs['hunalign'].seconds / cost.seconds:.1f} times hunalign's speed, {accuracy}")


def ladder_links(path: Path) -> list[Link]:
    rungs = [tuple(map(int, line.split()[:2])) for line in path.read_text().splitlines()] if path.exists() else []
    steps = zip(rungs, rungs[1:], strict=False)  # noqa: RUF007
    return [Link(tuple(range(i, k)), tuple(range(j, m)), 1.0, (path.name, path.name)) for (i, j), (k, m) in steps]


def book(data: Path, work: Path, repeats: int) -> None:
    """20,000 sentences as running prose, with a chapter missing from each side."""
    sides = zip(*read_bitext(data, "mixed-de")[:21_000], strict=True)
    for name, lines, missing in zip(("book.de", "book.en"), sides, (5_000, 15_000), strict=True):
        kept = lines[:missing] + lines[missing + 1_000 :]
        (work / name).write_text("\n\n".join(" ".join(kept[n : n + 6]) for n in range(0, len(kept), 6)), "utf-8")
    command = [CROSSPAIR, "sentences", work / "book.de", work / "book.en", "-o", work / "book.tmx"]
    print("book:", side_by_side({"book": command}, repeats)["book"])


def encoder(data: Path, work: Path, python: Path, article: str) -> None:
    """The token table is cached by a first run; sentence embeddings are not."""
    stem = data / "sentences" / "textberg" / article
    texts = [stem.with_suffix(suffix) for suffix in (".de", ".fr")]
    os.environ["CROSSPAIR_CACHE"] = str(work / "cache")
    ours = [CROSSPAIR, "sentences", *texts, "--presplit", "-q", "-o", work / "crosspair.links"]
    measure([*ours, "--vectors", MODEL])
    commands = {
        "crosspair": [*ours, "--encoder", MODEL],
        "bertalign": [python, "-c", BERTALIGN, *texts, work / "bertalign.links"],
    }
    costs = side_by_side(commands, 1)
    for name, cost in costs.items():
        print(f"{name}: {cost}, {strict_f1(work / f'{name}.links', stem.with_suffix('.defr'))}")
    print(f"{costs['bertalign'].seconds / costs['crosspair'].seconds:.1f} times Bertalign's speed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="../shared/data")
    parser.add_argument("--hunalign", type=Path, help="its program")
    parser.add_argument("--lines", type=int, default=200, help="in each document of the batch")
    parser.add_argument("--book", action="store_true")
    parser.add_argument("--bertalign", type=Path, help="a Python that can import it")
    parser.add_argument("--article", default="test0", help="of Text+Berg, for Bertalign")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if given.hunalign:
            batch(given.data, Path(folder), given.hunalign, given.lines, given.repeats)
        if given.book:
            book(given.data, Path(folder), given.repeats)
        if given.bertalign:
            encoder(given.data, Path(folder), given.bertalign, given.article)


if __name__ == "__main__":
    main()
