"""Failures that other aligners are known for, where no job's own tests show the right behaviour."""

import signal
import subprocess
import sys
import time

import pytest

import crosspair
from crosspair.errors import InputError
from crosspair.formats.pairs import read_pairs


def texts_in(folder):
    return {file.name: file.read_text("utf-8") for file in sorted(folder.iterdir())}


def test_no_sentences_is_not_reported_as_a_size_mismatch(save, example):
    with pytest.raises(InputError, match=r"empty.txt has no documents with text"):
        crosspair.align_sentences(save("empty.txt", "\n\n"), example / "en" / "brakes.txt")


def test_pairs_are_sought_across_hosts(example):
    french, english = (
        {f"http://{host}.example/{name}": text for name, text in texts_in(example / language).items()}
        for host, language in (("velo", "fr"), ("bikes", "en"))
    )
    found = {tuple(url.rpartition("/")[2] for url in pair[:2]) for pair in crosspair.align_documents(french, english)}
    assert found == set(read_pairs(example / "gold.tsv"))


def test_bengali_and_persian_are_indexed(tmp_path):
    texts = {"bn": "আমি বাংলায় গান গাই", "fa": "کتاب‌های فارسی را می‌خوانم", "en": "I sing and read"}
    index = crosspair.Index.build(texts, tmp_path / "index")
    for query, wanted in ("বাংলায়", "bn"), ("فارسي", "fa"):
        assert wanted in next(iter(index.search(query)))


def test_each_side_is_split_by_its_own_rules():
    german = {"de": "Am 3. Oktober 1990 kam Anna nach Berlin. Sie blieb 12 Jahre in Berlin."}
    english = {"en": "Anna came to Berlin in 1990, on October 3. She stayed in Berlin for 12 years."}
    rows = crosspair.align_sentences(german, english, src_lang="de", tgt_lang="en", min_score=0)
    assert [(row.source[-7:], row.target[-7:]) for row in rows] == [("Berlin.", "ober 3."), ("Berlin.", " years.")]


def test_an_overlong_sentence_still_gets_word_links(news, tmp_path):
    long = tuple(" ".join(news(language)[:60]) for language in ("fr", "en"))
    pairs = [*zip(news("fr")[:60], news("en")[:60], strict=True), long]
    crosspair.learn_lexicon(pairs, links=tmp_path / "links")
    assert len((tmp_path / "links").read_text("utf-8").splitlines()[-1].split()) > 300


def test_languages_are_detected_without_a_network(example, monkeypatch):
    monkeypatch.setattr("socket.socket", lambda *_: pytest.fail("a socket was opened"))
    pairs = crosspair.align_documents(example)
    assert (pairs.source.language, pairs.target.language) == ("fr", "en")


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_an_interrupt_does_not_wait_for_a_stalled_file(save):
    script = """
import sys
from crosspair.formats.limits import reading
from crosspair.inputs import load_both
print(flush=True)
with reading(max_seconds=600):
    load_both(*sys.argv[1:])
"""
    files = [save(name, "*a [b](c " * 8_000_000) for name in ("a.md", "b.md")]
    with subprocess.Popen(
        [sys.executable, "-c", script, *files], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in process.communicate(timeout=15)[1]
