import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosspair.errors import InputError
from crosspair.formats.tmx_output import Unit, write_tmx
from crosspair.terms.extraction.extract import extract_terms, glossary_of_bitext
from crosspair.text.corpus import Corpus

# Model-written.
TERMS = [
    ("turbine hydraulique", "hydraulic turbine"),
    ("soupape de sécurité", "safety valve"),
    ("pompe centrifuge", "centrifugal pump"),
    ("membrane", "membrane"),
    ("chaudière", "boiler"),
]
FRAMES = [
    ("La {} est sous la {}.", "The {} is under the {}."),
    ("Vérifiez la {} et la {}.", "Check the {} and the {}."),
    ("Si la {} ne tourne pas, nettoyez la {}.", "If the {} does not turn, clean the {}."),
    ("Une {} remplace souvent une {}.", "A {} often replaces a {}."),
]
LANGUAGES = {"src_lang": "fr", "tgt_lang": "en"}


@pytest.fixture(scope="module")
def bitext():
    rng = random.Random(0)
    drawn = ((rng.choice(FRAMES), rng.sample(TERMS, 2)) for _ in range(60))
    rows = [tuple(frame[side].format(*(term[side] for term in terms)) for side in (0, 1)) for frame, terms in drawn]
    return [*rows, ("Les pompes centrifuges sont là.", "The centrifugal pumps are here.")]


def test_whole_terms_with_their_forms_counts_and_examples(bitext):
    found = {row[:2]: row for row in extract_terms(bitext, **LANGUAGES)}
    assert set(found) == set(TERMS)
    pump = found[TERMS[2]]
    assert (pump.source_forms, pump.target_forms) == ("pompes centrifuges", "centrifugal pumps")
    assert pump.target_frequency == sum("centrifugal pump" in target for _, target in bitext)
    assert (pump.source_example, pump.target_example) in bitext
    assert pump.source in pump.source_example


def test_a_memory_and_line_aligned_files(run, bitext, tmp_path):
    write_tmx(tmp_path / "memory.tmx", [Unit(*pair) for pair in bitext], "fr", "en")
    printed = run("terms", "extract", tmp_path / "memory.tmx").stdout.splitlines()
    assert {tuple(line.split("\t")[:2]) for line in printed[1:]} == set(TERMS)
    for name, lines in zip(("fr", "en"), zip(*bitext, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    assert len(extract_terms(tmp_path / "fr", tmp_path / "en", parallel=True, top=3)) == 3


def test_comparable_collections(bitext):
    french, english = zip(*bitext, strict=True)
    found = extract_terms([" ".join(french[:15]), " ".join(french[15:30])], [" ".join(english[30:])])
    assert {TERMS[0], TERMS[2], TERMS[3]} <= {row[:2] for row in found} <= set(TERMS)
    assert all(row.target_example in english for row in found)


def test_nothing_to_extract(caplog):
    assert not extract_terms([("Bonjour.", "Hello.")], **LANGUAGES)
    assert "No term that occurs 2 times" in caplog.text
    with pytest.raises(InputError, match="not parallel"):
        extract_terms(["a", "b"], ["a"], parallel=True)


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(
            *[st.lists(st.sampled_from(["the ", "de ", "pump ", "x-", "水", "ก", ". ", "1"]), max_size=6).map("".join)]
            * 2
        ),
        max_size=12,
    )
)
def test_any_bitext_gives_terms_from_its_own_examples(rows):
    sides = [Corpus.from_texts([row[side] for row in rows * 2], code) for side, code in enumerate(("und", "en"))]
    for entry in glossary_of_bitext(*sides, min_score=0):
        assert entry.source.lower() in entry.source_example.lower()
        assert entry.target.lower() in entry.target_example.lower()


def test_a_real_bitext(data):
    found = [row[:2] for row in extract_terms(data / "bitext" / "lohelp-sl-en.tsv.gz", top=100)]
    assert {("slog odstavka", "paragraph style"), ("odložišče", "clipboard"), ("zbirka podatkov", "database")} <= set(
        found
    )
    assert not [term for _, term in found if {term.split()[0], term.split()[-1]} & {"the", "of", "a", "to", "and"}]
