import itertools
import logging
import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from crosspair.errors import InputError
from crosspair.evaluation.sentences import evaluate_sentences
from crosspair.formats.links import read_links
from crosspair.sentences.align import align_sentences

# Model-written.
GERMAN = [
    "Die Expedition verließ Kathmandu am 3. März 1956 mit 120 Trägern.",
    "Nach zwei Wochen erreichte sie das Kloster Tengboche, wo der Arzt Eduard Leuthold eine Station einrichtete.",
    "Warum dauerte der Transport so lange?",
    "Die Brücke über den Dudh Kosi war zerstört, und der Monsun hatte die Route nach Namche blockiert.",
    "Das Basislager stand auf 5370 Metern.",
    "Am 23. Mai standen Ernst Schmied und Jürg Marmet auf dem Everest!",
]
ENGLISH = [
    "The expedition left Kathmandu on 3 March 1956 with 120 porters.",
    "After two weeks it reached the monastery of Tengboche, where the doctor Eduard Leuthold set up a station.",
    "Why did the transport take so long?",
    "The bridge over the Dudh Kosi was destroyed.",
    "And the monsoon had blocked the route to Namche.",
    "The base camp stood at 5370 metres.",
    "On 23 May Ernst Schmied and Jürg Marmet stood on Everest!",
]
LINKS = [((0,), (0,)), ((1,), (1,)), ((2,), (2,)), ((3,), (3, 4)), ((4,), (5,)), ((5,), (6,))]
LANGUAGES = {"src_lang": "de", "tgt_lang": "en"}


def links_of(alignment):
    return [(link.source, link.target) for link in alignment.links()]


def f1(alignment, gold):
    return evaluate_sentences(alignment, gold)[2].f1


def one_to_one(rows, columns):
    return [((row,), (column,)) for row, column in zip(rows, columns, strict=True)]


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "a.de").write_text("\n".join(GERMAN) + "\n", "utf-8")
    (tmp_path / "a.en").write_text("\n".join(ENGLISH) + "\n", "utf-8")
    return tmp_path / "a.de", tmp_path / "a.en"


def test_raw_text_keeps_offsets_and_what_has_no_partner():
    extra = "Printed in Zurich by the Alpine Club in 1957, all rights reserved, reproduction strictly prohibited."
    source, target = "\r\n " + " ".join(GERMAN), " ".join(ENGLISH) + "\n\n" + extra
    alignment = align_sentences({"s": source}, {"t": target}, **LANGUAGES)
    assert links_of(alignment) == [*LINKS, ((), (7,))]
    for row in alignment.pairs:
        assert source[row.source_offset :][: row.source_length] == row.source
        assert target[row.target_offset :][: row.target_length] == row.target
    assert alignment[-1] == ("", extra, 0, "s", "t", None, 0, target.index(extra), len(extra))
    assert alignment.counts == (6, 6, 8, 0, 1)
    assert alignment.to_frame().rows() == list(alignment)


def test_blank_lines_keep_their_numbers():
    target = ["", *ENGLISH[:4], " ", *ENGLISH[4:]]
    assert links_of(align_sentences([*GERMAN, ""], target, presplit=True)) == [
        *[((), (0,)), ((0,), (1,)), ((1,), (2,)), ((2,), (3,))],
        *[((3,), (4, 6)), ((), (5,)), ((4,), (7,)), ((5,), (8,)), ((6,), ())],
    ]


@settings(max_examples=40)
@given(*[st.lists(st.sampled_from([*GERMAN, *ENGLISH, "", "…", "1", "中文。"]), max_size=18)] * 2)
def test_every_line_is_in_one_link_in_order(source, target):
    source, target = ["Anfang", *source], [*target, "End"]
    alignment = align_sentences(source, target, presplit=True)
    for side, lines in enumerate((source, target)):
        numbers = [number for link in alignment.links() for number in link[side]]
        assert sorted(numbers) == list(range(len(lines)))
        assert [number for number in numbers if lines[number]] == [n for n, line in enumerate(lines) if line]
    assert all(0.25 <= pair.score <= 1 for pair in alignment.pairs)


