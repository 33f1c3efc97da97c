"""Measure the corpus builder on the data in ../shared.

corpora     French-English and Persian-English corpora: topical closeness, and the detector by degree of obfuscation
scorer      the sentence scorer's AUC on held-out pairs against near misses that it was not trained on
normaliser  how well the Persian non-joiner is restored
scale       time and memory at the paper's size, with short real texts joined into pages
"""

import argparse
import gzip
import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import roc_auc_score
from timing import CROSSPAIR, measure

from crosspair.evaluation.reuse import evaluate_reuse
from crosspair.reuse.builder.build import build_reuse_corpus
from crosspair.reuse.builder.filtering import score_bitext
from crosspair.reuse.detect import detect_reuse
from crosspair.text.persian import NON_JOINER, normalise_persian
from crosspair.text.split import sentences_of

DATA = Path(__file__).parent.parent.parent / "shared" / "data"
HELD_OUT = 1000
SUSPICIOUS, SOURCES = 7142, 19_973


def lines(name: str) -> list[str]:
    data = (DATA / name).read_bytes()
    return (gzip.decompress(data) if name.endswith(".gz") else data).decode().removesuffix("\n").split("\n")


def bitext(name: str) -> list[tuple[str, ...]]:
    return [tuple(line.split("\t")) for line in lines(f"bitext/{name}-en.tsv.gz")]


def texts(name: str) -> dict[str, str]:
    return {record["id"]: record["text"] for record in map(json.loads, lines(name))}


def news_articles(language: str) -> dict[str, str]:
    articles = defaultdict(list)
    for article, line in zip(lines("news/ntrex/doc_ids.txt"), lines(f"news/ntrex/{language}.txt"), strict=True):
        articles[f"{language}:{article}"].append(line.strip())
    return {article: "\n".join(sentences) for article, sentences in articles.items()}


def inputs(language: str) -> tuple[object, object, list[Path]]:
    """The Persian pages have neither categories nor links, and many have a translation among the English ones."""
    if language == "fr":
        pages, names = (DATA / "pages/fr.jsonl.gz", DATA / "pages/en.jsonl.gz"), ["lohelp-fr", "europarl-fr"]
    else:
        sides = ("src", "fa"), ("tgt", "en")
        pages = [texts(f"docs/handbook-fa/{side}.jsonl.gz") | news_articles(code) for side, code in sides]
        names = ["mixed-fa", "handbook-fa", "ui-fa"]
    return *pages, [DATA / f"bitext/{name}-en.tsv.gz" for name in names]


def closeness(corpus, encoder: str | None) -> str:
    """The cosine of each passage with the rest of its page, beside that with other cases' pages."""
    hosts, passages = dict(corpus.suspicious), [fragment.suspicious for fragment in corpus.fragments]
    for case, passage in zip(corpus.cases, passages, strict=True):
        hosts[case.suspicious_id] = hosts[case.suspicious_id].replace(passage, "")
    ids = np.array([case.suspicious_id for case in corpus.cases])
    pages = [hosts[id_] for id_ in ids]
    if encoder:
        from crosspair.encoder import Encoder

        vectors = Encoder(encoder).embed(passages + pages)
        cosines = vectors[: len(ids)] @ vectors[len(ids) :].T
    else:
        vectors = TfidfVectorizer(sublinear_tf=True, max_df=0.2).fit_transform(passages + pages)
        cosines = (vectors[: len(ids)] @ vectors[len(ids) :].T).toarray()
    others = ids[:, None] != ids
    own, chance = cosines.diagonal(), (cosines * others).sum(1) / others.sum(1)
    error = np.std(own - chance) / len(own) ** 0.5
    wins = (np.sign(own[:, None] - cosines)[others].mean() + 1) / 2  # a tie counts half
    return f"own page {own.mean():.4f}, others {chance.mean():.4f} (standard error {error:.4f}), closer in {wins:.0%}"


def corpora(arguments: argparse.Namespace) -> None:
    for language in arguments.languages:
        suspicious, sources, files = inputs(language)
        scores = defaultdict(list)
        for seed in range(arguments.seeds):
            corpus = build_reuse_corpus(
                suspicious, sources, bitext=files, min_words=80, obfuscation=arguments.obfuscation, seed=seed
            )
            print(language, f"seed {seed}", corpus, closeness(corpus, arguments.encoder))
            with tempfile.TemporaryDirectory() as folder:
                corpus.write(Path(folder, "corpus"))
                for row in evaluate_reuse(detect_reuse(corpus.suspicious, corpus.sources), Path(folder, "corpus")):
                    scores[row.kind].append((row.precision, row.recall, row.plagdet))
        for kind in "all", "low", "medium", "high":
            precision, recall, plagdet = np.mean(scores[kind], axis=0)
            each = " ".join(f"{row[2]:.3f}" for row in scores[kind])
            print(f"{language} {kind}: precision {precision:.3f}, recall {recall:.3f}, plagdet {plagdet:.3f} ({each})")


