"""Redo the FaDA paper's two tables: each method's accuracy and run time on one document set."""

import argparse
import tempfile
from pathlib import Path

from timing import CROSSPAIR, measure

from crosspair import evaluate_pairs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("bitext", type=Path, help="for the lexicon, whose training is not timed")
    parser.add_argument("--translate-with", help="a translation command, for the second baseline")
    parser.add_argument("--vectors", help="for reranking; default: word2vec, trained inside each timed run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lexicon, result = Path(scratch, "lexicon.tsv"), Path(scratch, "pairs.tsv")
        measure([CROSSPAIR, "lexicon", arguments.bitext, "-q", "-o", lexicon])
        fada = ["--method", "fada", "--lexicon", lexicon]
        vectors = ["--vectors", arguments.vectors] if arguments.vectors else ["--train-vectors"]
        methods = {"Jaccard": ["--method", "jaccard"]}
        if arguments.translate_with:
            methods["Jaccard after translation"] = ["--method", "jaccard", "--translate-with", arguments.translate_with]
        methods["FaDA"] = fada
        methods |= {f"FaDA, K = {classes}": [*fada, *vectors, "--classes", classes] for classes in (20, 50, 100)}
        methods |= {"Default, same lexicon": ["--lexicon", lexicon], "Default": []}

        print("| Method | Precision | Recall | F1 | Seconds |\n|---|--:|--:|--:|--:|")
        sides = arguments.folder / "src.jsonl.gz", arguments.folder / "tgt.jsonl.gz"
        for name, options in methods.items():
            cost = measure([CROSSPAIR, "docs", *sides, "-q", "-o", result, *options])
            scores = evaluate_pairs(result, arguments.folder / "gold.tsv")
            print(f"| {name} | {scores.precision:.3f} | {scores.recall:.3f} | {scores.f1:.3f} | {cost.seconds:.1f} |")


if __name__ == "__main__":
    main()
