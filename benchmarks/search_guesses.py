"""Fits the network in `search/guessing.py` on NTREX news, and checks it on articles that it has not seen.

    python benchmarks/search_guesses.py [--fit]

A candidate is right if the English sentence holds it. Queries for the check are seven words from a translated sentence.
"""

import argparse
import gzip
import json
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np

from crosspair.retrieval.terms import term_counts
from crosspair.search import guessing
from crosspair.search.index import Index
from crosspair.search.translation import with_han_triples
from crosspair.search.word_search import Evidence, WordSearch
from crosspair.text.tokenise import tokenise
from crosspair.workers import Workers

DATA = Path(__file__).parents[2] / "shared" / "data"
VECTORS = "sentence-transformers/LaBSE"
TOKENS = {"de": 2500, "fr": 3500, "nl": 1500, "sl": 1500, "ru": 2000, "fa": 1500, "zh": 12_000}  # sampled to fit on
FITTED_SENTENCES = 1200
WRONG_KEPT = 0.15


def news(name):
    return (DATA / "news" / "ntrex" / f"{name}.txt").read_text("utf-8").splitlines()


def paragraphs():
    """English paragraphs of five sentences, and the paragraph of each sentence."""
    english, texts, owners = news("en"), [], []
    for _, article in groupby(range(len(english)), news("doc_ids").__getitem__):
        lines = list(article)
        for first in range(0, len(lines), 5):
            owners += [str(len(texts))] * len(lines[first : first + 5])
            texts.append(" ".join(english[line] for line in lines[first : first + 5]))
    return texts, owners


def examples(index, language, with_vectors, random):
    translator = WordSearch(index.saved, Evidence(), Workers()).translator
    english = tokenise(news("en")[:FITTED_SENTENCES])
    held = term_counts(english.numbers, translator.own_terms(english.words), len(index.saved.terms))
    tokens = with_han_triples(tokenise(news(language)[:FITTED_SENTENCES]))
    values = tokens.numbers.values
    chances = np.bincount(values)[values] ** -0.5 * np.array([word.isalpha() for word in tokens.words])[values]
    chosen = random.choice(len(values), TOKENS[language], replace=False, p=chances / chances.sum())
    words, sentences = [tokens.words[number] for number in values[chosen]], tokens.numbers.owners()[chosen]
    neighbours = translator.neighbours() if with_vectors else None
    ours, terms, rows = guessing.candidates(
        words, translator.own_terms(words), index.saved, translator.spelling, neighbours
    )
    right = held[sentences[ours], terms] > 0
    # As many right ones are struck out as chance would give: those that an unrelated sentence holds too.
    by_chance = held[random.permutation(sentences)[ours], terms] > 0
    right &= ~by_chance
    kept = right | (random.random(len(right)) < WRONG_KEPT)
    return rows[kept], right[kept]


def fit(indexes):
    from sklearn.neural_network import MLPClassifier

    random = np.random.default_rng(0)
    found = [examples(index, code, flag, random) for index in indexes for code in TOKENS for flag in (False, True)]
    network = MLPClassifier((32, 16), alpha=0.01, batch_size=512, learning_rate_init=0.003, max_iter=25, random_state=0)
    network.fit(*map(np.concatenate, zip(*found, strict=True)))
    network.intercepts_[-1] += np.log(WRONG_KEPT)
    layers = zip(network.coefs_, network.intercepts_, strict=True)
    guessing.WEIGHTS.write_text(
        json.dumps([[a.astype(float).round(3).tolist() for a in layer] for layer in layers]) + "\n"
    )


def check(index, owners, language):
    random, queries = np.random.default_rng(0), {}
    for line, sentence in list(enumerate(news(language)))[FITTED_SENTENCES:]:
        units, size, space = (sentence, 13, "") if language == "zh" else (sentence.split(), 7, " ")
        if len(units) >= size:
            first = random.integers(len(units) - size + 1)
            queries[line] = space.join(units[first : first + size])
    ranking = index.search(queries).ranking()
    return sum(1 / rank for line, rank, document, _ in ranking if owners[int(line)] == document) / len(queries)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="write new weights first")
    arguments = parser.parse_args()
    texts, owners = paragraphs()
    with tempfile.TemporaryDirectory() as folder:
        small = Index.build(texts, Path(folder, "small"), vectors=VECTORS, lang="en")
        if arguments.fit:
            with gzip.open(DATA / "docs" / "wiki-de" / "tgt.jsonl.gz") as lines:
                others = [json.loads(line)["text"] for line in lines]
            fit([small, Index.build(texts + others, Path(folder, "large"), vectors=VECTORS, lang="en")])
        print("MRR@10", *TOKENS, sep="\t")
        for name, index in ("spelling", Index.build(texts, Path(folder, "plain"), lang="en")), ("vectors", small):
            print(name, *(f"{check(index, owners, language):.3f}" for language in TOKENS), sep="\t")


if __name__ == "__main__":
    main()
