"""Fits the two networks of `search/guessing.py` on NTREX news, and checks them on articles that they have not seen.

    python benchmarks/search_guesses.py [--fit]

A sentence's translation holds a candidate either because it is right, or by chance. Fitting needs PyTorch. Queries for
the check are seven words, or thirteen Han characters, from a translated sentence.
"""

import argparse
import gzip
import json
import logging
import tempfile
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from crosspair.retrieval.terms import term_counts
from crosspair.search.han_words import HanWords
from crosspair.search.index import Index
from crosspair.search.spelled_words import SpelledWords, own_terms
from crosspair.search.unspaced import is_han, words_in
from crosspair.search.word_search import Evidence, WordSearch
from crosspair.text.tokenise import tokenise
from crosspair.workers import Workers

DATA = Path(__file__).parents[2] / "shared" / "data"
VECTORS = "sentence-transformers/LaBSE"
SPELLED = "de", "fr", "nl", "sl", "ru", "fa"
FITTED_SENTENCES = 1200
WORDS = 3000  # sampled from each language with spaces
WRONG_KEPT = 0.2
STEPS, BATCH = 6000, 2048


def news(name):
    return (DATA / "news" / "ntrex" / f"{name}.txt").read_text("utf-8").splitlines()


def paragraphs(language="en"):
    """Paragraphs of five sentences, and the paragraph of each sentence."""
    sentences, texts, owners = news(language), [], []
    for _, article in groupby(range(len(sentences)), news("doc_ids").__getitem__):
        lines = list(article)
        for first in range(0, len(lines), 5):
            owners += [str(len(texts))] * len(lines[first : first + 5])
            texts.append(" ".join(sentences[line] for line in lines[first : first + 5]))
    return texts, owners


def words_of(language, random):
    """Some words of the fitted sentences, and a words × sentences matrix of where they stand."""
    tokens = tokenise(news(language)[:FITTED_SENTENCES])
    words, rows = tokens.words, tokens.numbers
    if language == "zh":
        words, rows = words_in(tokens, np.array(list(map(is_han, words)))[rows.values], None)
    places = term_counts(rows, np.arange(len(words)), len(words)).T.tocsr().sign()
    chosen = np.flatnonzero([word.isalpha() for word in words])
    chosen = chosen if language == "zh" else random.choice(chosen, WORDS, replace=False)
    return [words[at] for at in chosen], places[chosen]


def examples(guesser, saved, words, places, random):
    """Features; how often the translations hold and lack each candidate; and how often other sentences hold it."""
    indexed = tokenise(news(saved.language)[:FITTED_SENTENCES])
    held = term_counts(indexed.numbers, own_terms(indexed.words, saved), len(saved.terms)).sign()
    ours, terms, features = guesser.candidates(words)
    uses, together = places.sum(1)[ours], (places @ held)[ours, terms]
    chances = (held.sum(0)[terms] - together + 0.5) / (FITTED_SENTENCES - uses + 1)
    kept = (together > 0) | (random.random(len(ours)) < WRONG_KEPT)
    weights = uses**-0.4 / np.where(together > 0, 1, WRONG_KEPT)
    return [column[kept] for column in (features, together * weights, (uses - together) * weights, chances)]


def fitted(parts):
    import torch

    torch.manual_seed(0)
    torch.set_num_threads(1)
    columns = [torch.tensor(np.concatenate(column), dtype=torch.float32) for column in zip(*parts, strict=True)]
    layers = [torch.nn.Linear(*sizes) for sizes in pairwise([columns[0].shape[1], 32, 16, 1])]
    layers[-1].bias.data[:] = -5
    network = torch.nn.Sequential(*[part for layer in layers for part in (layer, torch.nn.ReLU())][:-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
    for chosen in torch.randint(len(columns[0]), (STEPS, BATCH)):
        features, held, lacked, chances = (column[chosen] for column in columns)
        odds = network(features)[:, 0]
        losses = lacked * torch.nn.functional.softplus(odds) - held * (chances + (1 - chances) * odds.sigmoid()).log()
        optimiser.zero_grad()
        losses.mean().backward()
        optimiser.step()
        schedule.step()
    return [[part.detach().double().round(decimals=3).tolist() for part in (one.weight.T, one.bias)] for one in layers]


def fit(indexes):
    random, found = np.random.default_rng(0), {SpelledWords: [], HanWords: []}
    for index in indexes:
        saved, translator = index.saved, WordSearch(index.saved, Evidence(), Workers()).translator
        for neighbours in None, translator.neighbours():
            spelled = SpelledWords(saved, translator.spelling, neighbours)
            guessers = dict.fromkeys(SPELLED, spelled) | {"zh": HanWords(saved, neighbours)}
            for language, guesser in (guessers if saved.language == "en" else {"en": spelled, "fr": spelled}).items():
                found[type(guesser)].append(examples(guesser, saved, *words_of(language, random), random))
    for kind, parts in found.items():
        kind.weights.write_text(json.dumps(fitted(parts)) + "\n")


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
    logging.disable(logging.WARNING)
    texts, owners = paragraphs()
    with tempfile.TemporaryDirectory() as folder:
        small = Index.build(texts, Path(folder, "small"), vectors=VECTORS, lang="en")
        chinese = Index.build(paragraphs("zh")[0], Path(folder, "chinese"), vectors=VECTORS, lang="zh")
        if arguments.fit:
            with gzip.open(DATA / "docs" / "wiki-de" / "tgt.jsonl.gz") as lines:
                others = [json.loads(line)["text"] for line in lines]
            fit([small, chinese, Index.build(texts + others, Path(folder, "large"), vectors=VECTORS, lang="en")])
        print("MRR@10", *SPELLED, "zh", sep="\t")
        for name, index in ("spelling", Index.build(texts, Path(folder, "plain"), lang="en")), ("vectors", small):
            print(name, *(f"{check(index, owners, language):.3f}" for language in (*SPELLED, "zh")), sep="\t")
        print(f"English queries, Chinese documents, vectors: {check(chinese, owners, 'en'):.3f}")


if __name__ == "__main__":
    main()
