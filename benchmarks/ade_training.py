"""The cost of a whole `crosspair index --method ade` with 40,000 Europarl pairs, the paper's largest training set.

python benchmarks/ade_training.py [K ...]
"""

import gzip
import sys
import tempfile
from itertools import islice
from pathlib import Path

from timing import CROSSPAIR, measure

DATA = Path(__file__).parents[2] / "shared" / "data"
PAIRS = 40_000

with tempfile.TemporaryDirectory() as folder, gzip.open(DATA / "bitext" / "europarl-fr-en.tsv.gz") as lines:
    bitext = Path(folder, "bitext.tsv")
    bitext.write_bytes(b"".join(islice(lines, PAIRS)))
    command = [CROSSPAIR, "index", DATA / "docs" / "news-fr" / "tgt.jsonl.gz", "-o", Path(folder, "index"), "-q"]
    for k in sys.argv[1:] or (300, 1700):
        print(f"k = {k}:", measure([*command, "--method", "ade", "--train", bitext, "--dimensions", k]), flush=True)
