import logging
import subprocess
import sys

import pytest

from crosspair.errors import InputError
from crosspair.lexicon.dictionaries import read_lexicon
from crosspair.lexicon.learning import learn_lexicon
from crosspair.resources import Resources
from crosspair.text.corpus import Corpus

WEIGHTED = {
    "giza.actual": "chat cat 0.75\nchat tomcat 0.25\nChien dog 1\n",
    "lex.f2e": "cat chat 0.75\ntomcat chat 0.25\ndog chien 1.0\nthe NULL 1\n",
    "fast_align.tsv": "<eps>\tthe\t0\nchat\tcat\t-0.287682\nchat\ttomcat\t-1.386294\nchien\tdog\t0\n",
    "excel.csv": "French;English;Weight\nchat;cat;0,75\nchat;tomcat;0,25\nchien;dog;1\n",
    "edited.tsv": '"Target"\t"Source"\t"P source given target"\t"P target given source"\n'
    '"cat"\t"chat"\t"1"\t"0.75"\n"tomcat"\t"chat"\t"1"\t"0.25"\n"dog"\t"chien"\t"1"\t"1"\n',
    "counts.tsv": "chat\tcat\t30\nchat\ttomcat\t10\nchien\tdog\t7\n",
}
UNWEIGHTED = {
    "muse.txt": "chat cat\nchat tomcat\nchien dog\n",
    "hunalign.dic": "cat @ chat\ntomcat @ chat\ndog @ chien\nblack horse @ cheval noir\n",
    "bitextor.dic": "fr\ten\nchat\tcat\nchat\ttomcat\nchien\tdog\n",
    "glossary.csv": "Animals\nSource,Target,Note\nChat,Cat,\nChat,Tomcat,male\nChien,Dog,\n",
}


def forward(lexicon):
    return {(source, target): value for source, target, value, _ in lexicon.to_frame().rows()}


@pytest.mark.parametrize("name", WEIGHTED | UNWEIGHTED)
def test_each_format_applies_in_either_direction(name, tmp_path):
    (tmp_path / name).write_text((WEIGHTED | UNWEIGHTED)[name])
    french, english = Corpus.from_texts(["fr : le chien et le chat"]), Corpus.from_texts(["en: the cat, dog, tomcat"])
    share = 0.75 if name in WEIGHTED else 0.5
    expected = {("chat", "cat"): share, ("chat", "tomcat"): 1 - share, ("chien", "dog"): 1}
    resources = Resources(tmp_path / name)
    fitted = resources.lexicon_for(french, english)
    assert (fitted.source_words, fitted.target_words) == (french.words, english.words)
    assert forward(fitted) == pytest.approx(expected, abs=0.1)
    assert forward(resources.lexicon_for(english, french).reversed()) == forward(fitted)


def test_chinese_entries_match_character_pairs(tmp_path):
    (tmp_path / "zh.txt").write_text("中国 china 1\n计算机 computer 1\n", "utf-8")
    assert set(forward(read_lexicon(tmp_path / "zh.txt"))) == {
        ("中国", "china"),
        ("计算", "computer"),
        ("算机", "computer"),
    }


@pytest.mark.parametrize("name", ["saved.tsv", "saved.tsv.gz"])
def test_a_saved_lexicon_reads_back(name, tmp_path):
    lexicon = learn_lexicon(
        [("中国 C++ ประเทศไทย", 'china "null" Thailand 1'), ("中国人 Straße", "china 2 nan street")]
    )
    lexicon.write(tmp_path / name)
    assert forward(read_lexicon(tmp_path / name)) == pytest.approx(forward(lexicon), abs=1e-5)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source\ttarget\tp_version_2\tcount\na\tb\t1\t1\n", "version 1 lexicon.*upgrade"),
        ("a x 0.5\nb y 0.5\nc z nan\n", ":3: expected two words and a weight"),
        ("source\ttarget\tp_target_given_source\tp_source_given_target\n", "no word pairs"),
        ("\n", "is empty"),
    ],
)
def test_unusable_dictionaries_say_why(content, message, tmp_path):
    (tmp_path / "a.tsv").write_text(content)
    with pytest.raises(InputError, match=message):
        read_lexicon(tmp_path / "a.tsv")


def test_a_bitext_for_other_languages_is_refused(news, caplog):
    resources = Resources(learn_lexicon(zip(news("nl")[:800], news("en"), strict=False)))
    english, dutch, german = (Corpus.from_texts(news(language)[-200:]) for language in ("en", "nl", "de"))
    with caplog.at_level(logging.INFO):
        assert forward(resources.lexicon_for(english, dutch))["and", "en"] > 0.5
    assert "turned round, covers" in caplog.text
    with pytest.raises(InputError, match="look like en and nl, the texts are in en and de"):
        resources.lexicon_for(english, german)
    assert len(resources.lexicon_for(Corpus.from_texts(["politie"]), Corpus.from_texts(["police"]))) == 1


def test_a_dictionary_that_covers_nothing_warns(caplog):
    found = Resources(learn_lexicon([("chat", "cat")])).lexicon_for(Corpus.from_texts(["un"]), Corpus.from_texts(["a"]))
    assert len(found) == 0
    assert "0 of its 1 word pairs apply" in caplog.text


@pytest.mark.parametrize(
    "given", [{"lexicon": "absent.tsv"}, {"vectors": "data/absent.vec"}, {"lexicon": [("a", "b")]}]
)
def test_bad_resources_fail_at_once(given):
    with pytest.raises(InputError, match=r"absent|a path or a Lexicon"):
        Resources(**given)


def test_no_resources_import_nothing_heavy():
    heavy = {"torch", "huggingface_hub", "tokenizers", "lxml", "polars"}
    code = f"import sys, crosspair.resources as r; r.Resources(); print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
