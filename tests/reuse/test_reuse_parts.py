import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.lexicon.lexicon import Lexicon
from crosspair.reuse import chains
from crosspair.reuse.cells import Cells, neighbours, surroundings
from crosspair.reuse.comparison import Comparer
from crosspair.reuse.disguise import unmask
from crosspair.reuse.exemptions import exempt_sentences
from crosspair.reuse.links import Links
from crosspair.reuse.quotes import quotations
from crosspair.reuse.side import Side
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers


def side(*texts, language="en"):
    return Side.build(Corpus.from_texts(texts, language), Workers(1))


def numbered(*sizes):
    return side(*("Here is one more line.\n" * size for size in sizes))


@pytest.mark.parametrize("seed", range(4))
def test_chains_match_a_sum_over_every_path(seed):
    rng, ours, theirs = np.random.default_rng(seed), numbered(4, 2), numbered(20, 3)
    cells = Cells.of(rng.integers(0, 6, 12) << 32 | rng.integers(0, 23, 12))
    evidence = rng.normal(5, 4, len(cells.rows))
    prior = chains._PASSAGES_PER_SENTENCE / (len(theirs) + 200)

    def step(one, other):
        down, across = cells.rows[other] - cells.rows[one], cells.columns[other] - cells.columns[one]
        together = all(
            s.documents[at[one]] == s.documents[at[other]] for s, at in zip((ours, theirs), cells, strict=True)
        )
        linked = together and down <= 2 and abs(across) <= chains.JUMP
        return prior + (chains._MOVES[across + chains.JUMP] * chains._ASIDE ** (down - 1) if linked else 0)

    total, through = 0, np.zeros(len(evidence))
    for choice in itertools.product(*([None, *np.flatnonzero(cells.rows == row)] for row in range(6))):
        path = [cell for cell in choice if cell is not None]
        steps = [prior, *itertools.starmap(step, itertools.pairwise(path))] if path else []
        weight = np.exp(evidence[path].sum()) * np.prod(steps)
        total, through[path] = total + weight, through[path] + weight
    assert chains.follow_chains(cells, evidence, ours, theirs).chances == pytest.approx(through / total)


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 8)), min_size=1, max_size=8))
def test_nearness_stays_within_documents(pairs):
    ours, theirs = numbered(5, 3), numbered(2, 7)
    cells = Cells.of(np.array([row << 32 | column for row, column in pairs]))

    def near(one, other):
        sides = zip((ours, theirs), one, other, (1, 2), strict=True)
        return all(s.documents[a] == s.documents[b] and abs(a - b) <= reach for s, a, b, reach in sides)

    listed = list(zip(*cells, strict=True))
    expected = [cell for cell in itertools.product(range(8), range(9)) if any(near(cell, one) for one in listed)]
    assert list(zip(*Cells.of(surroundings(cells, ours, theirs, 1, 2)), strict=True)) == expected
    expected = [(a, b) for a, b in itertools.permutations(range(len(listed)), 2) if near(listed[a], listed[b])]
    assert list(zip(*neighbours(cells, ours, theirs, 1, 2), strict=True)) == expected


def test_words_link_one_to_one_and_the_nearer_repeat_wins():
    ours, theirs = (
        side("chat noir et chien et chat", "mot " * 500, language="fr"),
        side("black cat with dog with cat", "a dog", "word " * 500),
    )
    pairs = [("chat", "cat"), ("noir", "black"), ("chie", "dog"), ("chien", "dog"), ("chien", "cat")]
    known = [(a, b) for a, b in pairs if a in ours.stems.names]
    numbers = (np.array([s.stems.names.index(pair[n]) for pair in known]) for n, s in enumerate((ours, theirs)))
    chances = np.array([0.1 if pair == ("chien", "cat") else 0.8 for pair in known], np.float32)
    links = Links.of(Lexicon(ours.stems.names, theirs.stems.names, *numbers, chances, chances), ours, theirs)
    found = Comparer(ours, theirs, links, 0).partners(Cells.of(np.array([0, 1])))
    assert list(zip(*found, strict=True)) == [(0, 0, 1), (0, 1, 0), (0, 3, 3), (0, 5, 5), (1, 3, 7)]


@pytest.mark.parametrize(
    ("disguised", "plain"),
    [
        ("Thе сарs οf а bіg rаce", "The caps of a big race"),
        ("Этo был oчeнь cтapый дoм y peки", "Это был очень старый дом у реки"),
        ("The word мир and the letter λ stay.", "The word мир and the letter λ stay."),
        ("", ""),
    ],
)
def test_look_alikes_are_undone(disguised, plain):
    assert unmask(disguised) == plain


@given(st.text())
def test_unmasking_keeps_every_offset(text):
    assert [letter.isalpha() for letter in unmask(text)] == [letter.isalpha() for letter in text]


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('He said "yes" and "no".', ['"yes"', '"no"']),
        ("Er sagt: „Das ist ‚gut‘ so“ und »dies« auch.", ["„Das ist ‚gut‘ so“", "»dies«"]),
        ("Il dit « l'eau est là » puis « non ».", ["« l'eau est là »", "« non »"]),
        ("او گفت «سلام» و رفت. 他说“你好”。", ["«سلام»", "“你好”"]),
        ('The authors\' 12" ruler isn\'t "closed\n\nhere" at all.', []),
        ("«Never closed. Plain «inner» text. Stray».", ["«inner»"]),
        ("‘It isn’t so’, I said.\n> A block.", ["‘It isn’t so’", "> A block."]),
    ],
)
def test_quotations(text, quoted):
    assert [text[start:end] for start, end in quotations(text)] == quoted


@pytest.mark.parametrize(
    ("line", "exempt"),
    [
        ("Smith, J. and Lee, B. (1999). The effect of stress on smoking in the young. Addiction, 12, 3-9.", True),
        ("[4] J. Smith and B. Lee. The effect of stress on smoking in the young. In Addiction, 1999.", True),
        ("7. Smith JA, Lee B. The effect of stress on smoking in the young. Addiction 1999;12:3-9.", True),
        ("Müller, Hans: Die Wirkung von Stress auf das Rauchen bei den Jungen. Berlin 1999.", True),
        ("Anna Berg, Carl Dahl, Eva Falk, Gus Holm and Ida Jung", True),
        ("I hereby declare that this thesis is my own work. It has not been submitted for any other degree.", True),
        ("However, Smith (1999) found that stress makes the young smoke more.", False),
        ("Smith, who studied stress in 1999, found that the young smoke more.", False),
    ],
)
def test_references_and_names_are_exempt(line, exempt):
    assert set(exempt_sentences(side(line))) == {exempt}
