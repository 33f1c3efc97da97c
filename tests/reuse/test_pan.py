import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.errors import InputError, OutputError
from crosspair.evaluation.reuse import evaluate_reuse
from crosspair.formats.pan import GOLD, Case, read_cases, write_pan, write_pan_folder

CASES = [
    Case('a "&" <b>.txt', 5, 100, "../x.txt", 0, 80, {"obfuscation": "low"}),
    Case('a "&" <b>.txt', 200, 50, "__/x.txt", 10, 40, {"obfuscation": "high"}),
    Case("پایان‌نامه", 0, 10, "y", 0, 10),
]


def test_cases_survive_a_file_and_a_folder(tmp_path):
    write_pan(tmp_path / "all.xml", {CASES[0][0]: CASES[:2], CASES[2][0]: CASES[2:], "innocent": []}, GOLD)
    write_pan_folder(tmp_path / "pairs", CASES)
    assert read_cases(tmp_path / "all.xml") == CASES
    assert sorted(read_cases(tmp_path / "pairs")) == CASES
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.xml", "pairs"]
    with pytest.raises(OutputError, match="not an empty folder"):
        write_pan_folder(tmp_path / "pairs", CASES)


def test_reads_pans_own_files(data):
    sample = data / "reuse" / "pan-sample"
    first, *rest = read_cases(sample / "pan-pc-11")
    assert first[:6] == ("suspicious-document00047.txt", 1, 1346, "source-document01152.txt", 33445, 1449)
    assert len(rest) == 6
    assert len(read_cases(sample / "text-alignment")) == 5


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<document", "not well-formed"),
        ("a.xml", "<tmx/>", "not PAN XML"),
        ("a.xml", '<document><feature name="plagiarism" source_reference="s"/></document>', "a.xml:1: expected"),
        ("a.tsv", "d\t0\t5\ts\t0\t5\nd\t-3\t5\ts\t0\t5\n", "a.tsv:2: expected"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_cases(tmp_path / name)


def test_the_command_scores_each_kind(tmp_path, run):
    (tmp_path / "gold.tsv").write_text("d\t0\t100\ts\t0\t100\twhole\nd\t500\t100\ts\t500\t100\tshortened\n")
    write_pan_folder(tmp_path / "found", [Case("d", 0, 50, "s", 0, 50), Case("d", 50, 50, "s", 50, 50), CASES[2]])
    rows = [
        line.split("\t")
        for line in run("evaluate", "reuse", tmp_path / "found", tmp_path / "gold.tsv").stdout.splitlines()
    ]
    assert [row[0] for row in rows] == ["kind", "all", "shortened", "whole"]
    assert list(map(float, rows[1][1:])) == pytest.approx([2 / 3, 0.5, 2, 4 / 7 / math.log2(3), 2, 3, 1], abs=1e-5)
    assert (rows[2][2], rows[3][2]) == ("0", "1")


spans = st.integers(0, 30), st.integers(1, 20)
passages = st.lists(st.tuples(st.sampled_from("ab"), *spans, st.just("s"), *spans), min_size=1, max_size=6, unique=True)


@given(passages, passages)
def test_scores_match_sets_of_characters(found, gold):
    def sides(one):
        return {(0, one[0], one[1] + n) for n in range(one[2])}, {(1, one[4] + n) for n in range(one[5])}

    def covered(these, those):
        shares = []
        for here, there in map(sides, these):
            met = [a | b for a, b in map(sides, those) if a & here and b & there]
            shares.append(len((here | there) & set().union(*met)) / len(here | there))
        return sum(shares) / len(shares)

    row = evaluate_reuse(found, gold)[0]
    assert (row.precision, row.recall) == pytest.approx((covered(found, gold), covered(gold, found)))
