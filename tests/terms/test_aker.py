import json
from difflib import SequenceMatcher

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.terms.aker.classifier import Classifier, chosen_classifier
from crosspair.terms.aker.features import NAMES, FeatureMaker, names_for
from crosspair.terms.aker.presets import PRESETS
from crosspair.terms.aker.strings import Strings, common_substring
from crosspair.terms.aker.training import fit_classifier, in_bitexts, train_terms
from crosspair.terms.aker.transliteration import read_rules, respelled
from crosspair.terms.align import align_terms
from crosspair.text.corpus import Corpus

FIRST = np.zeros(1, np.int32)


def features(source, target, entries=(), languages=("en", "sl"), preset="cognates"):
    """An entry is two words, and optionally its probability in each direction."""
    rows = [(*entry, 0.5, 0.5)[:4] for entry in entries]
    words = [sorted({row[side] for row in rows}) for side in (0, 1)]
    numbers = [np.array([words[side].index(row[side]) for row in rows], np.int32) for side in (0, 1)]
    lexicon = Lexicon(*words, *numbers, *(np.array([row[at] for row in rows], np.float32) for at in (2, 3)))
    lists = [Corpus.from_texts([term], code) for term, code in zip((source, target), languages, strict=True)]
    return {
        name: values[0]
        for name, values in FeatureMaker(*lists, lexicon, PRESETS[preset]).features(FIRST, FIRST).items()
    }


def test_the_feature_counts_are_the_papers():
    assert len(set(NAMES)) == len(names_for(PRESETS["cognates"])) == 43
    assert len(names_for(PRESETS["replication"])) == 38


def test_one_word_is_both_first_and_last():
    found = features("passport", "potni list", [("passport", "potni"), ("passport", "list")])
    assert found["source_first_translated"] == found["source_last_translated"] == found["mean_translated"] == 1
    assert (found["source_length"], found["target_length"], found["equal_lengths"]) == (1, 2, 0)


@pytest.mark.parametrize(
    ("source", "target", "first", "last"),
    [
        ("Klaipeda county", "Klaipedsko okrožje", 1, 0),  # 7 of 10 letters
        ("Latin America", "Latinska Amerika", 0, 1),  # 5 of 8, and 5 of 7
        ("eogenetic cave", "eogenetska jama", 1, 0),
        ("karst polje", "kraško polje", 0, 1),
        ("oxidization", "oksidacija", 0, 0),
        ("percolation", "perkolacija", 0, 0),
        ("liquefication", "likvifakcija", 0, 0),
        ("gas", "gas", 0, 0),  # too short
    ],
)
def test_the_papers_cognate_words(source, target, first, last):
    found = features(source, target)
    assert (found["first_cognate"], found["last_cognate"]) == (first, last)


