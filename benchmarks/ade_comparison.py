"""Jiang and Littman's comparison of VSM, GVSM, LSI and ADE over k, with the default beside them, as Markdown tables.

python benchmarks/ade_comparison.py [SETTING ...] [--plot FILE.svg]
"""

import argparse
import logging
import tempfile
from pathlib import Path
from typing import NamedTuple

from crosspair.errors import InputError
from crosspair.evaluation.search import evaluate_search
from crosspair.lexicon.learning import learn_lexicon
from crosspair.search.index import Index

DATA = Path(__file__).parents[2] / "shared" / "data"


class Setting(NamedTuple):
    title: str
    files: list[Path]  # documents, queries and judgements
    measure: str
    dimensions: list[int]
    train: list[Path] | None = None
    weighting: str | None = None


CRANFIELD = [DATA / "search" / "cranfield" / name for name in ("docs.jsonl.gz", "queries.tsv", "qrels.txt")]
XQUAD = [DATA / "search" / "xquad" / name for name in ("docs.en.jsonl.gz", "queries.de.tsv", "qrels.txt")]
NEWS = [DATA / "news" / "ntrex" / f"{language}.txt" for language in ("de", "en")]
MIXED = [DATA / "bitext" / "mixed-de-en.tsv.gz"]
SETTINGS = {
    "one": Setting("Cranfield, MAP, tfidf", CRANFIELD, "map", [50, 100, 200, 300, 500, 1000]),
    "paper": Setting("Cranfield, MAP, ntc", CRANFIELD, "map", [50, 100, 200, 300, 500, 1000], weighting="ntc"),
    "small": Setting("XQuAD de-en, MRR@10, 1,997 training pairs", XQUAD, "mrr10", [100, 300, 1000], NEWS),
    "large": Setting("XQuAD de-en, MRR@10, 30,911 training pairs", XQUAD, "mrr10", [100, 300, 600], MIXED),
}


def score(setting, folder, **options):
    documents, queries, judgements = setting.files
    try:
        index = Index.build(documents, folder / "index", **options)
    except InputError:
        if options.get("method") == "vsm":  # too many pairs for the full rank, as in the paper
            return "n/a"
        raise
    return f"{getattr(evaluate_search(index.search(queries, top=1000), judgements), setting.measure):.3f}"


def compare(setting, folder):
    shared = {"train": setting.train, "weighting": setting.weighting}
    print(f"\n| {setting.title} | any k |", *(f"k = {k} |" for k in setting.dimensions))
    print("|---|" + "--:|" * (len(setting.dimensions) + 1))
    rows = {"VSM": {"method": "vsm", **shared}, "GVSM": {"method": "gvsm", **shared}}
    for name, options in (rows | {"Default": {"lexicon": setting.train and learn_lexicon(*setting.train)}}).items():
        print(f"| {name} | {score(setting, folder, **options)} |" + " |" * len(setting.dimensions), flush=True)
    joint = {"LSI, joint SVD": {"method": "lsi", "joint": True}} if setting.train else {}
    for name, options in {"LSI": {"method": "lsi"}, **joint, "ADE": {"method": "ade"}}.items():
        scores = [score(setting, folder, dimensions=k, **options, **shared) for k in setting.dimensions]
        print(f"| {name} | | {' | '.join(scores)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", help=f"any of {', '.join(SETTINGS)}; default: all")
    parser.add_argument("--plot", type=Path, help="also draw Cranfield's singular values")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)  # some queries have no word in the training text
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.settings or SETTINGS:
            compare(SETTINGS[name], Path(folder))
        if arguments.plot:
            Index.build(CRANFIELD[0], Path(folder, "index"), method="ade", dimensions=100).plot(arguments.plot)


if __name__ == "__main__":
    main()
