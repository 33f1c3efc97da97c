"""Runs every `sh` and `python` example of the manual, in a folder that holds the files that they name."""

import gzip
import json
import re
import shlex
import shutil
from itertools import islice
from pathlib import Path

import pytest
from typer.main import get_command

import crosspair
from crosspair.cli.app import app
from crosspair.formats.table_output import write_table
from crosspair.formats.tmx_output import Unit, write_tmx

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.M | re.S)
PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if BLOCK.search(page.read_text("utf-8"))]


@pytest.fixture(scope="module")
def files(data, news, example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")

    def write(names, lines):
        for name in names.split():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")

    french, english = news("fr")[:400], news("en")[:400]
    shutil.copytree(example, folder / "example")
    for language, name, lines in (("fr", "french", french), ("en", "english", english)):
        write(f"corpus.{language} novel.{language}", lines)
        for number in range(6):
            write(f"{name}/{number}.txt", lines[20 * number : 20 * number + 20])
        shutil.copy(example / f"terms.{language}.txt", folder / f"{language}.txt")
        (folder / f"{language}.jsonl").write_bytes(gzip.decompress((data / f"pages/{language}.jsonl.gz").read_bytes()))
    shutil.make_archive(folder / "english", "zip", folder / "english")
    write("pairs.tsv", [f"{number}.txt\t{number}.txt" for number in range(6)])
    write("thesis.txt essays/a.txt", french[:20] + french[300:320])
    write("essays/b.txt", french[:20] + french[340:360])
    write("gold.tsv", ["0.txt\t0\t2000\t0.txt\t0\t2000"])
    write("typed.txt", news("fa")[:20])
    write("papers.jsonl", [json.dumps({"id": number, "text": text}) for number, text in enumerate(english)])
    write("crawl.jsonl", [json.dumps({"text": page.read_text("utf-8")}) for page in sorted(example.glob("??/*.txt"))])
    write("queries.tsv", [f"{number}\t{text}" for number, text in enumerate(french[:5])])
    write("qrels.txt", [f"{number} 0 {number} 1" for number in range(5)])
    write("crawl.tsv clean.tsv", list(map("\t".join, zip(french, english, strict=True))))
    with gzip.open(data / "bitext/europarl-fr-en.tsv.gz", "rt", encoding="utf-8") as lines:
        write("fr-en.tsv", [line.rstrip("\n") for line in islice(lines, 3000)])
    write_table(folder / "bitext.tsv.gz", ["source", "target"], zip(french, english, strict=True))
    write_tmx(folder / "memory.tmx", map(Unit, french, english), "fr", "en")
    shutil.copy(data / "formats/maxprograms-en-fr.xlf", folder / "project.xlf")
    terms = (data / "terms/eurovoc-fr/gold.tsv").read_text("utf-8").splitlines()[:100]
    write_table(folder / "terms.xlsx", ["French", "English"], [line.split("\t") for line in terms])
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, files, tmp_path, monkeypatch, request):
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    names = {"crosspair": crosspair}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if "LaBSE" in code:
            code = code.replace("sentence-transformers/LaBSE", request.getfixturevalue("model"))
        if "reuse build" in code:
            pytest.importorskip("infomap")
        if language == "python":
            exec(code, names)
        for line in code.splitlines() if language == "sh" else ():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "crosspair"
            assert not app(arguments, standalone_mode=False), line


def test_the_reference_names_every_command_and_call():
    def commands(group, path):
        for name, command in group.commands.items():
            yield from commands(command, f"{path}{name} ") if hasattr(command, "commands") else [path + name]

    reference = (ROOT / "docs/reference.md").read_text("utf-8")
    assert not [name for name in [*commands(get_command(app), ""), *crosspair.__all__] if f"`{name}" not in reference]