def near_misses(pairs: list[tuple[str, ...]]) -> dict[str, list[str]]:
    """Wrong English sides for the pairs, made without any of the scorer's code."""
    english = [pair[1] for pair in pairs]
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4)).fit_transform(english)
    cosines = (vectors @ vectors.T).toarray()
    cosines[cosines > 0.9] = 0
    following = english[1:] + english[:1]
    halves = [words[len(words) // 2 :] for words in map(str.split, english)]
    return {
        "most similar": [english[at] for at in cosines.argmax(1)],
        "next": following,
        "second half": list(map(" ".join, halves)),
        "two sentences": [f"{one} {other}" for one, other in zip(following, english, strict=True)],
    }


def scorer(_: argparse.Namespace) -> None:
    for name in "europarl-fr", "lohelp-sl", "mixed-de", "mixed-fa":
        pairs = bitext(name)
        random.Random(0).shuffle(pairs)
        news = list(zip(lines(f"news/ntrex/{name[-2:]}.txt"), lines("news/ntrex/en.txt"), strict=True))
        tests = {"held out": pairs[:HELD_OUT], "news": news[:HELD_OUT]}
        groups = {}
        for test, right in tests.items():
            groups[test, "right"] = right
            for kind, wrong in near_misses(right).items():
                groups[test, kind] = [(pair[0], english) for pair, english in zip(right, wrong, strict=True)]
        scored = iter(score_bitext([pair for group in groups.values() for pair in group], train=pairs[HELD_OUT:]))
        scores = {key: [row.score for row in islice(scored, HELD_OUT)] for key in groups}
        for test in tests:
            right = scores.pop((test, "right"))
            wrong = {kind: own for (of, kind), own in scores.items() if of == test}
            wrong["all"] = [score for own in wrong.values() for score in own]
            areas = {kind: roc_auc_score([1] * len(right) + [0] * len(own), right + own) for kind, own in wrong.items()}
            kept = (
                f"; at 0.5 keeps {np.mean(np.array(right) >= 0.5):.1%} and {np.mean(np.array(wrong['all']) >= 0.5):.1%}"
            )
            print(name, test, ", ".join(f"{kind} {area:.3f}" for kind, area in areas.items()) + kept)


def normaliser(_: argparse.Namespace) -> None:
    def joined_words(text: str) -> Counter[str]:
        return Counter(re.findall(rf"\w+(?:{NON_JOINER}\w+)+", text))

    typed = "\n".join(pair[0] for pair in bitext("handbook-fa"))
    right = joined_words(typed)
    for fault, replacement in ("typed as a space", " "), ("left out", ""):
        restored = joined_words(normalise_persian(typed.replace(NON_JOINER, replacement)))
        hits = (restored & right).total()
        print(
            f"{fault}: precision {hits / restored.total():.3f}, recall {hits / right.total():.3f} of {right.total():,}"
        )


def write_joined(path: Path, pieces: list[str], count: int, words: int) -> None:
    """Neighbours in sorted order share a topic more often than not. The pieces repeat, as there are too few."""
    pieces, chance = sorted(pieces), random.Random(0)
    with path.open("w", encoding="utf-8") as stream:
        for number in range(count):
            start, parts, left = chance.randrange(len(pieces)), [], chance.randint(350, 2 * words - 350)
            while left > 0:
                parts.append(pieces[(start + chance.randrange(300)) % len(pieces)])
                left -= len(parts[-1].split())
            stream.write(json.dumps({"id": number, "text": "\n".join(parts)}, ensure_ascii=False) + "\n")


def scale(arguments: argparse.Namespace) -> None:
    french, english = (texts(f"docs/ddtp-fr/{side}.jsonl.gz") for side in ("src", "tgt"))
    gold = [line.split("\t") for line in lines("docs/ddtp-fr/gold.tsv")]
    # Three in four translated descriptions become bitext. No English description that has a translation is a page.
    pairs = []
    for one, other in (pair for number, pair in enumerate(gold) if number % 4):
        sides = sentences_of(french.pop(one), "fr"), sentences_of(english[other], "en")
        if len(sides[0]) == len(sides[1]):
            pairs += [[" ".join(text.split()) for text in pair] for pair in zip(*sides, strict=True)]
    untranslated = english.keys() - {other for _, other in gold}
    with tempfile.TemporaryDirectory() as name:
        folder = arguments.keep or Path(name)
        write_joined(folder / "fr.jsonl", list(french.values()), SUSPICIOUS, arguments.page_words)
        write_joined(folder / "en.jsonl", [english[id_] for id_ in untranslated], SOURCES + 500, 600)
        (folder / "ddtp.tsv").write_text("".join("\t".join(pair) + "\n" for pair in pairs), "utf-8")
        files = [folder / "ddtp.tsv", *(DATA / f"bitext/{set_}-fr-en.tsv.gz" for set_ in ("europarl", "lohelp", "ui"))]
        command = [CROSSPAIR, "reuse", "build", folder / "fr.jsonl", folder / "en.jsonl", "-o", folder / "corpus"]
        command += ["--suspicious", SUSPICIOUS, "--sources", SOURCES, *(f"--bitext={file}" for file in files)]
        print(measure(command, folder / "statistics.tsv"), (folder / "statistics.tsv").read_text(), sep="\n")


def main() -> None:
    parts = {part.__name__: part for part in (corpora, scorer, normaliser, scale)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--languages", nargs="+", choices=["fr", "fa"], default=["fr", "fa"])
    parser.add_argument("--obfuscation", default="mixed")
    parser.add_argument("--seeds", type=int, default=1, help="how many corpora to build for each language")
    parser.add_argument("--encoder", help="measure closeness with this sentence encoder, not with tf-idf")
    parser.add_argument("--page-words", type=int, default=675, help="the mean length of a joined suspicious page")
    parser.add_argument("--keep", type=Path, help="an empty folder to leave the large corpus and its inputs in")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
