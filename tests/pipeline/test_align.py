import json
import logging
import shutil

import pytest
from lxml import etree, html

from crosspair import CrosspairError, align
from crosspair.pipeline import job, stages
from crosspair.pipeline.memory import build_memory
from crosspair.pipeline.saved import read_alignment
from crosspair.sentences.rows import SentencePair
from crosspair.workers import Workers


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def test_the_example(run, example, tmp_path):
    done = run("align", example / "fr", example / "en", "-o", tmp_path / "out")
    assert "6 document pairs (fr-en)" in done.stderr
    assert set(contents(tmp_path / "out")) == {*job.FILES, "run.json"}
    units = [[seg.text for seg in unit.iter("seg")] for unit in etree.parse(tmp_path / "out" / "memory.tmx").iter("tu")]
    assert [
        "Nettoyez la chaîne après chaque sortie sous la pluie.",
        "Clean the chain after each ride in the rain.",
    ] in units
    record = json.loads((tmp_path / "out" / "run.json").read_text("utf-8"))
    assert (record["counts"]["memory_units"], record["languages"], record["format_version"]) == (
        len(units),
        ["fr", "en"],
        1,
    )
    assert "chambre à air\tinner tube" in (tmp_path / "out" / "glossary.tsv").read_text("utf-8")
    assert "balade.txt" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_the_memory_has_no_repeats_and_no_copies():
    rows = [
        ("Oui.", "Yes.", 0.6),
        ("Oui.", "Yes.", 0.9),
        ("Oui.", "Indeed.", 0.9),
        ("Not translated at all.", "not translated at all", 1),
        ("12,5", "12.5", 1),
        ("Lit GIF, PNG et TIFF.", "Reads GIF, PNG and TIFF.", 1),
        ("Seule.", "", 0),
    ]
    memory = build_memory([SentencePair(*row, "a", "b", 0, 0, 0, 0) for row in rows], Workers(1))
    assert memory.units.tolist() == [1, 2, 5]
    assert (memory.repeats, memory.untranslated) == (1, 2)


def test_a_large_memory_gives_its_glossary_from_a_sample(news, tmp_path, monkeypatch):
    sides = [[" ".join(news(language)[at : at + 10]) for at in range(0, 1500, 10)] for language in ("fr", "en")]
    whole = align(*sides, tmp_path / "whole")
    monkeypatch.setattr("crosspair.pipeline.stages._GLOSSARY_UNITS", 1000)
    sampled = align(*sides, tmp_path / "sampled")
    assert sampled.memory.rows == whole.memory.rows
    assert len(sampled.glossary) < len(whole.glossary)
    assert sum(entry[:2] in {one[:2] for one in whole.glossary} for entry in sampled.glossary[:20]) >= 18


def test_a_lone_surrogate_does_not_stop_the_job(example, tmp_path):
    sides = [
        [file.read_text("utf-8").replace(" ", " \ud800 ") for file in sorted((example / side).iterdir())]
        for side in ("fr", "en")
    ]
    assert len(align(*sides, tmp_path / "out").glossary)


def test_markup_stays_text_in_the_report(example, tmp_path):
    markup = '<script src="x.js"></script><img src=x>'
    source, target = (
        {markup + f.name: markup + f.read_text("utf-8") for f in (example / side).iterdir()} for side in ("fr", "en")
    )
    align(source, target, tmp_path)
    page = html.parse(tmp_path / "report.html").getroot()
    assert not page.xpath("//script | //img | //link")
    assert markup in page.text_content()


