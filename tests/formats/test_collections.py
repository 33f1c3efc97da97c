"""Folders, archives, records and tables as collections of documents."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import zipfile

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from crosspair.errors import InputError
from crosspair.formats.compression import zstd
from crosspair.formats.skips import PassedOver
from crosspair.formats.table_input import read_rows
from crosspair.formats.table_output import write_table
from crosspair.inputs import load_corpus

TEXTS = {"7": 'Un "café", s’il vous plaît ; merci.', "b": "Deux lignes,\nl’une\taprès l’autre.", "c": "Fin"}
RECORDS = [{"id": id_, "text": text} for id_, text in TEXTS.items()]
ROWS = [("id", "text"), *TEXTS.items()]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def delimited(separator, rows=ROWS, **dialect):
    csv.writer(held := io.StringIO(), delimiter=separator, **dialect).writerows(rows)
    return held.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", JSONL),
        ("a.JSONL", "\ufeff\n" + JSONL.replace("}\n", "}\r\n\r\n").replace('"text"', '"Text"')),
        ("a.jsonl", JSONL.encode("utf-16")),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())),
        ("a.jsonl.zst", zstd.compress(JSONL.encode())),
        ("a.jsonl.xz", lzma.compress(JSONL.encode())),
        ("a.jsonl.bz2", bz2.compress(JSONL.encode())),
        ("unnamed", gzip.compress(JSONL.encode())),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps(RECORDS)),
        ("a.csv", delimited(",")),
        ("a.csv", ("Export of Monday\r\n\r\n" + delimited(";") + ";\r\n").encode("cp1252")),
        ("a.csv", "sep=;\n" + delimited(";", quoting=csv.QUOTE_ALL).replace('"text"', '"TEXT "')),
        ("a.tsv", delimited("\t").encode("utf-16")),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_records_read_the_same_however_they_are_saved(save, read, name, content):
    assert read(save(name, content)) == (TEXTS, [])


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "jsonl.zst"])
def test_written_tables_read_back_as_documents(tmp_path, read, extension):
    write_table(path := tmp_path / f"a.{extension}", ["ID", "Text"], TEXTS.items())
    assert read(path) == (TEXTS, [])


def test_a_cover_sheet_is_passed_by_and_named(tmp_path, read, caplog):
    with Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Exported on Monday")
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
    assert read(tmp_path / "a.xlsx") == (TEXTS, [])
    assert "reading the sheet 'Data', and not 'About'" in caplog.text


def test_a_sheet_too_wide_to_hold_does_not_end_the_process(tmp_path, read):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write(1_048_575, 16_383, "far")
    with pytest.raises(InputError, match=r"limit|memory"):
        read(tmp_path / "a.xlsx")


def test_frames_and_lists_are_collections():
    for given_ in pl.DataFrame(RECORDS), pd.DataFrame(RECORDS), RECORDS, TEXTS:
        corpus = load_corpus(given_, "source")
        assert dict(zip(corpus.ids, corpus.texts, strict=True)) == TEXTS


def test_ids_fall_back_to_the_address_and_then_the_line(save, read):
    lines = ['{"url": "http://a/", "text": "x"}', '{"id": 0, "text": "y"}', '{"text": "z"}', '{"u": "b", "p": "w"}']
    assert read(save("a.jsonl", "\n".join(lines)))[0] == {"http://a/": "x", "0": "y", "a.jsonl:3": "z", "b": "w"}


def test_each_bad_line_is_named_and_spoils_only_itself(save, read):
    lines = [b'{"text": "good"}', b'{"text": "cut', b"3", b'{"body": "x"}', b'{"text": 1}', b'{"text": "caf\xe9"}']
    texts, skips = read(path := save("a.jsonl", b"\n".join(lines)))
    assert list(texts.values()) == ["good"]
    assert [skip.place for skip in skips] == [f"{path}:{line}" for line in range(2, 7)]
    for skip, word in zip(skips, ["JSON", "object", "--text-field", "int", "--encoding"], strict=True):
        assert word in skip.reason


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,x\n", "no field 'text', only id, body; choose one with --text-field"),
        ("a.csv", 'id,text\n1,"never closed\n2,b\n', r"a.csv:2: .*never closed"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "cut short"),
        ("a.jsonl", JSONL + JSONL, r"a.jsonl:4: the id '7' is already used at .*a.jsonl:1"),
        ("a.jsonl", "", "has no documents with text"),
        ("a.parquet", b"PAR1", "not a readable Parquet file"),
        ("a.xlsx", b"junk", "not a readable Excel workbook"),
        ("a.doc", b"junk", "Save it as DOCX"),
        ("letter", r"{\rtf1 Hello}", "Save it as DOCX"),
        ("a.zip", b"junk", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_an_unreadable_file_names_the_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        load_corpus(save(name, content), "source")


def test_a_long_cell_is_read_and_rows_of_another_width_are_skipped(save, read):
    texts, skips = read(save("a.csv", f"id,text\n1,{'word ' * 50_000}end\n2,unquoted, with a comma\nA footer\n"))
    assert len(texts["1"]) == 250_003
    assert [skip.place[-7:] for skip in skips] == ["a.csv:3", "a.csv:4"]


def test_plain_tsv_keeps_its_quotation_marks(save):
    rows = [['"Come in.', "« Entrez."], ["Sit down.", 'Asseyez-vous."'], ['"Yes"', "Oui"]]
    assert [cells for _, cells in read_rows(save("a.tsv", "\n".join(map("\t".join, rows))))] == rows


@given(st.lists(st.text('ab ,;"\t\né', min_size=1).map("x{}y".format), min_size=1, max_size=5), st.sampled_from(",;"))
def test_any_text_survives_csv(tmp_path_factory, read, texts, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(delimited(separator, [("id", "text"), *enumerate(texts)]).encode())
    assert list(read(path, encoding="utf-8")[0].values()) == texts


def test_a_folder_and_its_archive_give_the_same_documents(make, save, read, tmp_path):
    files = {
        "b.txt": "Plain",
        "a/é.md": "# Marked *down*",
        "a/deep/page": "<!DOCTYPE html><p>Unnamed page",
        "a/c.docx": make.docx("<w:p><w:r><w:t>Word</w:t></w:r></w:p>"),
        "d.PDF": make.pdf([(50, 700, "Printed")]),
        "e.txt.gz": gzip.compress(b"Packed"),
        "inner.zip": make.zip({"f.txt": "Nested"}),
        "logo.svg": "<svg>no text</svg>",
        ".git/config": "hidden",
        "__MACOSX/b.txt": "hidden",
        "a/~$c.docx": "Word's lock",
    }
    for name, content in files.items():
        save(f"folder/{name}", content)
    for path in tmp_path / "folder", save("all.zip", make.zip(files)):
        texts, (skip,) = read(path)
        assert list(texts.items()) == [
            ("b.txt", "Plain"),
            ("d.PDF", "Printed"),
            ("e.txt.gz", "Packed"),
            ("inner.zip/f.txt", "Nested"),
            ("a/c.docx", "Word"),
            ("a/é.md", "Marked down"),
            ("a/deep/page", "Unnamed page"),
        ]
        assert isinstance(skip, PassedOver)
        assert skip.place == f"{path}/logo.svg"


def test_an_image_among_texts_is_a_skip(save, read):
    save("in/a.txt", "Text")
    _, (skip,) = read(save("in/scan.png", b"\x89PNG").parent)
    assert "OCR" in skip.reason
    assert not isinstance(skip, PassedOver)


def test_links_pipes_and_odd_names_in_a_folder(save, read):
    folder = save("in/a.txt", "One").parent
    (folder / "linked").symlink_to(save("elsewhere/b.txt", "Two").parent)
    (folder / "loop").symlink_to(folder)
    (folder / "broken").symlink_to("nowhere")
    os.mkfifo(folder / "pipe")
    save(os.fsdecode(b"in/caf\xe9.txt"), "Three")
    texts, skips = read(folder)
    assert texts == {"a.txt": "One", "caf\\xe9.txt": "Three", "linked/b.txt": "Two"}
    assert [skip.place for skip in skips] == [str(folder / "broken"), str(folder / "pipe")]


def test_a_damaged_member_spoils_only_itself(make, save, read):
    archive = make.zip({"a.txt": "first text", "b.txt": "second text"}, zipfile.ZIP_STORED)
    texts, (skip,) = read(save("a.zip", archive.replace(b"first", b"fir5t")))
    assert texts == {"b.txt": "second text"}
    assert "damaged" in skip.reason


@pytest.mark.parametrize("content", [gzip.compress(JSONL.encode()), delimited(",").encode()], ids=["jsonl", "csv"])
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
    assert list(load_corpus("-", "source").texts) == list(TEXTS.values())
