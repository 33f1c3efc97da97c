import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.arrays import Ragged
from crosspair.text import split
from crosspair.text.corpus import Corpus
from crosspair.text.split import sentences_of, split_lines, split_sentences

TRICKY = st.text(st.sampled_from([*'aAbB1 .?!…"»“)。あ中ก\n\r\t\u2028\u200c\x00😀', "\ud800"]), max_size=60)


def pieces(texts, found):
    return [texts[text][start:end] for text, start, end in zip(found.owners(), found.starts, found.ends, strict=True)]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Mr. J. Smith met Dr. Jones at 5 p.m. on Friday.", '"Why?" he asked.', "See www.a.com or v2.1 now!"]),
        ("en", ["1. Open the file.", "It costs 3.50 in all.", "He said “Stop.”", "Then he left…", "We stayed."]),
        ("de", ["Am 3. Mai kam er z. B. zu spät.", "Sie rief: „Halt!“", "Das war 1956.", "Es stand 3:1.", "Gut."]),
        ("de", ["Der Hai (engl. Shark, jap. Same) lebt (im Meer usw.).", "Er ist (oft) alt.", "(Ja.", "Sehr alt.)"]),
        ("en", ["It failed (It was old.", "We knew it.)", "Good :( I go.", "He stays."]),
        ("fr", ["Il p\u200bl\u200be\u200bu\u200bt.", "Nous restons."]),
        ("fr", ["M. Dupont a dit : « Venez ! »", "Où est-il ?", "Là."]),
        ("sl", ["Rojen je bil 25. 6. 1991 v Ljubljani.", "Osvojil je 2. mesto.", "Prišel je g. Novak."]),
        ("ru", ["А. С. Пушкин родился в 1799 г. в Москве.", "Кто он?"]),
        ("el", ["Πού είσαι;", "Εδώ είμαι."]),
        ("fa", ["حال شما چطور است؟", "خوبم.", "متشکرم!"]),
        ("ur", ["یہ کتاب ہے۔", "وہ کیا ہے؟", "قلم۔"]),
        ("ug", ["بۇ كىتاب.", "ئۇ نېمە؟", "قەلەم."]),
        ("hi", ["यह किताब है।", "वह क्या है?", "कलम।"]),
        ("hy", ["Սա գիրք է։", "Դա գրիչ է։"]),
        ("am", ["ይህ መጽሐፍ ነው።", "ያ ምንድን ነው፧", "ብዕር።"]),
        ("ka", ["ეს არის წიგნი.", "ის აქ არ არი.", "კარგი."]),
        ("ko", ["이것은 책입니다.", "저것은 무엇입니까?"]),
        ("th", ["วันนี้อากาศดีมากและพวกเราทุกคนออกไปเดินเล่นที่สวนสาธารณะใกล้บ้าน", "พรุ่งนี้ฝนจะตก"]),
        ("qqq", ["An unknown language works.", "So it does."]),
    ],
)
def test_splits_by_each_languages_rules(language, sentences):
    assert sentences_of(" ".join(sentences), language) == sentences


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("zh", ["他说：“走吧。”", "我们就走了！", "圆周率是3.14吗?", "是的。"]),
        ("ja", ["「はい。」と彼は言った。", "ｿｳﾃﾞｽ｡", "本当？"]),
        ("my", ["ဒါစာအုပ်ပါ။", "ကောင်းပါတယ်။"]),
    ],
)
def test_splits_scripts_without_spaces(language, sentences):
    assert sentences_of("".join(sentences), language) == sentences


def test_a_line_break_ends_a_heading_or_an_item():
    lines = ["Getting started", "Install it first.", "* a fast reader", "* a small writer", "Notes"]
    assert sentences_of("\r\n".join(lines), "en") == lines


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_hard_wrapped_text_splits_as_if_unwrapped(line_end):
    sentences = [
        "The ferry left the harbour long before dawn, while the town and all of its gulls were still asleep.",
        "Nobody on board had thought to bring a chart of the northern channel, or a lamp to read one by.",
        "By noon the fog had lifted and the captain admitted that they were some way from Bergen.",
    ]
    text = line_end.join(["Chapter One", "", *textwrap.wrap(" ".join(sentences), 60)])
    assert [" ".join(found.split()) for found in sentences_of(text, "en")] == ["Chapter One", *sentences]


@given(st.lists(TRICKY, max_size=4), st.sampled_from(["en", "de", "el", "th"]))
def test_sentences_keep_all_text_in_order(texts, language):
    found = split_sentences(texts, language)
    assert all(pieces(texts, found))
    assert "".join("".join(pieces(texts, found)).replace("\x00", "").split()) == "".join(
        "".join(texts).replace("\x00", "").split()
    )
    assert pieces(texts, found) == [sentence for text in texts for sentence in sentences_of(text, language)]


@given(
    st.lists(st.text(st.sampled_from("ab \t\u2028\x0c\x85."), max_size=6), max_size=8),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_line_numbers_never_shift(lines, line_end):
    text = "".join(line + line_end for line in lines)
    assert pieces([text], split_lines([text])) == [line.strip() for line in lines]


def test_batches_do_not_change_the_result(monkeypatch):
    texts = ["One. Two.", "", "Three\r", "\nFour! Five", "Six"] * 5
    whole = split_sentences(texts, "en")
    monkeypatch.setattr(split, "_BATCH_CHARACTERS", 12)
    assert all(map(np.array_equal, whole, split_sentences(texts, "en")))


def test_token_bounds():
    corpus = Corpus.from_texts(["One two. Three!", "", "…\nFour five six"])
    found = split_sentences(corpus.texts, "en")
    assert found.token_bounds(Ragged(corpus.tokens.bounds, corpus.starts)).tolist() == [0, 2, 3, 3, 6]
