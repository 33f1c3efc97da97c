"""Fit the weights that settle doubtful sentence boundaries, as a conditional random field over the lattice.

Embedding the doubtful beads takes a few CPU minutes the first time.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sentence_sets import TuningSet, ciphered, tuning_sets

from crosspair.arrays import Floats
from crosspair.matching.calibration import Features
from crosspair.resources import Resources
from crosspair.sentences.band import Piece
from crosspair.sentences.boundaries import WEIGHTS_FILE, doubts_for_encoder, doubts_for_words, weighted
from crosspair.sentences.doubts import Doubts
from crosspair.sentences.job import Job, Seeds
from crosspair.sentences.lattice import BEADS, MOVES, weigh_moves
from crosspair.sentences.search import Search
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers

MODEL = "sentence-transformers/LaBSE"
ERROR_COST = 3.0  # nats for each misplaced sentence; finite, since the gold path is not always in the lattice
SKIP_MARGIN = 0.8  # nats by which a sentence's bead should beat leaving it out, since that loses text
RIDGE = 0.5


class Example(NamedTuple):
    doubts: Doubts
    features: Features
    errors: Floats  # the sentences that each move misplaces
    weight: float


def searches(sets: list[TuningSet], resources: Resources) -> Iterator[tuple[TuningSet, Job, Search]]:
    for one in sets:
        source, target = (Corpus.from_texts(["\n".join(lines)]) for lines in (one.source, one.target))
        job = Job(source, target, np.zeros(1), np.zeros(1), True, Workers(1))
        yield one, job, job.search(Seeds(source, target, resources))


def example(one: TuningSet, piece: Piece, doubts: Doubts, features: Features) -> Example:
    gold, band = set(one.gold), piece.band
    rows = np.repeat(np.arange(len(band.lows)), band.highs - band.lows + 1)
    columns = np.arange(band.size) - band.origins[rows]
    paired_rows = np.array([((row - 1,), ()) not in gold for row in range(piece.row, piece.bottom + 1)])
    paired_columns = np.array([((), (column - 1,)) not in gold for column in range(piece.column, piece.right + 1)])
    errors = np.zeros_like(doubts.scores)
    errors[:, BEADS:] = paired_rows[rows, None] * MOVES[BEADS:, 0] + paired_columns[columns, None] * MOVES[BEADS:, 1]
    beads = doubts.beads.moved(piece.row, piece.column)
    links = zip(*(map(tuple, map(range, *runs)) for runs in (beads.source, beads.target)), strict=True)
    errors[doubts.nodes, beads.moves] = np.array([link not in gold for link in links]) * MOVES[beads.moves, :2].sum(1)
    # The development article is there twice: whole and in halves.
    return Example(doubts, features, errors, 0.5 if one.name.startswith("dev") else 1.0)


def fit(examples: list[Example]) -> dict[str, float]:
    tables = [np.column_stack(list(one.features.values())) for one in examples]
    scale = np.concatenate(tables).std(0) + 0.3

    def loss(weights: Floats) -> tuple[float, Floats]:
        total, gradient = RIDGE * weights @ weights / 2, RIDGE * weights
        for (doubts, _, errors, weight), table in zip(examples, tables, strict=True):
            places = doubts.nodes, doubts.beads.moves
            free = doubts.scores.copy()
            free[places] += table @ (weights / scale)
            guided = free - np.float32(ERROR_COST) * errors
            free[:, BEADS:] += SKIP_MARGIN * errors[:, BEADS:]
            total += weight * (weigh_moves(doubts.band, free) - weigh_moves(doubts.band, guided))
            gradient = gradient + weight * (free[places] - guided[places]) @ table / scale
        return total, gradient

    best = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 40, "ftol": 1e-5})
    return dict(zip(examples[0].features, (best.x / scale).round(4).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="../shared/data")
    sets = tuning_sets(parser.parse_args().data)
    resources = Resources(encoder=MODEL, workers=Workers(1))
    plain = list(searches(sets + list(map(ciphered, sets[1::2])), Resources()))
    with_vectors = list(searches(sets, resources))
    words = fit(
        [
            example(one, piece, *doubts_for_words(search, piece))
            for one, _, search in plain + with_vectors
            for piece in search.pieces
        ]
    )
    examples = []
    for one, job, search in with_vectors:
        for piece in search.pieces:
            doubts, features = doubts_for_words(search, piece)
            weighed = doubts.settled(weighted(features, words))
            examples.append(example(one, piece, *doubts_for_encoder(search, piece, weighed, job.similarity(resources))))
    WEIGHTS_FILE.write_text(json.dumps({"words": words, "encoder": fit(examples)}, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
