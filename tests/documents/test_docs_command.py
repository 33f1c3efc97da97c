import json
import shutil
import subprocess
import sys

import pytest


def test_the_example_from_command_to_score(run, example, tmp_path):
    pairs, rest, words = (tmp_path / name for name in ("pairs.tsv", "rest.tsv", "words.tsv"))
    done = run("docs", example / "fr", example / "en", "-o", pairs, "--unpaired", rest, "--save-lexicon", words)
    assert "6 pairs, with 6 of 7 source documents (fr) and 6 of 7 target documents (en)." in done.stderr
    assert [line.split("\t")[1] for line in rest.read_text("utf-8").splitlines()] == ["id", "balade.txt", "locks.txt"]
    scores = run("evaluate", "docs", pairs, example / "gold.tsv").stdout
    assert scores == "precision\trecall\tf1\tright\tfound\texpected\n1\t1\t1\t6\t6\t6\n"
    again = run("docs", example / "fr", example / "en", "--lexicon", words, "--quiet")
    assert (len(again.stdout.splitlines()), again.stderr) == (7, "")


def test_a_damaged_record_is_skipped_counted_and_named(run, example, pages, tmp_path):
    source = tmp_path / "fr.jsonl"
    good = [json.dumps({"id": number, "text": pages[0][number]}) for number in range(2)]
    source.write_text("\n".join([good[0], '{"id": 7, "te', good[1]]))
    done = run("docs", source, example / "en")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 3)
    assert f"{source}:2" in done.stderr
    assert "1 skipped" in done.stderr


@pytest.mark.parametrize(
    ("content", "output", "message"),
    [
        ("", "old.tsv", "no documents"),
        (None, "old.tsv", "No such file"),
        ('{"id": 1, "text": "a"}\n{"id": 1, "text": "b"}', "old.tsv", "fr.jsonl:2: the id '1' is already used"),
        (None, "missing/pairs.tsv", "does not exist"),
        ('{"text": "a"}', "fr.jsonl", "also an input"),
    ],
)
def test_an_error_is_one_line_and_spoils_nothing(run, example, tmp_path, content, output, message):
    (tmp_path / "old.tsv").write_text("earlier result")
    if content is not None:
        (tmp_path / "fr.jsonl").write_text(content)
    done = run("docs", tmp_path / "fr.jsonl", example / "en", "-o", tmp_path / output)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert message in done.stderr
    assert (tmp_path / "old.tsv").read_text() == "earlier result"


@pytest.mark.parametrize("command", [["docs", "fr", "en"], ["reuse", "detect", "fr", "en"], ["index", "fr"]])
def test_nothing_is_written_among_the_documents(run, example, tmp_path, command):
    folder = shutil.copytree(example, tmp_path / "example")
    done = run(*command, "-o", "fr/freins.txt", cwd=folder)
    assert (done.returncode, "lies in the folder fr" in done.stderr) == (1, True)
    assert (folder / "fr/freins.txt").read_bytes() == (example / "fr/freins.txt").read_bytes()


def test_help_loads_nothing_heavy():
    program = "import sys, crosspair.cli.app; print({'numpy', 'numba', 'scipy', 'polars', 'lxml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
