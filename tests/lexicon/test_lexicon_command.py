import numpy as np
import pandas as pd
import polars as pl
import pytest

from crosspair.errors import InputError
from crosspair.formats import spool
from crosspair.formats.bitext import read_bitext
from crosspair.lexicon.learning import learn_lexicon

PAIRS = [
    ("le chat dort", "the cat sleeps"),
    ("le chien dort", "the dog sleeps"),
    ("le chat noir", "the black cat"),
    ("un chien noir", "a black dog"),
    ("un chat mange", "a cat eats"),
    ("le café noir", "the black coffee"),
]


def joined(template, pairs=PAIRS):
    return "".join(template.format(*pair) for pair in pairs)


def tmx(units, prologue=""):
    return f'<?xml version="1.0"?>{prologue}<tmx version="1.4"><header srclang="FR-fr"/><body>{units}</body></tmx>'


UNIT = (
    '<tu><tuv lang="EN-us"><seg><ph>&lt;br&gt;</ph>{1}</seg></tuv><tuv xml:lang="fr"><seg><hi>{0}</hi></seg></tuv></tu>'
)
FILES = {
    "plain.tsv": joined("{}\t{}\n").encode(),
    "windows.tsv": joined("{}\t{}\r\n\r\n").encode("utf-16"),
    "headed.csv": ("My memory\n\nid;Target;Source\n" + joined("7;{1};{0}\n")).encode("utf-8-sig"),
    "crawl.tsv": joined("https://example.org/a\thttps://example.org/b\t{}\t{}\t0.9\n").encode(),
    "fast_align.txt": joined("{} ||| {}\n").encode(),
    "memory.tmx": tmx(joined(UNIT)).encode(),
}


def rows(lexicon):
    return lexicon.to_frame().rows()


@pytest.mark.parametrize("name", FILES)
def test_every_form_of_a_bitext_gives_the_same_lexicon(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name])
    assert rows(learn_lexicon(tmp_path / name)) == rows(learn_lexicon(PAIRS))


@pytest.mark.parametrize("library", [pl, pd])
def test_data_frames(library):
    french, english = map(list, zip(*PAIRS, (None, None), strict=True))
    frame = library.DataFrame({"fr": french, "en": english})
    assert rows(learn_lexicon(frame)) == rows(learn_lexicon(PAIRS))
    turned = learn_lexicon(frame, src_lang="en", tgt_lang="fr")
    assert rows(turned) == rows(learn_lexicon(pair[::-1] for pair in PAIRS))


def test_a_later_bitext_may_run_the_other_way():
    turned = [pair[::-1] for pair in PAIRS[3:]]
    assert rows(learn_lexicon(PAIRS[:3], turned)) == rows(learn_lexicon(PAIRS[:3], PAIRS[3:]))


def test_blocks_on_disk_give_the_same_lexicon(monkeypatch):
    in_memory = rows(learn_lexicon(PAIRS))
    monkeypatch.setattr(spool, "_MEMORY_BYTES", 1)
    assert rows(learn_lexicon(PAIRS)) == in_memory


def test_command_writes_the_lexicon_and_a_line_of_links_per_pair(run, tmp_path):
    pairs = [*PAIRS, ("", "alone"), ("« le  chat » dort", "the cat sleeps.")]
    (tmp_path / "a.fr").write_text(joined("{0}\n", pairs), "utf-8")
    (tmp_path / "a.en").write_text(joined("{1}\n", pairs) + "\n", "utf-8")
    done = run("lexicon", "a.fr", "a.en", "--links", "links.txt", cwd=tmp_path)
    header, *entries = done.stdout.splitlines()
    assert header == "source\ttarget\tp_target_given_source\tp_source_given_target"
    assert next(entry for entry in entries if entry.startswith("noir\t")).startswith("noir\tblack\t")
    assert "left out 1 pair with words on one side only" in done.stderr
    links = (tmp_path / "links.txt").read_text().splitlines()
    assert (links[2], links[6:]) == ("0-0 1-2 2-1", ["", "1-0 2-1 4-2"])


def test_unequal_files_are_refused_and_nothing_is_written(run, tmp_path):
    (tmp_path / "a.fr").write_text("un\ndeux\ntrois\n")
    (tmp_path / "a.en").write_text("one\ntwo\n")
    done = run("lexicon", "a.fr", "a.en", "-o", "out.tsv", cwd=tmp_path)
    assert done.returncode == 1
    assert "a.fr has 3 lines but a.en has 2" in done.stderr
    assert not (tmp_path / "out.tsv").exists()


def test_a_line_of_5000_words_is_linked(tmp_path):
    numbers = np.random.default_rng(0).integers(2000, size=5000)
    short = [(f"s{n}", f"t{n}") for n in range(2000)]
    learn_lexicon([*short, tuple(" ".join(f"{side}{n}" for n in numbers) for side in "st")], links=tmp_path / "links")
    links = (tmp_path / "links").read_text().splitlines()[-1].split()
    assert {f"{at}-{at}" for at in range(5000)} <= set(links)
    assert len(links) < 6000


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "", "it has no words"),
        ("a.tsv", "only one column\nof text\n", "has one column"),
        ("a.tsv", "chat\t...\nchien\t!\n", "one side is empty in all 2"),
        ("a.tsv", "le chat\tthe cat\tdie Katze\n", "more than two columns"),
        ("a.tmx", "<tmx><body>", "not well-formed"),
        ("a.tmx", tmx(""), "no translation units"),
    ],
)
def test_unusable_files_say_why(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        learn_lexicon(tmp_path / name)


def test_two_lists_are_not_mistaken_for_pairs():
    with pytest.raises(InputError, match="zip"):
        learn_lexicon(["le", "un"], ["the", "a"])


def test_tmx_entities_are_not_expanded(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    prologue = f'<!DOCTYPE tmx [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    (tmp_path / "a.tmx").write_text(tmx(UNIT.format("chat &e;", "cat"), prologue))
    assert list(read_bitext(tmp_path / "a.tmx")) == [("chat", "cat")]


def test_memories_from_translation_tools(data):
    units = {"trados-workbench-utf16": 11, "omegat-inline": 25, "heartsome-en-zh": 314, "lisa-inline-utf16": 7}
    for name, count in units.items():
        assert sum(map(all, read_bitext(data / "formats" / f"{name}.tmx"))) == count
    five = data / "formats" / "lisa-five-languages.tmx"
    assert list(read_bitext(five, None, "EN_us", "ja"))[-1] == ("Third entry in US English", "Third entry in Japanese")
    with pytest.raises(InputError, match="no text in 'de'"):
        list(read_bitext(five, None, "de"))
