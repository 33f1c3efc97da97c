import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq, Prefix

from crosspair.errors import InputError
from crosspair.evaluation.terms import evaluate_terms
from crosspair.terms.align import align_terms
from crosspair.terms.compounds import split_compounds
from crosspair.terms.similarity import as_bytes, overlap

LANGUAGES = {"src_lang": "fr", "tgt_lang": "en"}


def paired(rows):
    return {row[:2] for row in rows}


def test_a_small_list_needs_no_resources(lists, pairs):
    found = align_terms(*lists)
    assert paired(found) == set(pairs)
    assert found.languages == ("fr", "en")
    assert [row.score for row in found] == sorted((row.score for row in found), reverse=True)


def test_repeats_blanks_case_and_spacing_change_nothing(lists, pairs):
    untidy = [None, "", "---", *(f" {term.upper().replace(' ', '  ')}" for term in lists[0]), *lists[0]]
    found = align_terms(untidy, lists[1], **LANGUAGES)
    assert paired(found) == {(source.upper().replace(" ", "  "), target) for source, target in pairs}
    assert evaluate_terms(found, pairs).f1 == 1


@pytest.mark.parametrize("library", [pl, pd])
def test_data_frames_and_their_columns(library, lists, pairs):
    frame = library.DataFrame({"French": [*lists[0], None], "English": [None, *lists[1]]})
    assert paired(align_terms(frame, frame["English"], src_column="french", **LANGUAGES)) == set(pairs)
    with pytest.raises(InputError, match="no column 'German', only 'French', 'English'"):
        align_terms(frame, frame, src_column="German")


def test_a_candidate_is_judged_alone(lists):
    asked = [("énergie solaire", "Solar Energy"), ("énergie solaire", "public debt"), ("démocratie", "democracy")]
    together = {row[:2]: row.score for row in align_terms(*lists, candidates=asked, min_score=0, **LANGUAGES)}
    assert together[asked[0]] > 0.5 > together[asked[1]]
    assert align_terms(*lists, candidates=asked[:1], **LANGUAGES)[0].score == pytest.approx(
        together[asked[0]], abs=1e-4
    )
    with pytest.raises(InputError, match="'democracy' is not in the source list"):
        align_terms(*lists, candidates=[("democracy", "démocratie")], **LANGUAGES)


def test_many_lets_synonyms_share_an_equivalent(lists):
    sources = [*lists[0], "énergies solaires"]
    for many, count in (False, 1), (True, 2):
        found = align_terms(sources, lists[1], many=many, min_score=0.3, **LANGUAGES)
        assert sum(row.target == "solar energy" for row in found) == count


def test_a_lexicon_works_in_either_direction(lists, tmp_path):
    words = [("chien", "dog"), ("oiseau", "bird"), ("cheval", "horse")]
    for order in 1, -1:
        (tmp_path / "words.tsv").write_text("".join("\t".join(pair[::order]) + "\n" for pair in words))
        longer = [terms + list(more) for terms, more in zip(lists, zip(*words, strict=True), strict=True)]
        assert set(words) <= paired(align_terms(*longer, lexicon=tmp_path / "words.tsv", **LANGUAGES))


def test_acronyms_and_another_script(lists):
    found = align_terms(
        [*lists[0], "OTAN", "фотосинтез"],
        [*lists[1], "North Atlantic Treaty Organisation", "photosynthesis"],
        **LANGUAGES,
    )
    assert {("OTAN", "North Atlantic Treaty Organisation"), ("фотосинтез", "photosynthesis")} <= paired(found)


def test_unrelated_lists_give_nothing_and_say_why(lists, caplog):
    assert not align_terms(["chien", "oiseau", "fenêtre", "couteau"], lists[1], **LANGUAGES)
    assert "No pair reaches" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "aker"}, "needs a dictionary"),
        ({"method": "best"}, "one of auto, aker"),
        ({"preset": "cognates"}, "need --method aker"),
        ({"method": "aker", "lexicon": "x", "preset": "best"}, "one of replication"),
    ],
)
def test_wrong_settings(lists, options, message):
    with pytest.raises(InputError, match=message):
        align_terms(*lists, **options)


@settings(max_examples=25)
@given(*[st.lists(st.text("ab c1-é水ก", max_size=12), max_size=5)] * 2)
def test_any_lists_give_one_to_one_probabilities(sources, targets):
    found = align_terms([*sources, "x"], [*targets, "水"], min_score=0, **LANGUAGES)
    assert len({row.source for row in found}) == len({row.target for row in found}) == len(found)
    assert all(0 <= row.score <= 1 for row in found)


@given(st.text("abc", max_size=63), st.text("abc", max_size=63))
def test_overlap_matches_rapidfuzz(left, right):
    found = overlap(as_bytes([left]), as_bytes([right]), np.zeros(1), np.zeros(1))
    assert (found.subsequence[0], found.prefix[0]) == (LCSseq.similarity(left, right), Prefix.similarity(left, right))


@pytest.mark.parametrize(
    ("language", "word", "parts"),
    [
        ("nl", "energieonderzoek", ("energie", "onderzoek")),
        ("de", "arbeitsunfallversicherung", ("arbeit", "unfall", "versicherung")),
        ("fi", "ympäristöpolitiikka", ("ympäristö", "politiikka")),
        ("de", "verwaltung", ()),
        ("en", "information", ()),
    ],
)
def test_compounds(language, word, parts):
    assert split_compounds([word], language) == [parts]


def test_real_lists_are_calibrated_and_ignore_the_thread_count(data):
    folder = data / "terms" / "eurovoc-sl"
    one, two = (align_terms(folder / "src.txt", folder / "tgt.txt", threads=threads) for threads in (1, 2))
    assert list(one) == list(two)
    scores = evaluate_terms(one, folder / "gold.tsv")
    assert scores.f1 > 0.5
    assert np.mean([row.score for row in one]) == pytest.approx(scores.precision, abs=0.07)


def test_the_commands(run, list_files, pairs, tmp_path):
    assert run("terms", "align", *list_files, "-o", tmp_path / "pairs.tbx").returncode == 0
    (tmp_path / "gold.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
    scored = run(
        "evaluate", "terms", tmp_path / "pairs.tbx", tmp_path / "gold.tsv", "--src-lang", "fr", "--tgt-lang", "en"
    )
    assert scored.stdout.splitlines()[1].split("\t") == ["1", "1", "1", "20", "20", "20"]
    refused = run("terms", "align", *list_files, "-o", list_files[0])
    assert refused.returncode == 1
    assert "also an input" in refused.stderr
