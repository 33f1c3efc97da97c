"""Checks the probabilities that `--vectors` gives to word pairs or, with --fit, fits their weights again.

    python benchmarks/neighbours.py ../shared/data sentence-transformers/LaBSE [--fit BITEXT...]

The truth needs no dictionary: it is how often, beyond chance, the translation of a sentence with the source word holds
the target word. The check uses NTREX news.

The shipped weights were fitted with the models LaBSE, LaBSE and paraphrase-multilingual-MiniLM-L12-v2 in turn, on
europarl-fr, mixed-de, tatoeba-nl, ui-sl and mixed-fa in ../shared/data/bitext, and on the Chinese bitext from
`../shared/tools/debian_corpora.py handbook zh FOLDER --bitext`.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from crosspair.formats.bitext import read_bitext
from crosspair.lexicon.neighbours import WEIGHTS, find_candidates, lexicon_from_vectors, rival_features
from crosspair.resources import Resources
from crosspair.text.corpus import Corpus

CHECKED = "fr", "sl", "ru", "fa", "zh"
# Source sentences, target sentences, and how many such samples to draw.
SHAPES = (1, 1, 25), (1, 300, 12), (10, 10, 10), (100, 100, 2), (2000, 2000, 1)
BANDS = 0.03, 0.1, 0.3, 0.6, 1.01


class Truth:
    def __init__(self, pairs):
        self.sides = [Corpus.from_texts(texts) for texts in zip(*pairs, strict=True)]
        self.present = []
        for side in self.sides:
            places = side.tokens.values, side.tokens.owners()
            counts = csr_array((np.ones(len(places[0]), np.float32), places), (len(side.words), len(side)))
            self.present.append(counts.sign())

    def of(self, source, target, left_out, entries):
        """The true forward and backward probabilities of entries that are numbered as two samples."""
        left, right = (
            present[np.array([side.vocabulary[word] for word in sample.words])[numbers]]
            for present, side, sample, numbers in zip(self.present, self.sides, (source, target), entries, strict=True)
        )
        counted = np.ones(left.shape[1])
        counted[left_out] = 0
        both, counts = (left * right) @ counted, (left @ counted, right @ counted)
        chances = [count / (left.shape[1] + 1) for count in counts]
        with np.errstate(invalid="ignore"):  # NaN where a word occurs in no other sentence
            shares = both / counts[0], both / counts[1]
        return [np.clip((shares[way] - chances[1 - way]) / (1 - chances[1 - way]), 0, 1) for way in (0, 1)]


def samples(pairs, shape, overlap):
    """Texts of which the share `overlap` of the smaller has its translation in the other."""
    sources, targets, repeats = shape
    random = np.random.default_rng(sources + targets)
    for _ in range(repeats):
        order = random.permutation(len(pairs))
        shift = round(sources * (1 - overlap))
        source = Corpus.from_texts(pairs[at][0] for at in order[:sources])
        target = Corpus.from_texts(pairs[at][1] for at in order[shift : shift + targets])
        if source.words and target.words:
            # In a small sample, any two rare words would seem to translate each other.
            yield source, target, order[: sources * (sources < 100)]


def fitted(model, features, shares, weights):
    """Fit on a weighted draw of the pairs, each labelled true with its true probability."""
    features, shares, weights = map(np.concatenate, (features, shares, weights))
    weights[np.isnan(shares)] = 0
    random = np.random.default_rng(0)
    drawn = random.choice(len(shares), 600_000, p=weights / weights.sum())
    return model.fit(features[drawn], random.random(len(drawn)) < shares[drawn])


def fit(bitexts, tables):
    cases = []
    for path in bitexts:
        pairs = list(read_bitext(path))
        pairs = pairs[:: max(1, len(pairs) // 5000)]
        truth = Truth(pairs)
        for number, shape in enumerate(SHAPES * 2):
            for source, target, left_out in samples(pairs, shape, overlap=1 if number < len(SHAPES) else 0.4):
                found = find_candidates(tables[len(cases) % len(tables)], source, target)
                weight = np.full(len(found.sources), 10 / np.sqrt(len(found.sources) + 1000))  # small texts count too
                cases.append((found, truth.of(source, target, left_out, found[:2]), weight))
    pairs = [(found.features, np.fmax(*shares), weight) for found, shares, weight in cases]
    linear = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    pair_weights = fitted(linear, *zip(*pairs, strict=True)).coef_[0]
    rivals = [
        (rival_features(way, found.features @ pair_weights), share, weight)
        for found, shares, weight in cases
        for way, share in zip((found, found.reversed()), shares, strict=True)
    ]
    network = MLPClassifier((24,), alpha=0.02, batch_size=1000, learning_rate_init=0.003, max_iter=25, random_state=0)
    fitted(network, *zip(*rivals, strict=True))
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    layers = [[array.astype(float).round(3).tolist() for array in layer] for layer in layers]
    WEIGHTS.write_text(json.dumps({"pair": pair_weights.astype(float).round(3).tolist(), "layers": layers}) + "\n")


def check(data, vectors):
    def lines(language):
        return (data / "news" / "ntrex" / f"{language}.txt").read_text("utf-8").splitlines()

    print("language, sentences: for each band of probability, mean stated / mean true (pairs of unlike words)")
    for language in CHECKED:
        pairs = list(zip(lines(language), lines("en"), strict=True))
        truth = Truth(pairs)
        for shape in SHAPES[:2] + SHAPES[-1:]:
            results = []
            for source, target, left_out in samples(pairs, shape, overlap=1):
                found = lexicon_from_vectors(vectors, source, target)
                found = found.keep(np.array(source.words)[found.sources] != np.array(target.words)[found.targets])
                results.append((found.forward, truth.of(source, target, left_out, (found.sources, found.targets))[0]))
            stated, true = np.concatenate(results, axis=1)
            bands = [(np.digitize(stated, BANDS) == band) & ~np.isnan(true) for band in range(1, len(BANDS))]
            cells = [f"{stated[b].mean():.2f} / {true[b].mean():.2f} ({b.sum()})" if b.any() else "-" for b in bands]
            print(f"{language}, {shape[0]} x {shape[1]}:", " | ".join(cells))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--fit", type=Path, nargs="+", metavar="BITEXT")
    given = parser.parse_args()
    tables = [Resources(vectors=model).vectors for model in given.models]
    if given.fit:
        fit(given.fit, tables)
    else:
        for table in tables:
            check(given.data, table)
