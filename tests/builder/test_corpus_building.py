import json
import logging
import re
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosspair.errors import InputError, OutputError
from crosspair.formats.pan import read_cases
from crosspair.reuse.builder.build import build_reuse_corpus
from crosspair.reuse.builder.fragments import Sentence, assemble, insert
from crosspair.reuse.builder.obfuscation import HIGH, LOW, MIDDLE, damage
from crosspair.reuse.builder.planning import LENGTHS, RATIOS, lower_band_counts

pytest.importorskip("infomap", reason="the 'builder' extra is absent")

SETTINGS = {"min_words": 50, "suspicious_lang": "xx", "sources_lang": "yy"}


@pytest.fixture(scope="module")
def inputs(new_languages):
    """Page `n` is on topic `n % 3`, and so is pair `n`. The pages are linked, though they are no translations."""
    languages = new_languages()
    suspicious, sources = languages.pages(90, 0), languages.pages(90, 1)
    for one, other in zip(suspicious, sources, strict=True):
        one["counterpart"] = other["id"]
    return suspicious, sources, languages.bitext(1500)


@pytest.fixture(scope="module")
def build(inputs):
    def build(suspicious_pages=inputs[0], source_pages=inputs[1], bitext=inputs[2], **settings):
        return build_reuse_corpus(suspicious_pages, source_pages, bitext=bitext, **SETTINGS | settings)

    return build


@pytest.fixture(scope="module")
def corpus(build):
    return build()


def page_numbers(corpus):
    return {document.name: int(document.page_id[1:]) for document in corpus.documents}


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def without(pages, *fields):
    return [{name: value for name, value in page.items() if name not in fields} for page in pages]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5), st.lists(st.text(min_size=1), max_size=8), st.integers())
def test_inserting_keeps_the_page_and_gives_exact_offsets(sentences, passages, seed):
    page = "".join(sentences)
    boundaries = np.cumsum([0, *map(len, sentences[:-1])]).tolist()
    text, offsets = insert(page, boundaries, passages, Random(seed))
    assert [text[offset : offset + len(passage)] for offset, passage in zip(offsets, passages, strict=True)] == passages
    for offset, passage in sorted(zip(offsets, passages, strict=True), reverse=True):
        end = offset + len(passage)
        text = text[: offset - 1] if end == len(text) else text[:offset] + text[end + 1 :]
    assert text == page


@settings(max_examples=5)
@given(st.integers(0, 10**12), st.text("\r\n\ufeff\t\x00\ud800😀é字\u200c\u2028 .", min_size=3, max_size=8))
def test_written_offsets_cut_out_exactly_the_inserted_text(build, inputs, tmp_path_factory, seed, odd):
    pages = ([page | {"text": odd + page["text"].replace(". ", f".{odd} ")} for page in side] for side in inputs[:2])
    corpus = build(*pages, [[f"{text} {odd}" for text in pair] for pair in inputs[2]], seed=seed)
    folder = tmp_path_factory.mktemp("corpus")
    corpus.write(folder)
    gold = sorted(case[:6] for case in read_cases(folder))
    assert gold and gold == [case[:6] for case in corpus.cases]
    for (here, offset, length, there, start, size), fragment in zip(gold, corpus.fragments, strict=True):
        assert (folder / "susp" / here).read_text("utf-8-sig")[offset : offset + length] == fragment.suspicious
        assert (folder / "src" / there).read_text("utf-8-sig")[start : start + size] == fragment.source


def test_the_layout_is_that_of_pan(corpus, tmp_path):
    corpus.write(tmp_path)
    folders = ["01-no-plagiarism", "02-low-obfuscation", "03-medium-obfuscation", "04-high-obfuscation"]
    assert sorted(path.name for path in tmp_path.iterdir()) == [*folders, "pairs", "src", "susp"]
    listed = []
    for folder in folders:
        pairs = [line.split(" ") for line in (tmp_path / folder / "pairs").read_text().splitlines()]
        names = {f"{here[:-4]}-{there[:-4]}.xml" for here, there in pairs}
        assert {path.name for path in (tmp_path / folder).iterdir()} == names | {"pairs"}
        kinds = {case.attributes["obfuscation"] for case in read_cases(tmp_path / folder)}
        assert kinds == {folder.split("-")[1]} - {"no"}
        listed += pairs
    assert (tmp_path / "pairs").read_text().splitlines() == sorted({" ".join(pair) for pair in listed})
    assert len(listed) == len(set(map(tuple, listed)))
    for here, there in listed:
        assert re.fullmatch(r"suspicious-document\d+\.txt", here) and (tmp_path / "susp" / here).is_file()
        assert re.fullmatch(r"source-document\d+\.txt", there) and (tmp_path / "src" / there).is_file()
    with pytest.raises(OutputError, match="not an empty folder"):
        corpus.write(tmp_path)