def test_a_stopped_run_leaves_the_old_results_and_then_resumes(example, tmp_path, monkeypatch, caplog):
    source = shutil.copytree(example / "fr", tmp_path / "fr")
    align(source, example / "en", tmp_path / "out")
    before = contents(tmp_path / "out")
    (source / "freins.txt").unlink()

    def full_disk(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched, pytest.raises(CrosspairError, match="No space left"):
        patched.setattr(job, "write_tmx", full_disk)
        align(source, example / "en", tmp_path / "out")
    assert contents(tmp_path / "out") == before

    with monkeypatch.context() as patched, caplog.at_level(logging.INFO, "crosspair"):
        patched.setattr(stages, "pair_documents", full_disk)
        assert len(align(source, example / "en", tmp_path / "out").documents) == 5
    assert caplog.text.count("Reusing") == 4
    align(source, example / "en", tmp_path / "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")


def test_a_changed_setting_or_a_damaged_stage_is_worked_out_again(example, tmp_path, caplog):
    first = align(example / "fr", example / "en", tmp_path)
    with caplog.at_level(logging.INFO, "crosspair"):
        align(example / "fr", example / "en", tmp_path, min_sentence_score=0.99)
    assert [message for message in caplog.messages if "Reusing" in message] == [
        "Reusing the documents of an earlier run."
    ]
    stage = tmp_path / ".stages" / "documents.stage"
    stage.write_bytes(stage.read_bytes().replace(b"freins", b"frains"))
    assert align(example / "fr", example / "en", tmp_path).documents.rows == first.documents.rows


def test_no_pairs_gives_empty_results_and_the_reason(tmp_path, caplog):
    texts = ["Il pleut sur la ville depuis ce matin."], ["Whales breathe through a blowhole."]
    result = align(*texts, tmp_path)
    assert (len(result.documents), len(result.sentences), len(result.unpaired)) == (0, 0, 2)
    with caplog.at_level(logging.INFO, "crosspair"):
        align(*texts, tmp_path)
    assert caplog.text.count("Reusing") == 4
    assert "look unrelated" in (tmp_path / "report.html").read_text("utf-8")


def test_a_users_own_files_are_never_replaced(example, tmp_path):
    (tmp_path / "memory.tmx").write_text("years of work")
    with pytest.raises(CrosspairError, match=r"memory\.tmx is not from crosspair"):
        align(example / "fr", example / "en", tmp_path)
    assert contents(tmp_path) == {"memory.tmx": b"years of work"}


def articles(lines, numbers):
    return ["\n".join(lines[15 * number : 15 * number + 15]) for number in numbers]


def test_a_third_language_stays_out_of_the_memory(news, tmp_path):
    sources = articles(news("fr"), range(7)) + articles(news("de"), range(7, 10))
    result = align(sources, articles(news("en"), range(10)), tmp_path)
    assert len(result.documents) == 10
    assert {unit.source_id for unit in result.memory} == set("0123456")


@pytest.mark.parametrize(("tags", "message"), [(("en", "fr"), "Swap"), (("French", "en"), "not a language code")])
def test_wrong_language_tags_are_refused(example, tmp_path, tags, message):
    with pytest.raises(CrosspairError, match=message):
        align(example / "fr", example / "en", tmp_path, src_lang=tags[0], tgt_lang=tags[1])


def test_one_text_and_a_translation_of_part_of_it(news, tmp_path):
    result = align(["\n".join(news("fr")[:150])], ["\n".join(news("en")[:30])], tmp_path)
    assert 28 <= len(result.memory) <= 36
    assert (len(result.documents), len(result.unpaired)) == (1, 0)


def test_a_folder_that_was_edited_by_hand(example, tmp_path, caplog):
    align(example / "fr", example / "en", tmp_path)
    header, struck, *others = (path := tmp_path / "documents.tsv").read_text("utf-8").splitlines()
    path.write_text("\r\n".join([header, "\t\t\t", *others, " ", ""]), "utf-8-sig")
    saved = read_alignment(tmp_path)
    assert set(saved.sentences["source_id"]) == set(saved.documents["source_id"]) == {row.split()[0] for row in others}
    assert "for pairs that documents.tsv lacks" in caplog.text
    for spoiled in f"{header}\na\tb\tNaN\tcopy", f"{header}\tnote\r{struck}", header.replace("\t", ";"):
        path.write_text(spoiled, "utf-8")
        with pytest.raises(CrosspairError, match="first line that names source_id, target_id, score, kind"):
            read_alignment(tmp_path)


def test_bad_places_are_refused_before_the_work(example, tmp_path):
    source = shutil.copytree(example / "fr", tmp_path / "fr")
    with pytest.raises(CrosspairError, match="lies in the folder"):
        align(source, example / "en", source / "out")
    with pytest.raises(CrosspairError, match="No such file"):
        align(tmp_path / "nowhere", example / "en", tmp_path / "out")
    assert not (tmp_path / "out").exists()
