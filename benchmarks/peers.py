"""Runs a peer as one process, from the files that crosspair reads to a result: `peers.py NAME ARGUMENT...`.

A peer's time therefore includes the plain preparation that it needs. Learning docalign's dictionary does not count.
"""

import base64
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

MODEL = "sentence-transformers/LaBSE"
WORD = re.compile(r"\w+")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
RIVALS = 4


def read(path: Path) -> dict[str, str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return {record["id"]: record["text"] for record in map(json.loads, lines)}


def rows_of(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").split("\n")[:-1]]


def output_of(*command: object, folder: Path | None = None) -> str:
    return subprocess.run(list(map(str, command)), cwd=folder, capture_output=True, text=True, check=True).stdout


def docalign(program: Path, source: Path, target: Path, dictionary: Path, output: Path) -> None:
    """It needs lower-cased tokens in base64, with the source translated."""
    prepared, ids = (output.with_name("source.b64"), output.with_name("target.b64")), []
    translations = {row[0]: row[1] for row in rows_of(dictionary)}
    for documents, known, path in zip((source, target), (translations, {}), prepared, strict=True):
        texts = read(documents)
        ids.append(list(texts))
        lines = (" ".join([known.get(word, word) for word in WORD.findall(text.lower())]) for text in texts.values())
        path.write_bytes(b"".join(base64.b64encode(line.encode()) + b"\n" for line in lines))
    rows = map(str.split, output_of(program, "-j", 2, "-n", 1, "--max_count", 10000, *prepared).splitlines()[1:])
    output.write_text("".join(f"{ids[0][int(one) - 1]}\t{ids[1][int(other) - 1]}\n" for _, one, other in rows), "utf-8")


def hunalign(program: Path, source: Path, target: Path, pairs: Path, output: Path) -> None:
    """In batch mode, which takes a file for each document, with a sentence on each line."""
    folder, sides, jobs = output.with_name("hunalign"), (read(source), read(target)), []
    folder.mkdir(exist_ok=True)
    for number, pair in enumerate(rows_of(pairs)):
        jobs.append([folder / f"{number}.{end}" for end in ("source", "target", "out")])
        for texts, id_, path in zip(sides, pair, jobs[-1], strict=False):
            path.write_text(SENTENCE_END.sub("\n", texts[id_].replace("\t", " ")) + "\n", "utf-8")
    (folder / "jobs").write_text("".join("\t".join(map(str, job)) + "\n" for job in jobs))
    output_of(
        program.absolute(), "-utf", "-text", "-batch", "/dev/null", "jobs", folder=folder
    )  # it leaves a file there
    output.write_bytes(b"".join(job[2].read_bytes() for job in jobs if job[2].exists()))


def fast_align(program: Path, bitext: Path, output: Path) -> None:
    """In both directions."""
    sides = ([" ".join(WORD.findall(text.lower())) for text in row[:2]] for row in rows_of(bitext))
    prepared = output.with_name("fast_align.txt")
    prepared.write_text("".join(" ||| ".join(pair) + "\n" for pair in sides if all(pair)), "utf-8")
    for direction in (), ("-r",):
        output_of(program, "-i", prepared, "-d", "-o", "-v", "-p", output, *direction)


def all_three(*arguments: Path) -> None:
    """Documents, sentences and a lexicon. There is no glossary, TMX or report."""
    *programs, source, target, dictionary, output = arguments
    pairs, bitext = output.with_name("peer-pairs.tsv"), output.with_name("peer-bitext.tsv")
    docalign(programs[0], source, target, dictionary, pairs)
    hunalign(programs[1], source, target, pairs, bitext)
    fast_align(programs[2], bitext, output)


def bm25s_index(documents: Path, index: Path) -> None:
    import bm25s
    from Stemmer import Stemmer

    model = bm25s.BM25()
    model.index(bm25s.tokenize(list(read(documents).values()), stemmer=Stemmer("english")))
    model.save(index)


def bm25s_search(index: Path, queries: Path, output: Path) -> None:
    """Without its Numba back end, which compiles in every process and so is slower here."""
    import bm25s
    from Stemmer import Stemmer

    tokens = bm25s.tokenize([row[1] for row in rows_of(queries)], stemmer=Stemmer("english"), return_ids=False)
    output.write_text(str(bm25s.BM25.load(index).retrieve(tokens, k=10).documents.tolist()))


def labse_matches(here: list[str], there: list[str]) -> list[tuple[float, int]]:
    """For each text `here`, the margin and number of its best partner `there`."""
    import torch
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL, device="cpu", local_files_only=True).to(torch.bfloat16)
    rows = [model.encode(texts, convert_to_tensor=True, normalize_embeddings=True).float() for texts in (here, there)]
    cosines = rows[0] @ rows[1].T
    margins = 2 * cosines / (cosines.topk(RIVALS, 1).values.mean(1)[:, None] + cosines.topk(RIVALS, 0).values.mean(0))
    return list(zip(*(part.tolist() for part in margins.max(1)), strict=True))


def labse_terms(source: Path, target: Path, output: Path) -> None:
    output.write_text(str(labse_matches(*([row[0] for row in rows_of(path)] for path in (source, target)))))


def labse_reuse(suspicious: Path, sources: Path, output: Path, least_margin: float = 1.25, gap: int = 4) -> None:
    """Embeds every sentence, and merges matches that are near each other."""
    from crosspair.text.split import split_sentences

    places, sentences = [], []
    for texts in map(read, (suspicious, sources)):
        ids, found = list(texts), split_sentences(list(texts.values()), "en")
        places.append([(ids[d], a, b) for d, a, b in zip(found.owners(), found.starts, found.ends, strict=True)])
        sentences.append([texts[id_][start:end] for id_, start, end in places[-1]])
    runs: list[list[tuple[int, int]]] = []
    for row, (margin, column) in enumerate(labse_matches(*sentences)):
        if margin >= least_margin:
            last = runs[-1][-1] if runs else None
            same = last and (places[0][row][0], places[1][column][0]) == (places[0][last[0]][0], places[1][last[1]][0])
            if not (same and row - last[0] <= gap):
                runs.append([])
            runs[-1].append((row, column))
    with output.open("w", encoding="utf-8") as table:
        for run in (run for run in runs if len(run) > 1):
            spans = [(side[min(own)], side[max(own)]) for side, own in zip(places, zip(*run, strict=True), strict=True)]
            print(*(cell for a, b in spans for cell in (a[0], a[1], b[2] - a[1])), sep="\t", file=table)


def command(peer: object, *arguments: object) -> list[object]:
    """What runs one of the functions above in a process of its own."""
    return [sys.executable, __file__, peer.__name__, *arguments]


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
