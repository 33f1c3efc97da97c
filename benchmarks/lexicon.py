"""Compares `crosspair lexicon` with fast_align and eflomal: time, memory, and agreement with a FreeDict dictionary.

    python benchmarks/lexicon.py ../shared/data/bitext/europarl-fr-en.tsv.gz /usr/share/dictd/freedict-fra-eng.index \
        --fast-align PATH --eflomal PATH

The peers get crosspair's tokens, prepared outside their time, and write the table or links that they are asked for.
"""

import argparse
import gzip
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from timing import CROSSPAIR, Cost, measure

from crosspair.formats.bitext import read_bitext
from crosspair.text.corpus import Corpus
from crosspair.text.tokenise import words_of

DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
MIN_COUNTS = 1, 5, 50

Sentences = list[tuple[list[str], list[str]]]


def read_freedict(index: Path) -> dict[str, set[str]]:
    """The words in the translations of each one-word headword."""
    body = gzip.decompress(index.with_suffix(".dict.dz").read_bytes())
    translations = defaultdict(set)
    for line in index.read_text("utf-8").splitlines():
        _, *place = line.split("\t")
        start, size = (sum(DIGITS.index(digit) << 6 * at for at, digit in enumerate(n[::-1])) for n in place)
        head, _, senses = body[start : start + size].decode().partition("\n")
        if len(words := words_of(re.split(r" [/<]", head)[0])) == 1:
            translations[words[0]].update(word for word in words_of(senses) if not word.isdigit())
    return translations


def tokenised(bitext: Path) -> Sentences:
    sides = [Corpus.from_texts(texts) for texts in zip(*read_bitext(bitext), strict=True)]
    rows = [[[side.words[word] for word in side.tokens.row(row)] for row in range(len(side))] for side in sides]
    return [pair for pair in zip(*rows, strict=True) if all(pair)]


def best_of(entries: Iterable[tuple[str, str, float]]) -> dict[str, str]:
    return {source: target for source, target, _ in sorted(entries, key=lambda entry: entry[2])}


def best_in_table(path: Path, header_lines: int) -> dict[str, str]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines()[header_lines:])
    return best_of((row[0], row[1], float(row[2])) for row in rows)


def best_in_links(sentences: Sentences, *paths: Path) -> dict[str, str]:
    """The commonest partner of each source word, over the links of both directions."""
    counts = Counter(
        (source[int(i)], target[int(j)])
        for path in paths
        for (source, target), line in zip(sentences, path.read_text().splitlines(), strict=True)
        for i, j in re.findall(r"(\d+)-(\d+)", line)
    )
    return best_of((*pair, count) for pair, count in counts.items())


def agreement(best: dict[str, str], dictionary: dict[str, set[str]], counts: Counter[str]) -> str:
    judged = [[word for word in dictionary if counts[word] >= least] for least in MIN_COUNTS]
    return ", ".join(
        f"{sum(best.get(word) in dictionary[word] for word in words) / len(words):.1%} of {len(words):,} seen {least}+"
        for least, words in zip(MIN_COUNTS, judged, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bitext", type=Path)
    parser.add_argument("freedict", type=Path, help="the .index file of a dictionary from the bitext's first language")
    parser.add_argument("--fast-align", type=Path)
    parser.add_argument("--eflomal", type=Path, help="the eflomal-align command")
    given = parser.parse_args()
    sentences, dictionary = tokenised(given.bitext), read_freedict(given.freedict)
    counts = Counter(word for source, _ in sentences for word in source)

    def report(name: str, best: dict[str, str], cost: Cost | None = None) -> None:
        timing = f"{cost} ({cost.seconds / ours.seconds:.1f} times crosspair's time); " if cost else ""
        print(f"{name}: {timing}agrees on {agreement(best, dictionary, counts)}")

    with tempfile.TemporaryDirectory() as folder:
        text, table, forward, backward = (Path(folder, name) for name in ("text", "table.tsv", "forward", "backward"))
        text.write_text(
            "".join(f"{' '.join(source)} ||| {' '.join(target)}\n" for source, target in sentences), "utf-8"
        )
        command = [CROSSPAIR, "lexicon", given.bitext, "-o", table, "--quiet"]
        ours = sorted(measure(command) for _ in range(3))[1]
        report("crosspair", best_in_table(table, 1), ours)
        if given.fast_align:
            command = [given.fast_align, "-i", text, "-d", "-o", "-v"]
            one, other = measure([*command, "-p", table], forward), measure([*command, "-r"], backward)
            both = Cost(one.seconds + other.seconds, one.cpu_seconds + other.cpu_seconds, max(one[2], other[2]))
            report("fast_align, from its table", best_in_table(table, 0), both)
            report("fast_align, from its links", best_in_links(sentences, forward, backward))
        if given.eflomal:
            cost = measure([given.eflomal, "-i", text, "-f", forward, "-r", backward, "--overwrite"])
            report("eflomal, from its links", best_in_links(sentences, forward, backward), cost)


if __name__ == "__main__":
    main()
