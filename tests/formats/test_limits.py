"""Limits, skips, `--strict`, and damaged files."""

import gzip
import random
import subprocess
import sys
import zipfile

import pytest
from typer.main import get_command

from crosspair.cli.app import app
from crosspair.errors import InputError
from crosspair.formats.bitext import read_bitext
from crosspair.formats.compression import zstd
from crosspair.formats.limits import MEGABYTE, reading
from crosspair.formats.table_output import write_table
from crosspair.inputs import load_corpus

LONG = "word " * 300_000


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.jsonl", "a.csv", "a.warc", "a.docx", "a.zip", "a.parquet"])
def test_a_document_over_the_limit_is_refused_and_the_limit_can_be_raised(make, save, name):
    contents = {
        "a.jsonl": f'{{"text": "{LONG}"}}',
        "a.csv": f"id,text\n1,{LONG}",
        "a.warc": make.record("http://site.example/", LONG),
        "a.docx": make.docx(f"<w:p><w:t>{LONG}</w:t></w:p>"),
        "a.zip": make.zip({"a.txt": LONG}),
    }
    path = save(name, contents.get(name, LONG))
    if name == "a.parquet":
        write_table(path, ["text"], [[LONG]])
    with reading(max_document_mb=1), pytest.raises(InputError, match=r"over 1 MB.*--max-document-mb"):
        load_corpus(path, "source")
    with reading(max_document_mb=2):
        assert len(load_corpus(path, "source").tokens.values) == 300_000


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_bombs_are_refused_under_a_memory_cap(make, save, tmp_path):
    frame = zstd.compress(b"a " * (8 * MEGABYTE))
    member = gzip.compress(b"a " * (8 * MEGABYTE))
    save("in/a.txt.zst", frame * 256)
    save("in/b.jsonl.gz", member * 256)
    save("in/c.warc.gz", member * 256)
    save("in/d.zip", make.zip({"d.txt.gz": member * 256, "e.txt.gz": member}))
    save(
        "in/f.warc", make.record("http://site.example/", zstd.compress(bytes(64 * MEGABYTE)), "Content-Encoding: zstd")
    )
    save("in/g.docx", make.docx(" " * (40 * MEGABYTE)))
    script = """
import pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from crosspair.formats.readers import ReadOptions, read_documents
for item in read_documents(pathlib.Path(sys.argv[1]), ReadOptions()):
    print(item[1][:200])
"""
    result = subprocess.run([sys.executable, "-c", script, tmp_path / "in"], capture_output=True, text=True, check=True)
    assert ["--max-expansion" in line for line in result.stdout.splitlines()] == [True] * 7


def test_nesting(make, save):
    archive = make.zip({"a.txt": "deep"})
    for _ in range(4):
        archive = make.zip({"in.zip": archive})
    with pytest.raises(InputError, match=r"over 4 deep.*--max-nesting"):
        load_corpus(path := save("a.zip", archive), "source")
    with reading(max_nesting=5):
        assert load_corpus(path, "source").ids == ["in.zip/" * 4 + "a.txt"]
    with pytest.raises(InputError, match="tags lie over 2,048 deep"):
        load_corpus(save("a.html", "<div>" * 3000 + "text"), "source")


def test_one_pathological_file_cannot_stall_a_run(save, read):
    for name in "ac":
        save(f"in/{name}.html", f"<p>{name}")
    slow = save("in/b.md", "*a [b](c " * 2_000_000)
    with reading(max_seconds=1.5):
        texts, (skip,) = read(slow.parent)
    assert texts == {"a.html": "a", "c.html": "c"}
    assert skip.place == str(slow)
    assert "--max-seconds" in skip.reason


def test_a_run_in_which_most_is_skipped_fails(save):
    with pytest.raises(InputError, match=r"mostly unreadable: 2 of 3 skipped, the first at .*a.jsonl:2"):
        load_corpus(save("a.jsonl", '{"text": "a"}\nx\ny\n'), "source")


def test_the_command_lists_every_skip_and_strict_makes_one_fatal(run, make, save, example, tmp_path):
    for file in (example / "fr").iterdir():
        save(f"fr/{file.name}", file.read_bytes())
    save("fr/scan.pdf", make.pdf([]))
    save("fr/more.jsonl", '{"text": ""}\nnot JSON\n' * 25)
    listed, pairs = tmp_path / "skipped.tsv", tmp_path / "pairs.tsv"
    arguments = "docs", tmp_path / "fr", example / "en", "-o", pairs, "--skipped", listed

    strict = run(*arguments, "--strict")
    assert (strict.returncode, strict.stderr.count("\n"), pairs.exists()) == (1, 1, False)
    assert "more.jsonl:2: not a line of JSON" in strict.stderr

    lenient = run(*arguments)
    rows = [line.split("\t") for line in listed.read_text("utf-8").splitlines()]
    assert (lenient.returncode, len(rows), pairs.exists()) == (0, 27, True)
    assert rows[-1] == [
        "source",
        str(tmp_path / "fr/scan.pdf"),
        "has no text. If it is a scan, run OCR on it first",
        "True",
    ]
    assert "Skipped 6 more" in lenient.stderr