def test_collections_follow_the_pairs(caplog):
    sources = {"x": " ".join(GERMAN[:3]), "y": " ".join(GERMAN[3:]), "blank": " ", "z": "Unbenutzt."}
    targets = {"1": " ".join(ENGLISH[3:]), "2": " ".join(ENGLISH[:3]), "3": "Alone."}
    pairs = [("y", 1, 0.9), ("blank", 3), ("x", 2), ("x", 2), ("lost", 1)]
    alignment = align_sentences(sources, targets, pairs=pairs, **LANGUAGES)
    assert [(row.source_id, row.source) for row in alignment] == [
        *(("y", sentence) for sentence in GERMAN[3:]),
        ("blank", ""),
        *(("x", sentence) for sentence in GERMAN[:3]),
    ]
    assert "no source document has the id 'lost'" in caplog.text
    frame = pl.DataFrame({"score": [1.0], "target_id": ["2"], "source_id": ["x"]})
    assert len(align_sentences(sources, targets, pairs=frame, **LANGUAGES).pairs) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Say which belong together with --pairs"),
        ({"pairs": []}, "lists no document pairs"),
        ({"pairs": ["ab"]}, "must start with a source id"),
        ({"pairs": [("c", "a")]}, "Swap the two collections"),
        ({"pairs": [("a", "q")]}, "no target document has the id 'q'"),
        ({"min_score": float("nan")}, "from 0 to 1"),
    ],
)
def test_bad_requests_name_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        align_sentences({"a": "Eins.", "b": "Zwei."}, {"c": "One."}, **options)


@pytest.mark.parametrize("language", ["de", "fa", "zh"])
@pytest.mark.parametrize("size", [12, 60, 500])
def test_unrelated_texts_give_no_pairs_and_say_so(news, caplog, language, size):
    alignment = align_sentences(news(language)[300 : 300 + size], news("en")[1300 : 1300 + size], presplit=True)
    assert alignment.pairs == []
    assert len(alignment) == 2 * size
    assert "nothing shows that these texts translate each other" in caplog.text


def test_repetition_is_no_evidence(news):
    assert align_sentences(news("de")[:300] * 8, news("en")[1000:1300] * 8, presplit=True).pairs == []


def test_a_text_without_sentence_ends_is_named(news, caplog):
    unbroken = " ".join(news("de")[:80]).translate(str.maketrans("", "", ".?!…"))
    alignment = align_sentences([unbroken], news("en")[:80], **LANGUAGES)
    assert alignment.pairs == []
    assert f"{len(unbroken):,} characters without a sentence end" in caplog.text


@pytest.mark.parametrize("language", ["de", "sl", "fa", "zh"])
def test_long_insertions_and_missing_chapters(news, language):
    source = news(language)[1500:1700] + news(language)[:300] + news(language)[450:600]
    target = news("en")[:100] + news("en")[800:1300] + news("en")[100:600]
    gold = one_to_one(range(200, 650), [*range(100), *range(600, 800), *range(950, 1100)])
    assert f1(align_sentences(source, target, presplit=True), gold) > 0.97


def test_an_excerpt_is_found_in_a_long_text(news):
    alignment = align_sentences(news("ru")[1200:1230], news("fr"), presplit=True)
    assert f1(alignment, one_to_one(range(30), range(1200, 1230))) > 0.95


def test_texts_with_no_spelling_in_common(news):
    cipher = str.maketrans("abcdefghijklmnopqrstuvwxyz", "ფქღყშჩცძწჭხჯჰაბგდევზთიკლმნ", "0123456789")
    kept = [line for line in range(700) if line % 23 and not 300 < line < 340]
    alignment = align_sentences(
        [news("de")[n].lower().translate(cipher) for n in kept], news("en")[:700], presplit=True
    )
    assert f1(alignment, one_to_one(range(len(kept)), kept)) > 0.93


