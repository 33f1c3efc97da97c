"""Tables that appear whole or not at all."""

import gzip
import json
import os
import subprocess
import sys

import polars as pl
import pytest

from crosspair.errors import OutputError
from crosspair.formats.compression import zstd
from crosspair.formats.output import open_output
from crosspair.formats.pairs import read_pairs
from crosspair.formats.queries import read_queries
from crosspair.formats.table_input import read_rows
from crosspair.formats.table_output import check_table_outputs, write_table
from crosspair.formats.trec import read_run

HEADER = ["source_id", "target_id", "score"]
ROWS = [("a\tb\nc", "=1+1", 0.123456789), ("é", "007", None)]
TSV = "source_id\ttarget_id\tscore\na b c\t=1+1\t0.123457\né\t007\t\n".encode()


@pytest.mark.parametrize(
    ("name", "unpack"), [("a.tsv", bytes), ("a.tsv.gz", gzip.decompress), ("a.TSV.zst", zstd.decompress)]
)
def test_tsv_has_one_line_for_each_row(tmp_path, name, unpack):
    write_table(tmp_path / name, HEADER, ROWS)
    assert unpack((tmp_path / name).read_bytes()) == TSV


def test_other_formats_keep_values_as_they_are(tmp_path):
    for extension in "jsonl", "parquet", "xlsx":
        write_table(tmp_path / f"a.{extension}", HEADER, iter(ROWS))
    lines = (tmp_path / "a.jsonl").read_text("utf-8").splitlines()
    assert list(map(json.loads, lines)) == [dict(zip(HEADER, row, strict=True)) for row in ROWS]
    assert pl.read_parquet(tmp_path / "a.parquet").rows() == ROWS
    assert list(read_rows(tmp_path / "a.xlsx"))[1] == (2, ["a\tb\nc", "=1+1", "0.123456789"])
    for extension in "jsonl", "parquet", "xlsx":
        assert read_pairs(tmp_path / f"a.{extension}") == [row[:2] for row in ROWS]


def test_an_empty_table_keeps_its_columns(tmp_path):
    write_table(tmp_path / "a.parquet", HEADER, [])
    assert pl.read_parquet(tmp_path / "a.parquet").columns == HEADER


def test_a_failed_write_leaves_the_old_file_and_nothing_else(save):
    path = save("a.tsv", "old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as stream:
        stream.write(b"partial")
        raise KeyboardInterrupt
    with pytest.raises(OutputError, match="does not fit a spreadsheet"):
        write_table(path.with_suffix(".xlsx"), ["text"], [["x" * 40_000]])
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.skipif(sys.platform != "linux", reason="limits file sizes as Linux does")
def test_a_full_disk_is_one_clear_error_in_every_format(tmp_path):
    script = """
import pathlib, random, resource
from crosspair.formats.table_output import OutputError, write_table
resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
for extension in "tsv", "tsv.gz", "tsv.zst", "jsonl", "parquet", "xlsx":
    try:
        write_table(pathlib.Path(f"a.{extension}"), ["n"], [[random.random()] for _ in range(9000)])
    except OutputError as error:
        print(error)
"""
    result = subprocess.run(
        [sys.executable, "-B", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (result.stdout.count("File too large"), result.stderr, os.listdir(tmp_path)) == (6, "", [])  # noqa: PTH208


def test_outputs_are_checked_before_the_work(save, tmp_path):
    given = save("in.tsv", "x")
    cases = {
        "also an input": [given],
        "it is a folder": [tmp_path],
        "does not exist": [tmp_path / "absent" / "a.tsv"],
        "extension must be": [tmp_path / "a.pdf"],
        "two results": [tmp_path / "a.tsv"] * 2,
    }
    for message, outputs in cases.items():
        with pytest.raises(OutputError, match=message):
            check_table_outputs(outputs, [given])


def test_pairs_are_found_by_their_headings_or_else_come_first(save):
    assert read_pairs(save("a.csv", "Pairs\n\nscore;Target ID;Source ID\n0,9;b;a\n")) == [("a", "b")]
    assert read_pairs(save("a.tsv", "a\tb\t0.9\n")) == [("a", "b")]


@pytest.mark.parametrize("name", ["table.tsv", "table.xlsx", "table.jsonl", "table.parquet"])
def test_queries_and_hits_are_read_from_any_table(name, tmp_path):
    write_table(path := tmp_path / name, ["id", "query"], [(7, "Paris, France")])
    assert read_queries(path) == {"7": "Paris, France"}
    write_table(path, ["query_id", "rank", "document_id", "score"], [("7", 1, "a", 2.5)])
    assert read_run(path) == {"7": {"a": 2.5}}
