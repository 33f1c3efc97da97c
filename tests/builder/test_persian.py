import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.text.persian import NON_JOINER, normalise_persian


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("كتاب علي ٤٥", "کتاب علی ۴۵"),
        ("ﮐﺘﺎﺏ بـــزرگ", "کتاب بزرگ"),
        ("او می رود و نمی آید", "او می|رود و نمی|آید"),
        ("ميشود نمیتوانند میسازیم", "می|شود نمی|توانند می|سازیم"),
        ("کتاب ها و کتابهای بزرگ تر", "کتاب|ها و کتاب|های بزرگ|تر"),
        ("خانه ای که رفته اند", "خانه|ای که رفته|اند"),
        ("نرم افزار بین المللی", "نرم|افزار بین|المللی"),
        ("می||رود |خانه| می¬رود", "می|رود خانه می|رود"),
        ("بیش تر", "بیشتر"),
    ],
)
def test_typed_text_is_cleaned(typed, clean):
    assert normalise_persian(typed.replace("|", NON_JOINER)) == clean.replace("|", NON_JOINER)


@pytest.mark.parametrize(
    "text",
    [
        "تنها میدان میز میلیون میان میوه میهن انتها دختر دفتر بهتر کامپیوتر کارها",
        "ماه می سال ۲۰۲۰",
        "کتاب\nها",
        "Auf\u200clage 12 ¬p 👩\u200d💻 ﬁn\r\n",
    ],
)
def test_right_text_is_left_alone(text):
    assert normalise_persian(text) == text


PIECES = ["می", "نمی", "رود", "کتاب", "خانه", "ها", "های", "ای", "تر", "بیش", "ي", "ـ", " ", " ", NON_JOINER, "\n", "a"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_letter_or_line_is_lost(text):
    bare = str.maketrans("ي", "ی", f" ـ{NON_JOINER}")
    assert normalise_persian(text).translate(bare) == text.translate(bare)


def test_normalising_real_text_again_changes_nothing(news):
    clean = list(map(normalise_persian, news("fa")))
    assert list(map(normalise_persian, clean)) == clean


def test_the_command_changes_only_the_text(run, tmp_path):
    (tmp_path / "table.tsv").write_bytes("مي رود\tgoes\r\n".encode("utf-16"))
    assert run("normalise", tmp_path / "table.tsv", "-o", tmp_path / "clean.tsv").returncode == 0
    assert (tmp_path / "clean.tsv").read_bytes() == "می\u200cرود\tgoes\r\n".encode()
    (tmp_path / "pages.jsonl").write_text(json.dumps({"id": "علي", "Text": "مي رود"}))
    assert json.loads(run("normalise", tmp_path / "pages.jsonl").stdout) == {"id": "علي", "Text": "می\u200cرود"}
    assert "pages.jsonl:1" in run("normalise", tmp_path / "pages.jsonl", "--text-field", "body").stderr