def test_every_command_has_the_options():
    def leaves(command):
        return (
            [leaf for own in command.commands.values() for leaf in leaves(own)]
            if hasattr(command, "commands")
            else [command]
        )

    for command in leaves(get_command(app)):
        assert {"strict", "skipped", "max_seconds"} <= {parameter.name for parameter in command.params}, command.name


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_a_limit_must_be_a_positive_number(value):
    with pytest.raises(InputError, match="--max-seconds must be"), reading(max_seconds=value):
        pass


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, size = rng.randrange(len(data) + 1), rng.choice([1, 1, 4, 40])
        other = rng.randrange(len(data) + 1)
        changes = (
            b"",
            rng.randbytes(size),
            b"\xff" * size,
            data[other : other + size] * 2,
            b'"',
            b"\n",
            b"<",
            b"9" * size,
        )
        data[at : at + size] = rng.choice(changes)
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


@pytest.fixture
def samples(make, tmp_path):
    for extension in "xlsx", "parquet":
        write_table(tmp_path / f"table.{extension}", ["id", "text"], [("a", "Un café"), ("b", "Two teas")])
    records = [
        ("http://site.example/a", b"5\r\n<p>Hi\r\n0\r\n\r\n", "Content-Type: text/html\r\nTransfer-Encoding: chunked")
    ] * 2
    jsonl = b'{"id": "a", "text": "caf\xc3\xa9"}\n{"url": "b", "text": "tea"}\n'
    unit = '<tu><tuv xml:lang="en"><seg>a<ph>x</ph></seg></tuv><tuv xml:lang="fr"><seg><hi>b</hi></seg></tuv></tu>'
    marked = '<mrk mtype="seg" mid="1">a</mrk>'
    return {
        "jsonl": jsonl,
        "json": b'[{"text": "a"},\n{"text": "b"}]',
        "jsonl.gz": gzip.compress(jsonl, mtime=0),
        "jsonl.zst": zstd.compress(jsonl),
        "csv": b'id,text\n1,"a, ""b""\nc"\n2,d\n',
        "tsv": b'id\ttext\n1\t"a ""b""\nc"\n2\td\n',
        "lett": b"en\ttext/html\tutf-8\thttp://a/\tPHA+\tSGk=\n" * 2,
        "warc": b"".join(make.record(*record) for record in records),
        "warc.gz": b"".join(make.record(*record, packed=True) for record in records),
        "zip": make.zip({"a.txt": "one", "b/c.zip": make.zip({"d.txt": "two"})}, zipfile.ZIP_STORED),
        "html": b"<html><nav>a</nav><main><p>b<br>c</p><pre>d</pre></main></html>",
        "md": b"---\na: b\n---\n# c\n\n|d|\n|-|\n",
        "docx": make.docx("<w:p><w:r><w:t>a</w:t></w:r></w:p>"),
        "pdf": make.pdf([(50, 700, "A cut trans-"), (50, 688, "lation")], [(50, 700, ".(abc) مالس ۱۲")]),
        "xlsx": (tmp_path / "table.xlsx").read_bytes(),
        "parquet": (tmp_path / "table.parquet").read_bytes(),
        "tmx": f'<tmx><header srclang="en"/><body>{unit * 2}</body></tmx>'.encode(),
        "xlf": f'<xliff><file source-language="en" target-language="fr"><trans-unit><source>a</source>'
        f"<seg-source>{marked}</seg-source><target>{marked}</target></trans-unit></file></xliff>".encode(),
    }


def test_damaged_files_give_nothing_but_clear_errors(samples, save, read, tmp_path, capfd):
    rng, refusals = random.Random(0), []
    for extension, sample in samples.items():
        for number in range(3 if extension in ("xlsx", "parquet") else 40):
            path = save(
                f"{'bitexts' if extension in ('tmx', 'xlf') else 'in'}/{number}.{extension}", mutated(sample, rng)
            )
            if extension in ("tmx", "xlf", "csv", "tsv", "jsonl"):
                try:
                    list(read_bitext(path))
                except InputError as error:
                    refusals.append(str(error))
    texts, skips = read(tmp_path / "in")
    assert min(len(texts), len(skips), len(refusals)) > 50
    assert all(skip.place.startswith(str(tmp_path)) and skip.reason for skip in skips)
    assert all(refusal.startswith(str(tmp_path)) and "\n" not in refusal for refusal in refusals)
    assert not capfd.readouterr().err