def test_the_seed_alone_decides_the_corpus(build, tmp_path):
    for name, seed, threads in ("one", 5, 1), ("same", 5, 3), ("other", 6, 1):
        build(seed=seed, threads=threads).write(tmp_path / name)
    assert files_in(tmp_path / "one") == files_in(tmp_path / "same") != files_in(tmp_path / "other")


def test_cases_follow_the_papers_tables(corpus):
    reused = Counter()
    for case, fragment in zip(corpus.cases, corpus.fragments, strict=True):
        reused[case.suspicious_id] += case.this_length / len(corpus.suspicious[case.suspicious_id])
        scores = np.array([sentence.score for sentence in fragment.sentences])
        assert LENGTHS[case.length][0] <= len(scores) <= LENGTHS[case.length][1]
        lower = scores[scores < 0.85]
        assert len(lower) in lower_band_counts(case.obfuscation, len(scores))
        assert ((lower >= 0.65) if case.obfuscation == "medium" else (lower >= 0.3) & (lower < 0.65)).all()
    for document in corpus.documents:
        least, most = RATIOS.get(document.reuse, (0, 0))
        assert least <= reused[document.name] <= most
    numbers = {(row.section, row.measure.partition(" (")[0]): row.number for row in corpus.statistics}
    assert numbers["documents", "suspicious with reuse"] == 22
    assert numbers["documents", "suspicious without reuse"] == 23
    for section in "obfuscation", "fragment length":
        counts = [number for (name, _), number in numbers.items() if name == section]
        assert sum(counts) == numbers["cases", "all"] and min(counts) * 5 > sum(counts)


@pytest.mark.parametrize(
    ("degree", "sentences", "counts"),
    [("low", 9, [0]), ("medium", 3, [1]), ("medium", 12, [3, 4, 5]), ("high", 3, [2]), ("high", 10, [5, 6])],
)
def test_a_short_fragment_takes_the_nearest_count(degree, sentences, counts):
    assert lower_band_counts(degree, sentences) == counts


@pytest.mark.parametrize("lacking", [(), ("categories",), ("counterpart",), ("categories", "counterpart")])
def test_passages_hosts_and_sources_share_a_topic(build, inputs, lacking):
    corpus = build(without(inputs[0], *lacking), without(inputs[1], *lacking))
    pages = page_numbers(corpus)
    for case, fragment in zip(corpus.cases, corpus.fragments, strict=True):
        topics = {sentence.row % 3 for sentence in fragment.sentences}
        assert topics == {pages[case.suspicious_id] % 3} == {pages[case.source_id] % 3}


def test_no_linked_page_is_on_both_sides(corpus, build, inputs):
    listed = build(without(inputs[0], "counterpart"), links=[(f"Y{number}", f"x{number}") for number in range(90)])
    for built in corpus, listed:
        assert sorted(page_numbers(built).values()) == list(range(90))


def test_unlinked_translations_and_their_other_versions_are_kept_out(build, languages):
    twins = [list(zip(*(languages.pair(number % 3) for _ in range(8)), strict=True)) for number in range(40)]
    suspicious, sources = (
        {f"{'xy'[side]}{n}": " ".join(twin[side]) for n, twin in enumerate(twins)} for side in (0, 1)
    )
    sources |= {f"z{number}": " ".join(twin[1][:4]) + " Mo." * 40 for number, twin in enumerate(twins)}
    corpus = build(suspicious, sources)
    pages = page_numbers(corpus)
    assert len(corpus.sources) == 40
    assert not {pages[name] for name in corpus.suspicious} & {pages[name] for name in corpus.sources}


def test_no_sentence_is_used_twice_or_taken_from_a_page(build, inputs):
    bitext = inputs[2][:400]
    quoted = " ".join(source for _, source in bitext[:100])
    corpus = build(source_pages=[*inputs[1], {"id": "y90", "text": quoted}], bitext=bitext * 2)
    used = [sentence.source for fragment in corpus.fragments for sentence in fragment.sentences]
    assert len(used) == len(set(used)) > 100
    assert not any(source in quoted for source in used)


def test_the_bitext_may_run_either_way(build, corpus, inputs):
    assert build(bitext=[pair[::-1] for pair in inputs[2]]).suspicious == corpus.suspicious


def test_supplied_scores_decide_the_bands(build):
    scores = [(0.95, 0.9, 0.7, 0.4, 0.1)[number % 5] for number in range(1500)]
    corpus = build(scores=scores, obfuscation="natural")
    used = [sentence for fragment in corpus.fragments for sentence in fragment.sentences]
    assert all(sentence.score == scores[sentence.row] and not sentence.artificial for sentence in used)
    assert {sentence.score for sentence in used} == {0.95, 0.9, 0.7, 0.4}


def test_an_empty_band_is_reported_or_filled(build, caplog):
    caplog.set_level(logging.INFO)
    natural = build(scores=[1] * 1500, obfuscation="natural")
    assert {case.obfuscation for case in natural.cases} == {"low"}
    assert re.search(r"middle band ran short in 3 of 3 clusters, for \d+ pages: cluster \d had 0 pairs", caplog.text)
    assert f"{len(natural.cases)} low, 0 medium, 0 high" in caplog.text
    filled = build(scores=[1] * 1500)
    assert {case.obfuscation for case in filled.cases if case.artificial_sentences} == {"medium", "high"}
    assert re.search(r"Artificial obfuscation made (\d+) of the \1 sentences", caplog.text)


