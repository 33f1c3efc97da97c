import random

import numpy as np
import pytest

from crosspair.arrays import Ragged, bounds_of
from crosspair.lexicon.lexicon import Lexicon
from crosspair.reuse.builder.features import NAMES, WordModel, Words, pair_features
from crosspair.reuse.builder.filtering import score_bitext


def ragged(rows):
    return Ragged(bounds_of(list(map(len, rows))), np.array([word for row in rows for word in row], np.int32))


def plain_features(source, target, tables, counts, letters):
    """The twelve features of one pair, where the words below 3 are numbers."""
    sides = source, target
    places = [(np.arange(len(side)) + 0.5) / len(side) for side in sides]
    distances = np.abs(places[0][:, None] - places[1])
    given = [table[np.ix_(source, target)] for table in tables]
    best = [(table / (1 + 2 * distances)).argmax(axis) for table, axis in zip(given, (1, 0), strict=True)]
    links = [(i, j) for i, j in enumerate(best[0]) if best[1][j] == i and given[0][i, j]]
    model1, untranslated, runs = [], [], []
    for side, words in enumerate(sides):
        totals, seen = given[side].sum(1 - side), counts[side][words]
        known, chance = seen / (seen + 2), (seen + 1) / (counts[side].sum() + 1000)
        model1.append(np.log(1 - 0.8 * known + 0.8 * totals / len(sides[1 - side]) / chance).mean())
        weights = known * -np.log(chance)
        untranslated.append((weights[totals < 0.05].sum() + 2) / (weights.sum() + 6))
        linked = [-1, *sorted(link[side] for link in links), len(words)]
        runs.append((np.diff(linked).max() - 1) / (len(words) + 2))
    copied = [np.isin(source, target), np.isin(target, source)]
    return [
        abs(np.log((letters[source].sum() + 10) / (letters[target].sum() + 10))),
        abs(np.log((len(source) + 2) / (len(target) + 2))),
        np.log(min(map(len, sides))),
        *model1,
        *untranslated,
        len(links) / max(map(len, sides)),
        max(runs),
        (sum(distances[link] for link in links) + 0.3) / (len(links) + 1),
        np.log1p(sum(((np.array(words) < 3) & ~same).sum() for words, same in zip(sides, copied, strict=True))),
        min(same.mean() for same in copied) ** 4,
    ]


def test_the_twelve_features_match_a_plain_computation():
    chance = np.random.default_rng(0)
    tables = (chance.random((2, 30, 30)) * (chance.random((30, 30)) < 0.2)).astype(np.float32)
    entries = np.nonzero(tables[0])
    lexicon = Lexicon([""] * 30, [""] * 30, *entries, tables[1][entries], tables[0][entries])
    tables[:, (tables[0] == 0) & np.eye(30, dtype=bool)] = 0.7
    rows = [[chance.permutation(30)[: chance.integers(1, 12)].tolist() for _ in range(40)] for _ in range(2)]
    source, target = map(ragged, rows)
    words = Words(np.arange(30, dtype=np.int32), chance.integers(1, 9, 30), np.arange(30) < 3)
    model = WordModel.of(lexicon, source, target)
    expected = [plain_features(*pair, tables, model.counts, words.letters) for pair in zip(*rows, strict=True)]
    assert len(NAMES) == len(expected[0]) == 12
    assert pair_features(source, target, words, model, np.zeros(2)) == pytest.approx(np.array(expected), abs=1e-4)


def test_a_noisy_bitext_does_not_vouch_for_its_own_wrong_pairs(languages):
    right = languages.bitext(800)
    wrong = [(languages.pair(0)[0], languages.pair(0)[1]) for _ in range(200)]
    odd = [(right[0][0], ""), (right[1][0], right[1][0]), ("?", "!")]
    scores = np.array([row.score for row in score_bitext(right + wrong + odd)])
    assert (scores[:800] > 0.5).mean() > 0.97 and (scores[800:1000] > 0.5).mean() < 0.05
    assert (scores[1000:] < 0.3).all()
    assert [row.score for row in score_bitext(right + wrong + odd, threads=1)] == scores.tolist()


def test_held_out_pairs_beat_their_neighbours(news):
    pairs = list(zip(news("fr"), news("en"), strict=True))
    random.Random(0).shuffle(order := list(range(len(pairs) - 1)))
    tested = [pairs[at] for at in order[:300]] + [(pairs[at][0], pairs[at + 1][1]) for at in order[:300]]
    scores = np.array([row.score for row in score_bitext(tested, train=[pairs[at][::-1] for at in order[300:]])])
    assert (scores[:300, None] > scores[300:]).mean() > 0.97


def test_the_command_filters_and_keeps_line_numbers(run, languages, tmp_path):
    pairs = languages.bitext(400)
    pairs[9] = pairs[9][0], pairs[12][1]
    (tmp_path / "bitext.tsv").write_text("source\ttarget\n" + "".join(f"{one}\t{other}\n" for one, other in pairs))
    done = run("filter", tmp_path / "bitext.tsv")
    header, *rows = (line.split("\t") for line in done.stdout.splitlines())
    assert header == ["line", "source", "target", "score"] and f"{len(rows)} of 400 pairs" in done.stderr
    assert len(rows) > 380 and all(pairs[int(line) - 2] == (one, other) for line, one, other, _ in rows)
    assert "11" not in [row[0] for row in rows]
