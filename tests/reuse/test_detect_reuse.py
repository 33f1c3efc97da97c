import json
import logging
import re
import shutil
import textwrap

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from lxml import html

from crosspair.errors import InputError, OutputError
from crosspair.evaluation.reuse import evaluate_reuse
from crosspair.formats.pan import read_cases
from crosspair.report.reuse import write_reuse_report
from crosspair.reuse.detect import detect_reuse
from crosspair.search.index import Index

ENGLISH = [
    "In 1874 the engineer Helena Marlowe designed a hydraulic turbine for the textile factory at Bradford.",
    "The machine produced a constant pressure, but its installation required a complete transformation of the canal.",
    "After 14 months of experiments, the municipal commission accepted the project and financed the construction.",
    "The turbine functioned without interruption until 1931, when an electric generator replaced it.",
    "Today it is the principal attraction of the industrial museum, which receives 40,000 visitors a year.",
]
FRENCH = [
    "En 1874, l'ingénieure Helena Marlowe a conçu une turbine hydraulique pour l'usine textile de Bradford.",
    "La machine produisait une pression constante, mais son installation exigeait une transformation totale du canal.",
    "Après 14 mois d'expériences, la commission municipale a accepté le projet et financé la construction.",
    "La turbine a fonctionné sans interruption jusqu'en 1931, quand un générateur électrique l'a remplacée.",
    "C'est aujourd'hui la principale attraction du musée industriel, qui reçoit 40 000 visiteurs par an.",
]
ORIGIN, TRANSLATION = " ".join(ENGLISH), " ".join(FRENCH)
OPENING = (
    "Nous avons passé tout l'été au bord de la mer avec nos enfants. Il faisait beau et personne ne voulait rentrer.\n"
)
CLOSING = "\nLe soir, nous mangions du poisson sous les arbres du jardin. Ma sœur chantait pendant que le feu brûlait."
PREFACE = "Few people know how much the town owes to its river. Some say that nothing else ever mattered.\n"


@pytest.fixture(scope="module")
def sources(example):
    return {path.name: path.read_text("utf-8") for path in sorted((example / "en").iterdir())} | {
        "mill": PREFACE + ORIGIN
    }


def found_in(text, sources, **options):
    rows = detect_reuse({"thesis": text}, sources, **options)
    return [
        (text[r.this_offset :][: r.this_length], sources[r.source_id][r.source_offset :][: r.source_length])
        for r in rows
    ]


@pytest.mark.parametrize(
    "passage",
    [
        TRANSLATION,
        " ".join(FRENCH[line] for line in (0, 2, 4)),
        " ".join(FRENCH[line] for line in (3, 0, 4, 2, 1)),
        TRANSLATION.replace(". La machine", " et la machine").replace(", mais son", ". Mais son"),
        ORIGIN,
        TRANSLATION.translate(str.maketrans("aeopcHM", "аеорсНМ")),
        re.sub("(?<=[a-z])(?=[a-z])", "\u200b", TRANSLATION),
    ],
    ids=["whole", "shortened", "reordered", "merged", "copied", "look-alikes", "invisible"],
)
def test_one_document_gives_exactly_its_passage(passage, sources):
    assert found_in(OPENING + passage + CLOSING, sources) == [(passage, ORIGIN)]


fillers = st.lists(
    st.sampled_from(["\r\n", "\n", " ", "👩‍👩‍👧", "😀", "ﬁn", "İ", "e\u0301", "می\u200cرود", "\ufeff", "𝐀", "漢字"]),
    max_size=8,
)
hidden = st.lists(st.tuples(st.integers(5, 400), st.sampled_from("\u200b\u200c\u200d\u00ad\u2060")), max_size=10)


@settings(max_examples=25, phases=[Phase.generate])
@given(fillers, fillers, hidden, hidden, st.sampled_from([" ", "\r\n", " 😀\r\n", "\r\n\r\n"]))
def test_offsets_are_exact_in_the_original_text(sources, above, above_source, marks, source_marks, separator):
    def dressed(sentences, marks):
        text = separator.join(sentences)
        for at, mark in marks:
            text = text[:at] + mark * text[at - 1 : at + 1].isalpha() + text[at:]
        return text

    passage, origin = dressed(FRENCH, marks), dressed(ENGLISH, source_marks)
    text = "".join(above) + "\r\n\r\n" + (OPENING + "\n").replace("\n", "\r\n") + passage + "\r\n" + CLOSING
    collection = sources | {
        "mill": "".join(above_source).translate(str.maketrans("ﬁİe𝐀漢字یو", "ﬂßo𝐁日本نه")) + "\r\n\r\n" + origin
    }
    assert found_in(text, collection, suspicious_lang="fr", sources_lang="en") == [(passage, origin)]