def test_too_few_sentences_are_reported(build, inputs, caplog):
    corpus = build(bitext=inputs[2][:60], scores=[1] * 60)
    hosts = len({case.suspicious_id for case in corpus.cases})
    assert f"Only {hosts} of 22 pages could be given reuse" in caplog.text
    assert "60 usable pairs score from 0.85, 0 from 0.65" in caplog.text
    assert len(corpus.suspicious) == 2 * hosts


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"min_words": 5000}, "None of the 90 suspicious pages has 5,000 words"),
        ({"scores": [0.5] * 1500}, "No case can be built: 0 usable pairs score from 0.85, 0 from 0.65 and 1,500"),
        ({"scores": [1] * 7}, "7 scores for 1,500"),
        ({"scores": [85] * 1500}, "from 0 to 1"),
        ({"bitext": [("a b", "c d")]}, "needs 50 pairs"),
        ({"bitext": []}, "no pair with text"),
        ({"suspicious": 90}, "All 90 source pages translate"),
        ({"links": [("p", "q")]}, "None of the 1 listed links"),
        ({"floor": 0.7}, "--floor"),
        ({"seed": -1}, "--seed"),
        ({"obfuscation": "much"}, "--obfuscation"),
    ],
)
def test_bad_input_names_its_cause(build, wrong, message):
    with pytest.raises(InputError, match=message):
        build(**wrong)


def test_damage_grows_with_strength_and_keeps_both_ends():
    words = [f"w{number}" for number in range(200)]
    texts = [" ".join(words)] * 3 + ["一二三四五六七八九十" * 5]
    none, some, much, han = damage(texts, np.array([0, 0.3, 1, 1]), np.random.default_rng(0))
    assert none == texts[0] and len(much) < len(some) < len(none) and 2 <= len(han) < 30
    kept = re.findall(r"w\d+", much)
    assert (kept[0], kept[-1]) == ("w0", "w199") and len(kept) == len(set(kept))
    assert kept != sorted(kept, key=words.index) and len(much.split()) < len(kept)


def test_only_damaged_sentences_are_dropped_moved_or_merged():
    def results(band, artificial):
        sentences = [Sentence(0, "Un.", "One.", 1, HIGH, False), Sentence(1, "Deux.", "Two.", 0.5, band, artificial)]
        sentences.append(Sentence(2, "Trois.", "Three.", 1, HIGH, False))
        fragments = [assemble(sentences, Random(seed)) for seed in range(50)]
        assert {fragment.source for fragment in fragments} == {"One. Two. Three."}
        return {fragment.suspicious for fragment in fragments}

    assert results(LOW, False) == {"Un. Deux. Trois."}
    assert results(MIDDLE, True) == {"Un. Deux. Trois.", "Deux. Un. Trois.", "Un, deux. Trois."}
    assert results(LOW, True) == results(MIDDLE, True) | {"Un. Trois."}


def test_the_command_builds_what_the_library_does(run, inputs, corpus, tmp_path):
    for name, pages in zip("xy", inputs, strict=False):
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, pages)))
    (tmp_path / "bitext.tsv").write_text("".join(f"{one}\t{other}\n" for one, other in inputs[2]))
    command = "reuse build x.jsonl y.jsonl --bitext bitext.tsv --min-words 50 --suspicious-lang xx --sources-lang yy"
    done = run(*command.split(), "-o", "built", "--documents", "documents.tsv", cwd=tmp_path)
    assert f"cases\tall\t{len(corpus.cases)}\n" in done.stdout, done.stderr
    corpus.write(tmp_path / "expected")
    assert files_in(tmp_path / "built") == files_in(tmp_path / "expected")
    assert len((tmp_path / "documents.tsv").read_text().splitlines()) == 91
    inside = run(*command.split(), "-o", "new", "--cases", "new/cases.tsv", cwd=tmp_path)
    assert inside.returncode and "allows no other file" in inside.stderr


def test_a_persian_corpus_is_normalised(data):
    pages = (data / "docs" / "handbook-fa" / f"{side}.jsonl.gz" for side in ("src", "tgt"))
    corpus = build_reuse_corpus(*pages, bitext=data / "bitext" / "mixed-fa-en.tsv.gz", min_words=80)
    inserted = " ".join(fragment.suspicious for fragment in corpus.fragments)
    assert "می\u200cشود" in inserted and " می شود" not in inserted and not set("يك") & set(inserted)
    used = {document.page_id for document in corpus.documents}
    gold = (data / "docs" / "handbook-fa" / "gold.tsv").read_text().splitlines()
    assert not [pair for pair in map(str.split, gold) if set(pair) <= used]
