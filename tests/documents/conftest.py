import gzip
import json
from itertools import groupby

import pytest


@pytest.fixture(scope="session")
def pages(example):
    """The example's six translated pages, as French and English texts in the same order."""
    names = [line.split("\t") for line in (example / "gold.tsv").read_text("utf-8").splitlines()]
    return [
        [(example / folder / pair[side]).read_text("utf-8") for pair in names]
        for side, folder in enumerate(("fr", "en"))
    ]


@pytest.fixture(scope="session")
def articles(data, news):
    """Gives a language's 123 NTREX articles."""
    ids = (data / "news" / "ntrex" / "doc_ids.txt").read_text("utf-8").splitlines()

    def articles(language):
        lines = zip(ids, news(language), strict=True)
        return ["\n".join(line for _, line in article) for _, article in groupby(lines, key=lambda row: row[0])]

    return articles


@pytest.fixture(scope="session")
def document_set(data):
    """Gives a shared set as sources and targets by id, and its right pairs."""

    def load(name):
        folder = data / "docs" / name
        sides = [gzip.decompress((folder / f"{side}.jsonl.gz").read_bytes()).splitlines() for side in ("src", "tgt")]
        gold = {tuple(line.split("\t")) for line in (folder / "gold.tsv").read_text("utf-8").splitlines()}
        return *({record["id"]: record["text"] for record in map(json.loads, side)} for side in sides), gold

    return load