def test_a_shared_subject_is_no_reuse(sources):
    own = (
        "Helena Marlowe est née dans une famille pauvre et n'a jamais quitté Bradford. Ses lettres de 1874 parlent "
        "surtout de sa mère. On ne sait pas pourquoi elle s'intéressait tant à la turbine. Le musée garde son portrait."
    )
    assert found_in(OPENING + own + CLOSING, sources) == []


def test_a_wholly_translated_document_is_found(sources):
    assert found_in(TRANSLATION, sources) == [(TRANSLATION, ORIGIN)]


def test_only_translations_stand_out_among_articles_on_the_same_subjects(data):
    folder = data / "docs" / "wiki-de"
    flagged = {row.suspicious_id for row in detect_reuse(folder / "src.jsonl.gz", folder / "tgt.jsonl.gz")}
    translated = {"sfb22ffac", "s90c0f015", "s49543f01", "s4e92ba75", "s7245ba6a"}  # model-labelled
    assert len(flagged) >= 3
    assert flagged <= translated


def test_references_and_boilerplate_are_no_reuse(sources):
    references = (
        "Marlowe, H. (1876). On the regulation of hydraulic turbines in narrow canals. Engineering Review, 4, 11-19.\n"
        "Okafor, T. and Lind, P. (1988). Water power and the decline of the textile trade. Leeds: Northern Press.\n"
        "Varga, Z. (2003). Industrial museums and their visitors since the war. Heritage Studies, 9, 201-230.\n"
    )
    notice = (
        "All rights are reserved by the publisher of this collection. No part of it may be reproduced in any form "
        "without written permission. Requests should be sent to the office named on the cover.\n"
    )
    collection = {id_: f"{text}\n{notice}" for id_, text in sources.items()} | {"mill": f"{ORIGIN}\n{references}"}
    assert found_in(f"{OPENING}{notice}{CLOSING}\n{references}", collection) == []


def test_mirrored_sources_do_not_hide_a_passage(sources):
    mirrors = {f"mirror {number}": sources["mill"] for number in range(6)}
    assert found_in(OPENING + TRANSLATION + CLOSING, sources | mirrors) == [(TRANSLATION, ORIGIN)]


def test_a_quoted_passage_is_marked_and_counted_apart(sources):
    result = detect_reuse({"quoting": f"{OPENING}« {TRANSLATION} »{CLOSING}", "taking": OPENING + TRANSLATION}, sources)
    assert [(row.suspicious_id, row.quoted) for row in result] == [("quoting", True), ("taking", False)]
    quoting, taking = result.documents
    assert (quoting.reused, taking.quoted) == (0, 0)
    assert taking.reused == pytest.approx(len(TRANSLATION) / len(OPENING + TRANSLATION))


@pytest.mark.parametrize("indexed", [False, True])
def test_sources_in_several_languages(indexed, sources, example, tmp_path):
    copied = (example / "fr" / "balade.txt").read_text("utf-8")
    mixed = Index.build(sources | {"ride": copied}, tmp_path / "index") if indexed else sources | {"ride": copied}
    result = detect_reuse([f"{OPENING}{TRANSLATION}{CLOSING}\n{copied}"], mixed)
    assert [(match.source.id, match.source.language) for match in result.matches] == [("mill", "en"), ("ride", "fr")]


@pytest.mark.parametrize("text", ["!!! ???\n", "a", "word " * 3000, "字" * 900, "\u200b\u3164 x.\n\n", "1.\n2.\n3.\n"])
def test_odd_documents_give_no_passage(text, sources):
    assert not detect_reuse([text, OPENING], sources)
    assert not detect_reuse([OPENING], [text, PREFACE])