def test_a_free_translation_is_kept_whole(news):
    chance = random.Random(0)
    abridged = [" ".join(line.split()[: round(len(line.split()) * chance.uniform(0.5, 1)) + 1]) for line in news("en")]
    alignment = align_sentences(news("zh")[:300], abridged[:300], presplit=True)
    assert alignment.counts.unaligned_source < 10
    assert f1(alignment, one_to_one(range(300), range(300))) > 0.9


def test_comparable_documents_give_their_translations_only(news):
    chance, sources, targets, shared = random.Random(1), {}, {}, set()
    for start in range(0, 1980, 20):
        fates = chance.choices(["both", "source", "target"], [1, 2, 2], k=20)
        lines = [(news("nl")[start + n], news("en")[start + n], fate) for n, fate in enumerate(fates)]
        sources[str(start)] = "\n".join(dutch for dutch, _, fate in lines if fate != "target")
        targets[str(start)] = "\n".join(english for _, english, fate in lines if fate != "source")
        shared |= {(dutch.strip(), english.strip()) for dutch, english, fate in lines if fate == "both"}
    found = align_sentences(sources, targets, pairs=zip(sources, targets, strict=True), presplit=True).pairs
    right = sum(pair[:2] in shared for pair in found)
    assert right / len(found) > 0.85
    assert right / len(shared) > 0.7


def test_independent_articles_give_next_to_nothing(data):
    folder = data / "docs" / "wiki-de"
    counts = align_sentences(
        folder / "src.jsonl.gz", folder / "tgt.jsonl.gz", pairs=folder / "gold.tsv", **LANGUAGES
    ).counts
    assert counts.pairs < 0.01 * counts.source_sentences


def test_scores_say_how_often_pairs_are_right(data):
    stem = data / "sentences" / "textberg" / "dev"
    alignment = align_sentences(stem.with_suffix(".de"), stem.with_suffix(".fr"), presplit=True)
    gold = {link[:2] for link in read_links(stem.with_suffix(".defr"))}
    scores, right = np.array([(link.score, link[:2] in gold) for link in alignment.links() if link.score]).T
    assert evaluate_sentences(alignment, gold)[0].f1 > 0.91
    assert abs(scores.mean() - right.mean()) < 0.05
    assert right[scores < 0.8].mean() < 0.8 < 0.95 < right[scores > 0.95].mean()


def test_threads_do_not_change_the_result(news):
    one, three = (align_sentences(news("nl") * 3, news("fr") * 3, presplit=True, threads=n) for n in (1, 3))
    assert list(one) == list(three)
    assert f1(one, one_to_one(range(5991), range(5991))) > 0.97


def test_a_dictionary_decides_what_length_cannot(tmp_path):
    dutch = ["De hond slaapt buiten.", "Een vogel zingt mooi.", "Het paard eet haver.", "Mijn kat drinkt melk."]
    english = ["The dog sleeps outside.", "The horse eats oats.", "My cat drinks milk."]
    words = "hond dog,slaapt sleeps,buiten outside,paard horse,eet eats,haver oats,kat cat,drinkt drinks,melk milk"
    (tmp_path / "words.tsv").write_text(words.replace(" ", "\t").replace(",", "\n"))
    alignment = align_sentences(dutch, english, presplit=True, lexicon=tmp_path / "words.tsv")
    assert links_of(alignment) == [((0,), (0,)), ((1,), ()), ((2,), (1,)), ((3,), (2,))]


def test_an_encoder_is_asked_about_doubts_only(news, monkeypatch, model):
    from crosspair.encoder import Encoder

    asked, embed = set(), Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda self, texts: asked.update(texts) or embed(self, texts))
    kept = [line for line in range(60) if line % 9]
    source, target = [news("zh")[line] for line in kept], news("en")[:60]
    alignment = align_sentences(source, target, presplit=True, encoder=model)
    assert f1(alignment, one_to_one(range(len(kept)), kept)) > 0.97
    assert 0 < sum(map(len, asked)) < sum(map(len, source + target))


