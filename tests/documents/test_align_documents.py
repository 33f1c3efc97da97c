import logging

import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosspair import InputError, align_documents, evaluate_pairs


def ids(pairs):
    return {pair[:2] for pair in pairs}


def diagonal(count):
    return {(str(number), str(number)) for number in range(count)}


@pytest.mark.parametrize("count", range(1, 6))
def test_a_handful_of_documents(pages, count):
    assert ids(align_documents(pages[0][:count], pages[1][:count])) == diagonal(count)


@pytest.mark.parametrize("count", range(1, 4))
def test_a_handful_on_one_theme_that_are_not_translations(pages, count):
    assert not align_documents(pages[0][:count], pages[1][count : 2 * count])


@pytest.mark.parametrize("count", [1, 4])
def test_a_few_unrelated_articles_are_hardly_ever_paired(articles, count):
    source, target = articles("fr"), articles("en")
    draws = [(source[at : at + count], target[at + 60 : at + 60 + count]) for at in range(0, 60, count)]
    assert sum(len(align_documents(*sides)) for sides in draws) <= 1
    assert all(align_documents(source[at : at + count], target[at : at + count]) for at in range(20))


@pytest.mark.parametrize("frame", [pl.DataFrame, pd.DataFrame])
def test_data_frames_in_and_out(pages, frame):
    source, target = (frame({"Key": list("abcdef"), "Body": side}) for side in pages)
    pairs = align_documents(source, target, id_field="key", text_field="body").to_frame()
    assert pairs.columns == ["source_id", "target_id", "score", "kind"]
    assert sorted(pairs["source_id"]) == list("abcdef")
    assert pairs["source_id"].equals(pairs["target_id"])
    assert pairs["score"].is_sorted(descending=True)


def test_duplicates_pair_as_far_as_both_sides_have_them(pages):
    french, english = pages
    pairs = align_documents([*french, french[0], french[0], ""], [*english, english[0]])
    assert ids(pairs) == diagonal(7)
    assert [row[:3] for row in pairs.unpaired] == [("source", "7", "duplicate of 0"), ("source", "8", "no words")]


def test_an_untranslated_copy_does_not_displace_the_translation(pages):
    french, english = pages
    pairs = align_documents([*french[:5], english[0], english[5]], english)
    assert {pair[:2]: pair.kind for pair in pairs} == dict.fromkeys(diagonal(5), "translation") | {("6", "5"): "copy"}


def test_a_collection_pairs_with_itself(pages):
    assert ids(align_documents(pages[1], pages[1])) == diagonal(6)


def test_boilerplate_neither_hides_pairs_nor_makes_them(articles):
    source, target = articles("fr"), articles("en")
    framed = [[f"{side[0]}\n{text[:500]}\n{side[1][:800]}" for text in side[2:]] for side in (source, target)]
    found = ids(align_documents(framed[0][:90], framed[1][:60] + framed[1][90:]))
    assert len(found ^ diagonal(60)) <= 2


def test_groups_keep_identical_pages_of_two_hosts_apart(pages):
    def crawl(texts, hosts):
        return [{"url": f"https://{host}/{n}", "text": text} for host in hosts for n, text in enumerate(texts)]

    pairs = align_documents(
        crawl(pages[0], ["a.test", "b.test"]), crawl(pages[1], ["b.test", "A.test"]), group_by="host"
    )
    assert len(pairs) == 12
    assert all(pair.source_id == pair.target_id.lower() for pair in pairs)


def test_date_window(pages):
    dates = ["2024-02-28", "2024-03-02T10:00:00", 20240303, "2024/02/26", None, "2024-03-01"]
    source = [{"text": text, "date": date} for text, date in zip(pages[0], dates, strict=True)]
    target = {f"en.20240229.{number}.txt": text for number, text in enumerate(pages[1])}
    pairs = align_documents(source, target, date_window=2)
    assert ids(pairs) == {(str(number), f"en.20240229.{number}.txt") for number in (0, 1, 5)}
    assert ("source", "4", "no date") in [row[:3] for row in pairs.unpaired]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"date_window": 1}, "Write dates year first"),
        ({"date_window": 1, "date_field": "when"}, "No source document has a field 'when'"),
        ({"group_by": "site"}, "No source document has a field 'site'"),
        ({"text_field": "body"}, "no field 'body', only text, date"),
        ({"min_score": 2}, "from 0 to 1"),
        ({"method": "best"}, "--method must be one of"),
        ({"dimensions": 5}, "has no use for"),
    ],
)
def test_wrong_settings_are_named(pages, options, message):
    with pytest.raises(InputError, match=message):
        align_documents([{"text": pages[0][0], "date": "01/02/2024"}], pages[1], **options)


