"""Copies within one language, and documents that stand among their own sources."""

import json
import logging
import random

import polars as pl
import pytest

from crosspair import Index, detect_reuse


@pytest.fixture
def texts(news):
    """Ten unrelated essays, and a passage from an eleventh."""
    essays = [" ".join(news("en")[at : at + 8]) for at in range(0, 1100, 100)]
    return {f"{number}.txt": text for number, text in enumerate(essays[:10])}, essays[10]


def write(folder, documents):
    folder.mkdir()
    for name, text in documents.items():
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_lightly_edited_copy_is_found_however_it_is_cut(texts, separator):
    essays, passage = texts
    chance = random.Random(0)
    edited = separator.join(word for word in passage.split() if chance.random() > 0.15)
    found = detect_reuse([f"{essays['0.txt']}\n{edited}"], {"origin": passage, "other": essays["1.txt"]})
    assert {row.source_id for row in found} == {"origin"}
    assert sum(row.this_length for row in found) > 0.85 * len(edited)


@pytest.mark.parametrize(("copiers", "flagged"), [(4, 4), (10, 0)])
def test_what_several_essays_share_is_a_finding_unless_most_do(texts, copiers, flagged):
    essays, passage = texts
    essays = {name: text + f"\n\n{passage}" * (int(name[0]) < copiers) for name, text in essays.items()}
    assert len({row.suspicious_id for row in detect_reuse(essays, essays)}) == flagged


def test_copiers_are_traced_to_their_origin_and_not_to_each_other(texts):
    essays, passage = texts
    essays = {name: text + f"\n\n{passage}" * (name < "3") for name, text in essays.items()}
    assert [row.source_id for row in detect_reuse(essays, essays | {"origin": passage})] == ["origin"] * 3


def test_a_copy_under_the_same_name_in_another_collection_is_a_finding(texts, tmp_path):
    essays, passage = texts
    sides = {"1": passage, "2": essays["0.txt"]}, {"1": passage, "2": essays["1.txt"]}
    folders = [write(tmp_path / year, side) for year, side in zip(("new", "old"), sides, strict=True)]
    files = [folder.with_suffix(".jsonl") for folder in folders]
    for file, side in zip(files, sides, strict=True):
        file.write_text("".join(json.dumps({"id": id_, "text": text}) + "\n" for id_, text in side.items()))
    for given in folders, files, [pl.DataFrame({"text": list(side.values())}) for side in sides]:
        assert len(detect_reuse(*given)) == 1
    assert not detect_reuse(files[0], files[0])


def test_an_indexed_draft_is_shown_and_hides_no_source(texts, tmp_path, caplog):
    essays, passage = texts
    thesis = f"{essays['0.txt']}\n\n{passage}\n\n{essays['1.txt']}"
    library = write(tmp_path / "library", {"thesis.txt": thesis, "origin.txt": passage, "other.txt": essays["2.txt"]})
    index = Index.build(library, tmp_path / "index")
    with caplog.at_level(logging.WARNING):
        assert [row.source_id for row in detect_reuse(library / "thesis.txt", index)] == ["origin.txt"]
    assert "'thesis.txt'" in caplog.text
    (library / "thesis.txt").write_text(f"{thesis} One more sentence ends it.", "utf-8")
    assert {row.source_id for row in detect_reuse(library / "thesis.txt", index)} == {"origin.txt", "thesis.txt"}


def test_a_short_translation_on_the_sources_subject_is_seldom_cleared_without_vectors(news):
    starts = range(0, 1900, 100)
    sources = {str(at): " ".join(news("en")[at + 5 : at + 12]) for at in starts}
    theses = [
        " ".join(news("de")[at : at + 3] + news("de")[at + 6 : at + 9] + news("de")[at + 3 : at + 5]) for at in starts
    ]
    results = [detect_reuse([thesis], sources) for thesis in theses]
    assert sum(not result and "--vectors" not in result.caveat for result in results) <= len(theses) // 3