def test_a_high_cut_off_says_what_the_best_score_was(caplog):
    with caplog.at_level(logging.WARNING):
        assert align_sentences(GERMAN[2:3], ENGLISH[2:3], presplit=True, min_score=1).pairs == []
    assert "Lower the cut-off" in caplog.text


def test_every_output_holds_the_same_pairs(texts, tmp_path):
    alignment = align_sentences(*texts, presplit=True, src_lang="de-CH")
    wanted = [(GERMAN[rows[0]], " ".join(ENGLISH[n] for n in columns)) for rows, columns in LINKS]
    for name in ("out.tsv", "out.tmx", "out.txt", "out.xlsx"):
        alignment.write(tmp_path / name)
    lines = {
        name: (tmp_path / name).read_text("utf-8").splitlines()
        for name in ("out.tsv", "out.source.txt", "out.target.txt")
    }
    assert [tuple(line.split("\t")[:2]) for line in lines["out.tsv"]] == [("source", "target"), *wanted]
    assert list(zip(lines["out.source.txt"], lines["out.target.txt"], strict=True)) == wanted
    tmx = etree.parse(tmp_path / "out.tmx")
    assert tmx.xpath("//seg/text()") == list(itertools.chain(*wanted))
    assert tmx.xpath("//tu[1]/tuv/@xml:lang") == ["de-CH", "en"]
    calamine = pytest.importorskip("python_calamine", reason="python-calamine is absent")
    rows = (
        calamine.CalamineWorkbook.from_path(tmp_path / "out.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [tuple(row[:2]) for row in rows[1:]] == wanted


def test_the_commands(run, texts, tmp_path):
    aligned = run("sentences", *texts, "--presplit", "-o", tmp_path / "a.links")
    assert (aligned.returncode, aligned.stdout) == (0, "")
    assert "6 sentence pairs" in aligned.stderr
    (tmp_path / "gold").write_text("".join(f"{list(rows)}:{list(columns)}\n" for rows, columns in LINKS))
    assert "strict\t1\t1\t1\n" in run("evaluate", "sentences", tmp_path / "a.links", tmp_path / "gold").stdout


@pytest.mark.parametrize(
    ("source", "output", "message"),
    [
        ("empty.txt", "out.tsv", "empty.txt has no"),
        ("a.de", "out.pdf", "the extension must be one of"),
        ("b.source.txt", "b.txt", "it is also an input"),
    ],
)
def test_the_command_refuses_in_one_line(run, texts, tmp_path, source, output, message):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "b.source.txt").write_text("Bleibt.")
    refused = run("sentences", tmp_path / source, texts[1], "-o", tmp_path / output)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert message in refused.stderr
    assert not (tmp_path / output).exists()


def test_short_unrelated_texts_hardly_ever_pair(news):
    french, english = news("fr"), news("en")
    excerpts = [(french[start : start + 8], english[start + 1000 : start + 1008]) for start in range(0, 800, 20)]
    found = [align_sentences(*texts, presplit=True, src_lang="fr", tgt_lang="en").pairs for texts in excerpts]
    assert sum(map(bool, found)) <= 1


def test_a_column_with_a_gap_is_the_lines_of_one_text(news):
    source, target = pl.Series([None, *news("fr")[20:30]]), iter(news("en")[20:30])
    links = list(align_sentences(source, target, presplit=True).links())
    assert [link[:2] for link in links] == [((0,), ()), *(((n + 1,), (n,)) for n in range(10))]


def test_text_and_word_pairs_in_place_of_paths_are_explained():
    with pytest.raises(InputError, match=r"^.{,120}Put texts in a list\.$"):
        align_sentences("Il pleut. " * 50, ["It rains."])
    with pytest.raises(InputError, match="not a dict"):
        align_sentences(["Il pleut."], ["It rains."], lexicon={"pleut": "rains"})


def test_one_likely_bead_does_not_make_a_translation(news):
    assert align_sentences(news("fr")[:15], news("en")[600:615]).pairs == []