def test_thin_evidence_is_never_a_clean_result(sources, tmp_path, run):
    (tmp_path / "thesis.txt").write_text(
        "این توربین سال‌ها بدون وقفه کار کرد و امروز در موزه نگهداری می‌شود. " * 5, "utf-8"
    )
    (tmp_path / "sources.txt").write_text(ORIGIN)
    done = run("reuse", "detect", tmp_path / "thesis.txt", tmp_path / "sources.txt", "-q", "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "too thin to judge" in done.stderr
    assert "--vectors" in done.stderr
    assert "--vectors" in page
    assert "Could not be judged" in page
    assert "No matching passage" not in page
    assert not detect_reuse([OPENING + CLOSING], sources).caveat


def test_the_command_writes_every_format(sources, tmp_path, run):
    (tmp_path / "thesis.txt").write_bytes((OPENING + TRANSLATION + CLOSING).replace("\n", "\r\n").encode())
    (tmp_path / "s.jsonl").write_text("".join(json.dumps({"id": i, "text": t}) + "\n" for i, t in sources.items()))
    outputs = [part for name in ("p.tsv", "p.xml", "p.html") for part in ("-o", tmp_path / name)]
    done = run("reuse", "detect", tmp_path / "thesis.txt", tmp_path / "s.jsonl", *outputs, "--pan", tmp_path / "pan")
    assert "1 passage in 1 document" in done.stderr
    expected = [("thesis.txt", len(OPENING) + 1, len(TRANSLATION), "mill", len(PREFACE), len(ORIGIN))]
    for name in ("p.tsv", "p.xml", "pan"):
        assert [case[:6] for case in read_cases(tmp_path / name)] == expected
    assert "Marlowe" in [mark.text for mark in html.parse(tmp_path / "p.html").iter("mark")]
    refused = run("reuse", "detect", tmp_path / "thesis.txt", tmp_path / "s.jsonl", "-o", tmp_path / "p.pdf")
    assert refused.returncode == 1
    assert ".html" in refused.stderr


def test_the_report_keeps_text_as_text(sources, tmp_path):
    result = detect_reuse({"<i>id</i>": OPENING + TRANSLATION.replace("canal", "<script>canal</script>")}, sources)
    write_reuse_report(result, tmp_path / "report.html")
    page = html.parse(tmp_path / "report.html").getroot()
    assert not page.xpath("//script | //*[@src] | //a[not(starts-with(@href, '#'))]")
    assert "<script>canal</script>" in page.text_content()
    assert "<i>id</i>" in page.text_content()
    with pytest.raises(OutputError, match="write_reuse_report"):
        result.write(tmp_path / "report.html")


@pytest.fixture(scope="module")
def planted(news):
    """Gives 20 documents in a language, of which 10 hold 8 sentences of an English source each."""

    def planted(language):
        ours, english = news(language), news("en")
        sources = {f"s{n}": "\n".join(english[1000 + 25 * n :][:25]) for n in range(39)}
        documents, gold = {}, []
        for n in range(20):
            above, first = "\n".join(ours[40 * n :][:10]) + "\n", 1000 + 75 * (n // 2) + 5
            passage = "\n".join(ours[first : first + 8]) if n % 2 else ""
            documents[f"d{n}"] = above + passage + "\n" + "\n".join(ours[40 * n + 10 :][:10])
            if passage:
                source, origin = f"s{3 * (n // 2)}", "\n".join(english[first : first + 8])
                gold.append((f"d{n}", len(above), len(passage), source, sources[source].index(origin), len(origin)))
        return documents, sources, gold

    return planted


@pytest.mark.parametrize(("language", "floor"), [("de", 0.9), ("fa", 0.85)])
def test_real_translations_whatever_the_thread_count(planted, language, floor, tmp_path):
    documents, sources, gold = planted(language)
    result = detect_reuse(documents, sources, threads=1)
    scores = evaluate_reuse(result, gold)[0]
    assert scores.plagdet > floor
    assert scores.innocent_flagged == 0
    assert list(detect_reuse(documents, sources, threads=3)) == list(result)
    write_reuse_report(result, tmp_path / "report.html")
    directions = html.parse(tmp_path / "report.html").xpath(f"//div[@lang='{language}']/@dir")
    assert set(directions) == {"rtl" if language == "fa" else "ltr"}


def test_an_index_is_searched_by_passage(planted, tmp_path, monkeypatch):
    documents, sources, gold = planted("fr")
    Index.build(sources, tmp_path / "index")
    assert list(detect_reuse(documents, tmp_path / "index")) == list(detect_reuse(documents, sources))
    monkeypatch.setattr("crosspair.reuse.shortlist._LEAST_TOKENS", 0)
    monkeypatch.setattr("crosspair.reuse.shortlist._TOKENS_PER_TOKEN", 3)
    assert evaluate_reuse(detect_reuse({"d1": documents["d1"]}, Index(tmp_path / "index")), gold[:1])[0].plagdet > 0.9


def test_an_index_remembers_its_lexicon(planted, news, tmp_path, caplog):
    documents, sources, gold = planted("zh")
    bitext = tmp_path / "bitext.tsv"
    bitext.write_text("".join(f"{a}\t{b}\n" for a, b in zip(news("zh")[:1000], news("en"), strict=False)), "utf-8")
    Index.build(sources, tmp_path / "index", lexicon=bitext)
    with caplog.at_level(logging.WARNING):
        result = detect_reuse(documents, tmp_path / "index")
    assert not caplog.records
    assert evaluate_reuse(result, gold)[0].plagdet > 0.8


def test_an_encoder_finds_what_spelling_cannot(planted, model):
    documents, sources, gold = planted("zh")
    result = detect_reuse({id_: documents[id_] for id_ in ("d0", "d1", "d2", "d3")}, sources, encoder=model)
    assert not result.caveat
    assert evaluate_reuse(result, gold[:2])[0].plagdet > 0.85


def test_a_copy_that_starts_and_ends_inside_sentences(sources):
    copied = ORIGIN[ORIGIN.index("Helena") : ORIGIN.index(", which receives")]
    text = f"{PREFACE[::-1]}\nMy grandmother always told us how {copied}, or so she liked to believe back then."
    assert found_in(text, sources) == [(copied, copied)]


def test_a_long_copy_is_found_however_its_lines_are_cut(sources):
    wares = (
        "Our stalls offer Winter Coats, Summer Hats, Riding Boots, Garden Chairs, Kitchen Tables, Copper Pans and "
        "other useful things, such as Fishing Rods, Camping Stoves, Reading Lamps, Wall Clocks, Picture Frames and "
        "second-hand Tools, while every Friday brings Fresh Bread, Smoked Fish, Goat Cheese and locally grown Apples"
    )
    ours, theirs = ("\n\n".join(textwrap.wrap(wares, width)) for width in (45, 70))
    assert (
        found_in(f"Come early on the day.\n\n{ours}.", sources | {"fair": f"Market news\n\n{theirs}."})[0][0].strip(".")
        == ours
    )


def test_pans_own_sample(data):
    sample = data / "reuse" / "pan-sample" / "text-alignment"
    scores = evaluate_reuse(detect_reuse(sample / "susp", sample / "src"), sample)[0]
    assert scores.precision > 0.95
    assert scores.recall > 0.95


def test_swapped_arguments_are_explained(sources, tmp_path):
    Index.build(sources, tmp_path / "index")
    with pytest.raises(InputError, match="the index second"):
        detect_reuse(tmp_path / "index", [TRANSLATION])


def test_a_document_among_its_sources_does_not_match_itself(example, tmp_path):
    sources = shutil.copytree(example / "en", tmp_path / "library" / "sources")
    thesis = shutil.copy(example / "fr" / "freins.txt", sources / "thesis.txt")
    assert {passage.source_id for passage in detect_reuse(thesis, sources)} == {"brakes.txt"}
    Index.build(tmp_path / "library", tmp_path / "index")
    found = detect_reuse(thesis, tmp_path / "index")
    assert {passage.source_id for passage in found} == {"sources/brakes.txt"}
    with pytest.raises(InputError, match=r"thesis\.txt itself"):
        detect_reuse(thesis, thesis)


@pytest.mark.parametrize("indexed", [False, True])
def test_a_class_is_checked_against_itself(indexed, example, tmp_path, monkeypatch):
    folder = tmp_path / "class"
    ride, brakes = ((example / "fr" / name).read_text("utf-8") for name in ("balade.txt", "freins.txt"))
    essays = {"ann": ride, "bob": ride, "cat": OPENING + TRANSLATION, "dan": brakes, "eve": TRANSLATION + CLOSING}
    for name, text in essays.items():
        (folder / name).mkdir(parents=True)
        (folder / name / "essay.txt").write_text(text, "utf-8")
    sources = Index.build(folder, tmp_path / "index") if indexed else folder
    monkeypatch.setattr("crosspair.reuse.shortlist._LEAST_TOKENS", 0)
    monkeypatch.setattr("crosspair.reuse.shortlist._TOKENS_PER_TOKEN", 1)
    pairs = [(row.suspicious_id[:3], row.source_id[:3]) for row in detect_reuse(folder, sources)]
    assert pairs == [("ann", "bob"), ("bob", "ann"), ("cat", "eve"), ("eve", "cat")]
    assert [row.source_id for row in detect_reuse(folder / "ann" / "essay.txt", sources)] == ["bob/essay.txt"]
    assert not detect_reuse(folder / "dan", sources)


def test_the_same_text_under_another_name_is_a_finding(tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "essay.txt").write_text(ORIGIN)
    assert len(detect_reuse(tmp_path / "ann" / "essay.txt", tmp_path / "bob" / "essay.txt")) == 1
    assert len(detect_reuse([ORIGIN], [ORIGIN, PREFACE])) == 1
    assert not detect_reuse([ORIGIN, PREFACE], [ORIGIN, PREFACE])
    assert not detect_reuse({"a": ORIGIN, "b": TRANSLATION[:30]}, {"a": ORIGIN})