def test_top_candidates_words_and_lexicon(pages):
    best = align_documents(*pages, top=2)
    assert len(best) == 12
    assert ids(best[:6]) == diagonal(6)
    pairs = align_documents(*pages)
    assert "dérailleur=derailleur" in next(row.words for row in pairs.explained() if row.source_id == "2")
    assert ("batterie", "battery") in {row[:2] for row in pairs.lexicon.to_frame().rows()}


@pytest.mark.parametrize("language", ["fr", "sl", "fa", "zh", "ru"])
def test_real_translations_with_no_dictionary(articles, language):
    source, target = articles(language), articles("en")
    assert len(ids(align_documents(source[:100], target[:80] + target[100:])) ^ diagonal(80)) <= 2


def test_unrelated_collections_give_next_to_nothing_and_say_so(document_set, caplog):
    with caplog.at_level(logging.WARNING):
        pairs = align_documents(document_set("lohelp-sl")[0], document_set("news-fr")[1])
    assert len(pairs) < 6
    assert "look unrelated" in caplog.text


def test_the_shortcuts_for_a_crowd_of_targets_cost_no_accuracy(document_set, monkeypatch):
    source, target, gold = document_set("lohelp-sl")
    errors = len(ids(align_documents(source, target)) ^ gold)
    monkeypatch.setattr("crosspair.documents.engine._CROWD", 0)
    assert len(ids(align_documents(source, target)) ^ gold) <= errors + len(gold) // 500


def test_the_thread_count_changes_nothing(document_set):
    source, target, _ = document_set("lohelp-zh")
    assert align_documents(source, target, threads=1).rows == align_documents(source, target, threads=3).rows


def test_comparable_and_translated_documents_are_told_apart_in_a_mixture(document_set):
    wiki, news = document_set("wiki-de"), document_set("prose-de")
    pairs = align_documents(wiki[0] | news[0], wiki[1] | news[1])
    assert evaluate_pairs([pair for pair in pairs if pair.kind == "translation"], news[2]).f1 > 0.95
    assert evaluate_pairs([pair for pair in pairs if pair.kind == "comparable"], wiki[2]).f1 > 0.6


def test_the_encoder_reads_only_doubtful_pairs_and_only_once(document_set, model, monkeypatch):
    from crosspair.encoder.runtime import Runtime

    read, embed = [], Runtime.embed
    monkeypatch.setattr(Runtime, "embed", lambda self, texts, most: read.extend(texts) or embed(self, texts, most))
    source, target, gold = document_set("snippets-zh")
    assert evaluate_pairs(align_documents(source, target, encoder=model), gold).f1 > 0.98
    first = len(read)
    assert 0 < sum(map(len, read)) < sum(map(len, [*source.values(), *target.values()])) / 2
    align_documents(source, target, encoder=model)
    assert len(read) == first


TEXTS = st.lists(st.text("ab1 \n中", max_size=12), min_size=1, max_size=7).map(lambda texts: [*texts, "b a"])


@settings(max_examples=40)
@given(TEXTS, TEXTS)
def test_every_document_is_paired_once_or_listed(source, target):
    pairs = align_documents(source, target, threads=1)
    assert all(0.5 <= pair.score <= 1 for pair in pairs)
    for side, (role, texts) in enumerate((("source", source), ("target", target))):
        named = [pair[side] for pair in pairs] + [row.id for row in pairs.unpaired if row.side == role]
        assert sorted(map(int, named)) == list(range(len(texts)))
    assert len(pairs.explained()) == len(pairs)
