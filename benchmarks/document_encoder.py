"""What `docs --encoder` gains and costs, beside embedding every document.

Embedding everything would take most of an hour, so its time is extrapolated from a sample. It uses crosspair's own
encoder, which is several times as fast as sentence-transformers' defaults.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from timing import CROSSPAIR, measure

from crosspair import evaluate_pairs
from crosspair.encoder import Encoder
from crosspair.inputs import load_corpus

SAMPLE, TOKENS = 300, 256


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds src.jsonl.gz, tgt.jsonl.gz and gold.tsv")
    parser.add_argument("--model", default="sentence-transformers/LaBSE")
    arguments = parser.parse_args()
    sides = arguments.folder / "src.jsonl.gz", arguments.folder / "tgt.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CROSSPAIR_CACHE"], result = scratch, Path(scratch, "pairs.tsv")
        # The run with vectors makes the model's compact table, and leaves no embeddings behind.
        for options in ([], ["--vectors", arguments.model], ["--encoder", arguments.model]):
            cost = measure([CROSSPAIR, "docs", *sides, "-q", "-o", result, *options])
            scores = evaluate_pairs(result, arguments.folder / "gold.tsv")
            errors = scores.found + scores.expected - 2 * scores.right
            print(f"{options[0] if options else 'plain'}: {cost}, F1 {scores.f1:.4f}, {errors} errors", flush=True)

        texts = [text for side in sides for text in load_corpus(side, "benchmark").texts]
        sample, encoder = texts[:: max(1, len(texts) // SAMPLE)], Encoder(arguments.model)
        encoder.embed(["The first text loads the model."])
        start = time.perf_counter()
        encoder.embed(sample, TOKENS)
        everything = (time.perf_counter() - start) * len(texts) / len(sample)
    print(f"embedding everything: about {everything:.0f} s, {everything / cost.seconds:.1f} times as long")


if __name__ == "__main__":
    main()