def test_a_cognate_is_covered_but_not_translated():
    found = features("pacifism", "pacifizem")
    expected = {
        "subsequence": 7 / 9,
        "substring": 6 / 9,
        "dice": 12 / 17,
        "needleman_wunsch": 6 / 8,
        "levenshtein": 7 / 9,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert (found["source_translated"], found["source_covered"], found["target_coverage_balance"]) == (0, 1, 1)


def test_shares_and_runs():
    entries = [("common", "skupna"), ("market", "trga"), ("wine", "vinskega")]
    found = features("common market rules about wine", "skupna ureditev vinskega trga", entries)
    expected = {"translated": 0.6, "untranslated": 0.4, "translated_run": 0.4, "untranslated_run": 0.4, "covered": 0.6}
    assert {name: found[f"source_{name}"] for name in expected} == pytest.approx(expected)
    assert (found["target_translated_run"], found["mean_translated"]) == pytest.approx((0.5, 0.675))


def test_dictionary_cleaning():
    assert features("the", "uredba", [("the", "uredba")])["mean_translated"] == 0
    one_way = [("cave", "jama", 0.5, 0.04)]
    assert features("cave", "jama", one_way)["mean_translated"] == 0.5
    assert features("cave", "jama", one_way, preset="cleaned")["mean_translated"] == 0


def test_only_long_words_match_fuzzily():
    entries = [("internationalisation", "internacionalizacija"), ("cave", "jama")]
    assert features("internationalization", "internacionalizacije", entries)["mean_translated"] == 1
    assert features("cave", "jame", entries)["mean_translated"] == 0
    assert features("caves", "jame", entries, preset="lemmas")["mean_translated"] == 1


def test_a_compound_opens_with_a_translation():
    found = features("energy research", "energieonderzoek", [("energy", "energie")], ("en", "nl"))
    assert (found["source_translated"], found["target_translated"]) == (0.5, 1)
    assert (
        features("energy research", "energieonderzoek", [("energy", "energie")], ("en", "fr"))["mean_translated"] == 0
    )
    assert features("wine trade", "wijnhandel", [("wine", "wijn")], ("en", "nl"))["mean_translated"] == 0


def test_transliteration_and_added_rules(tmp_path):
    assert features("taxi", "taksi")["source_respelled_levenshtein"] == 1
    assert features("sherif", "šerif")["target_respelled_levenshtein"] == 1
    (tmp_path / "rules.toml").write_text('[en.sl]\nph = "f"\np = "b"\n')
    assert respelled(["phylox"], "en", "sl", [read_rules(tmp_path / "rules.toml")]) == ["fjloks"]
    (tmp_path / "rules.toml").write_text('ph = "f"')
    with pytest.raises(InputError, match="tables such as"):
        read_rules(tmp_path / "rules.toml")


@given(st.text("abč", max_size=25), st.text("abč", max_size=25))
def test_common_substring_matches_difflib(left, right):
    expected = SequenceMatcher(None, left, right, autojunk=False).find_longest_match().size
    assert common_substring(Strings([left]), Strings([right]), FIRST, FIRST)[0] == expected


def test_training_on_a_working_set_gives_the_full_machine():
    rows = np.random.default_rng(0).random((8000, 43), np.float32)
    right = np.arange(len(rows)) < 100
    rows[right, :20] += 0.45
    expected = SVC(C=10, gamma=1 / 43).fit(rows, right).decision_function(rows)
    assert fit_classifier((rows, right), "cognates", {}).decide(rows) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_shipped_preset_works(preset, lists, pairs, dictionary):
    found = align_terms(*lists, method="aker", preset=preset, lexicon=dictionary, src_lang="fr", tgt_lang="en")
    assert len({row[:2] for row in found} & set(pairs)) >= 12


def test_favour_picks_a_preset():
    assert chosen_classifier(None, "precision", None).preset == "filtering-3"
    assert chosen_classifier(None, "recall", None).preset == chosen_classifier(None, None, None).preset == "cognates"


def test_train_save_and_use(run, pairs, list_files, dictionary, tmp_path):
    glossary, saved = tmp_path / "glossary.csv", tmp_path / "classifier.json"
    glossary.write_text("".join(f"{source};{target}\n" for source, target in [("source", "target"), *pairs]), "utf-8")
    assert run("terms", "train", glossary, "--lexicon", dictionary, "-o", saved).returncode == 0
    found = align_terms(*list_files, method="aker", classifier=saved, lexicon=dictionary)
    assert len({row[:2] for row in found} & set(pairs)) >= 18
    stored = json.loads(saved.read_text())
    for change, message in ({"version": 2}, "format version 2"), ({"vectors": [1]}, "not a term classifier"):
        saved.write_text(json.dumps(stored | change))
        with pytest.raises(InputError, match=message):
            Classifier.load(saved)


def test_too_small_a_glossary(pairs, dictionary):
    with pytest.raises(InputError, match="has 3 pairs"):
        train_terms(pairs[:3], dictionary)


def test_in_corpus_terms_are_whole_phrases(pairs, tmp_path):
    (tmp_path / "bitext.tsv").write_text("\n".join(map("\t".join, pairs)), "utf-8")
    asked = [("Dette", "debt"), ("det", "debt"), ("dette agricole", "debt")]
    assert in_bitexts(asked, tmp_path / "bitext.tsv") == asked[:1]
