"""The same mistake gets the same answer from every job."""

import shutil
import sys

import pytest

from crosspair.cli.app import run_app

SCORING = [
    "align fr en -o out",
    "docs fr en",
    "sentences fr/freins.txt en/brakes.txt",
    "terms align terms.fr.txt terms.en.txt",
    "terms extract fr en",
    "reuse detect fr en",
    "filter gold.tsv",
]


@pytest.fixture
def refusal(example, tmp_path, monkeypatch, capsys):
    """The exit status and the message of a command that fails."""
    monkeypatch.chdir(shutil.copytree(example, tmp_path / "example"))

    def refusal(command):
        monkeypatch.setattr(sys, "argv", ["crosspair", *command.split()])
        with pytest.raises(SystemExit) as exit_:
            run_app()
        return exit_.value.code, capsys.readouterr().err

    return refusal


@pytest.mark.parametrize("command", SCORING)
@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--min-score 50", "--min-score must be from 0 to 1, not 50."),
        ("--min-score nan", "--min-score must be from 0 to 1, not nan."),
        ("--threads 0", "--threads must be at least 1, not 0."),
    ],
)
def test_an_impossible_value(refusal, command, option, message):
    assert refusal(f"{command} {option}") == (2, f"Error: {message}\n")


@pytest.mark.parametrize("command", ["docs nowhere en", "terms align nowhere en", "index nowhere -o index"])
def test_methods_go_by_any_letter_case(refusal, command):
    status, message = refusal(f"{command} --method Best")
    assert (status, message.partition(",")[0]) == (2, "Error: --method must be one of auto")
    assert refusal(f"{command} --method AUTO") == (1, "Error: nowhere: No such file or directory.\n")


@pytest.mark.parametrize("command", ["align fr en", "index en", "reuse build fr en --bitext gold.tsv"])
def test_a_folder_goes_neither_to_standard_output_nor_into_an_input(refusal, command):
    assert "cannot go to standard output" in refusal(f"{command} -o -")[1]
    assert "lies in the folder en" in refusal(f"{command} -o en/result")[1]


@pytest.mark.parametrize("command", ["docs fr en", "terms align terms.fr.txt terms.en.txt", "reuse detect fr en"])
def test_word_vectors_are_never_overwritten(refusal, command):
    assert "also an input" in refusal(f"{command} --vectors gold.tsv -o gold.tsv")[1]
