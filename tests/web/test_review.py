"""Corrections and lists, without a server."""

from collections import Counter
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crosspair.errors import InputError
from crosspair.lexicon.lexicon import Lexicon
from crosspair.pipeline.corrections import joined, well_founded
from crosspair.report.marking import matching_words
from crosspair.report.pages import direction_of
from crosspair.web.actions import Action, perform
from crosspair.web.lists import Place, counts, listing
from crosspair.web.review import open_review
from crosspair.web.rows import Findings, Row, position_of, scale
from crosspair.web.schema import create_review


def new_review(folder, count):
    rows = [Row("documents", f"s{id_}", f"t{id_}", 0.4 * id_, "open", id=id_) for id_ in (1, 2)]
    for at in range(count):
        texts = f"Étape {at} du câble. Puis la valve {at + 500}.", f"Step {at} of the cable. Then valve {at + 500}."
        rows.append(Row("sentences", *texts, (at * 37 % 100) / 100, "open", 1 + (at > 2), position_of(at)))
    held = {"kinds": ["documents", "sentences"], "languages": ["fr", "en"]}
    create_review(folder / "review.sqlite", Findings(held | scale("documents", 0.3) | scale("sentences", 0.25), rows))
    return folder / "review.sqlite"


def act(path, name, **fields):
    with open_review(path, 1 << 40 if name not in ("undo", "redo") else revision_of(path)) as review:
        perform(None, review, Action(name=name, revision=0, **fields))


def revision_of(path):
    with open_review(path) as review:
        return review.settings["revision"]


def state(path):
    with open_review(path) as review:
        assert counts(review, "sentences")["kept"] == len(review.kept("sentences"))
        parents = {row.id for row in review.kept("documents")}
        rows = review.rows("1 ORDER BY parent, position, id")
        assert review.kept("sentences") == [row for row in rows if row.parent in parents and review.keeps(row)]
        assert max(Counter(row[5:7] for row in rows if row.parent).values()) == 1
        return [row._replace(revision=0) for row in rows], review.threshold("documents")


def texts(rows):
    return [joined(row.sides[side] for row in rows if row.parent) for side in (0, 1)]


STEPS = st.tuples(
    st.sampled_from(["accept", "reject", "clear", "merge", "move", "move", "edit", "realign", "threshold"]),
    st.integers(0, 100),
    st.integers(0, 1),
    st.booleans(),
)


@settings(max_examples=30)
@given(steps=st.lists(STEPS, min_size=1, max_size=10))
def test_corrections_keep_the_text_and_undo_exactly(tmp_path_factory, steps):
    path = new_review(tmp_path_factory.mktemp("review"), 7)
    states = [state(path)]
    for name, number, side, down in steps:
        row = states[-1][0][number % len(states[-1][0])]
        source, target = (text.replace(". ", ".\n") for text in row.sides)
        with suppress(InputError):
            act(path, name, rows=[row.id], side=side, down=down, value=number, source=source, target=target)
            states.append(state(path))
            assert texts(states[-1][0]) == texts(states[0][0])
    for name, expected in (("undo", states[-2::-1]), ("redo", states[1:])):
        for one in expected:
            act(path, name)
            assert state(path) == one


def test_realigning_stops_at_accepted_rows(tmp_path):
    path = new_review(tmp_path, 9)
    for row in (6, 9):
        act(path, "move", rows=[row], side=1, down=True)
    act(path, "accept", rows=[9])
    before = state(path)[0]
    act(path, "realign", rows=[6])
    after = state(path)[0]
    assert after[-3:] == before[-3:]
    assert all(row.source.count(".") == row.target.count(".") for row in after[:-3])


def test_pages_list_every_row_once_with_the_doubtful_first(tmp_path):
    with open_review(new_review(tmp_path, 100)) as review:
        pages = [listing(review, Place(kind="sentences", page=page)) for page in range(3)]
        assert [row.score for page in pages for row in page.rows] == [at / 100 for at in range(25, 100)]
        assert [page.more for page in pages] == [True, True, False]
        assert listing(review, Place(kind="sentences", show="below")).rows[0].score == 0.24
        assert 80 in [row.id for row in listing(review, Place(kind="sentences", show="order", focus=80)).rows]
        for find, found in (("éTAPE 1 ", 1), ("*", 0), ("[", 0), ("%", 0)):
            assert len(listing(review, Place(kind="sentences", find=find)).rows) == found


def test_finding_follows_edits(tmp_path):
    path = new_review(tmp_path, 9)
    for name, fields, found in (
        ("clear", {}, 0),
        ("edit", {"source": "Le guidon", "target": "Bar"}, 1),
        ("undo", {}, 0),
    ):
        act(path, name, rows=[4], **fields)
        with open_review(path) as review:
            assert len(listing(review, Place(kind="sentences", find="guidon")).rows) == found


def test_words_are_marked_only_within_their_pair():
    pairs = [("La pédale de 15 mm", "The 15 mm pedal"), ("Une batterie", "A pedal"), ("", "A battery")]
    marks = matching_words(pairs, lambda _: Lexicon.empty())
    assert marks == [([(3, 9), (13, 15)], [(4, 6), (10, 15)]), ([], []), ([], [])]


def test_a_word_seen_once_vouches_for_nothing():
    sentences = pl.DataFrame({"source": ["le frein", "un frein rouge"], "target": ["the brake", "a brake lever"]})
    entries = [("frein", "brake", 0.9, 0.9), ("rouge", "lever", 0.9, 0.9)]
    lexicon = pl.DataFrame(entries, ["source", "target", "forward", "backward"], orient="row")
    assert well_founded(lexicon, sentences).rows() == entries[:1]


@pytest.mark.parametrize(("text", "direction"), [("Haris گفت آب نیست", "rtl"), ("The word آب means water", "ltr")])
def test_direction(text, direction):
    assert direction_of(text) == direction


def test_chinese_is_joined_without_spaces():
    assert (joined(["你好。", "", "再见。"]), joined(["안녕.", "잘 가."])) == ("你好。再见。", "안녕. 잘 가.")
