import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair import spill
from crosspair.text import corpus as corpus_module
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN, identify_language, primary_language
from crosspair.text.normalise import normalise
from crosspair.text.tokenise import tokenise, words_of

AWKWARD = st.text(
    st.sampled_from("aZ9é+# \r\n\u200c\u200d\u0301يكِ۴中文のカーกาเिक😀İßﬁ") | st.characters(), max_size=40
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++, C# and C; a+b", ["c++", "c#", "and", "c", "a", "b"]),
        ("İstanbul STRAßE ﬁn ＡＢ", ["istanbul", "strasse", "fin", "ab"]),
        ("cafe\u0301 co\u00adop", ["café", "coop"]),
        ("كتاب‌هاي ۱۲۳ ١٢٣ عَرَبـي", ["کتاب", "های", "123", "123", "عربی"]),
        ("हिन्दी বাংলা", ["हिन्दी", "বাংলা"]),
        ("中文字", ["中", "中文", "文", "文字", "字"]),
        ("データを開く", ["データ", "を", "開", "く"]),
        ("ﾃﾞｰﾀ", ["データ"]),
        ("Debian에서 설치", ["debian", "에서", "설치"]),
        ("ภาษาไทย", ["ภาษา", "ภาษาไท", "ษาไท", "ษาไทย", "ไทย"]),
        ("ሰላም፡ዓለም", ["ሰላም", "ዓለም"]),
        ("… !", []),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


def test_a_persian_affix_splits_alike_after_a_space_or_a_non_joiner():
    assert words_of("می\u200cرود") == words_of("می رود")


@given(st.lists(AWKWARD, max_size=5))
def test_offsets_cut_each_word_out_of_the_original(texts):
    tokens = tokenise(texts)
    for text, number, start, end in zip(tokens.numbers.owners(), tokens.numbers.values, *tokens[2:4], strict=True):
        form = texts[text][start:end]
        assert form
        assert tokens.words[number] == (normalise(form).replace(" ", "") or form)


@given(st.lists(AWKWARD, max_size=5))
def test_a_text_has_the_same_words_alone_and_among_others(texts):
    corpus = Corpus.from_texts(texts)
    assert [[corpus.words[n] for n in corpus.tokens.row(row)] for row in range(len(texts))] == list(
        map(words_of, texts)
    )
    assert list(corpus.texts) == texts


def test_small_blocks_on_disk_give_the_same_corpus(monkeypatch):
    texts = [f"Zeile {number}\nü {number % 7} 中文" for number in range(200)]
    whole = Corpus.from_texts(texts)
    monkeypatch.setattr(corpus_module, "BLOCK_CHARACTERS", 100)
    monkeypatch.setattr(spill, "MEMORY_BYTES", 64)
    cut = Corpus.from_texts(texts)
    assert len(cut.parts(corpus_module.BLOCK_CHARACTERS)) > 10
    assert cut.word_counts.tolist() == np.bincount(whole.tokens.values).tolist()
    assert whole.words == tokenise(texts).words
    assert (cut.words, list(cut.texts)) == (whole.words, texts)
    for name in ("tokens", "starts", "ends", "opens_line"):
        np.testing.assert_equal(getattr(cut, name), getattr(whole, name))


@pytest.mark.parametrize("language", ["en", "fr", "de", "nl", "sl", "fa", "zh", "ru"])
def test_languages_are_identified(news, language):
    assert identify_language(news(language)) == language
    assert identify_language(news(language)[10:14]) == language


def test_text_without_letters_has_no_language():
    assert identify_language(["12 34", ""]) == UNKNOWN
    assert primary_language("PT_br") == "pt"
