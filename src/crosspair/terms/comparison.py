"""Two term lists under comparison: which pairs are worth scoring, and the features of a pair."""

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.lexicon.lexicon import best_of
from crosspair.matching.calibration import Features, Prior
from crosspair.retrieval.weighting import unit_length
from crosspair.terms.cells import Cells
from crosspair.terms.learning import Lessons
from crosspair.terms.neighbours import Neighbours
from crosspair.terms.side import SHAPES, Side
from crosspair.terms.similarity import Pairs, as_bytes, best_rows, gram_vectors, looked_up, overlap, united
from crosspair.terms.word_pairs import SPACES, Embedder, WordPairs, strength
from crosspair.text.tokenise import number_words
from crosspair.workers import Workers, slices

BLOCK = 10_000  # pairs

_BY_WORDS = 10  # candidates per term, from each kind of evidence
_BY_SPELLING = 3
_BY_VECTORS = 4
_BY_ENCODER = 6
_LARGEST_LIST = 3000  # that the networks were fitted on
_ENDINGS = 60
_LONGEST_ACRONYM = 6
_TRAITS = ("usual_shapes", "usual_word_counts", "usual_first_endings", "usual_last_endings")


def _embedded(encoder: Embedder, side: Side) -> Floats:
    """Encoders take words in capitals for acronyms, so only short ones keep them."""
    texts = (" ".join(term.split()) for term in side.terms)
    return encoder.embed([text.lower() if text.isupper() and len(text) > _LONGEST_ACRONYM else text for text in texts])


class Comparison:
    def __init__(self, words: WordPairs, network: Prior, encoder: Embedder | None, workers: Workers) -> None:
        self.sides = source, target = words.sides
        self._words, self._network, self._workers = words, network, workers
        self._kinds = "all", "learned", "given", "ratio", "spelling", *words.rows
        self._table = words.table(network)
        entries = self._table.tocoo()
        # How well each word could be explained by any word of the other list.
        self._reachable = [
            best_of(at, entries.data, size) for at, size in zip(entries.coords, entries.shape, strict=True)
        ]
        self._spelled = [as_bytes(side.spelled) for side in self.sides]
        self._shapes = [side.shapes() for side in self.sides]
        self._sizes = list(map(_sizes, self.sides))
        self._abbreviations = _abbreviations(source, target)
        self._traits = list(zip(*map(_traits, self.sides, self._shapes), strict=True))
        absent = Neighbours.absent(source.count, target.count)
        grams = Neighbours.sparse(*gram_vectors(source.spelled, target.spelled), _BY_SPELLING, workers)
        self._measures = {"trigrams": grams, "terms": absent} | dict.fromkeys(SPACES, absent)
        for name, rows in words.rows.items():
            left, right = (side.weighted_words @ own for side, own in zip(self.sides, rows, strict=True))
            self._measures[name] = Neighbours.dense(left, right, _BY_VECTORS)
        if encoder:
            self._measures["terms"] = Neighbours.dense(
                _embedded(encoder, source), _embedded(encoder, target), _BY_ENCODER
            )
        self._setting = {
            "list_size": np.log(min(max(source.count, target.count), _LARGEST_LIST)),
            "has_vectors": "vectors" in words.rows,
            # Encoders differ in how near they put unrelated terms.
            "usual_crowd": np.concatenate(self._measures["terms"].crowd).mean(),
        }

    def candidates(self, lessons: Lessons | None, wanted: tuple[Ints, Ints]) -> Pairs:
        """Likely partners for the wanted terms of each side."""
        table = self._table if lessons is None else self._table.maximum(self._words.between_words(lessons.table()))
        rows = [unit_length(side.weighted_words) for side in self.sides]
        found: list[Pairs] = []
        for side, translation in enumerate((table, csr_array(table.T))):
            asked, hits, _ = best_rows(rows[side][wanted[side]] @ translation, rows[1 - side], _BY_WORDS, self._workers)
            found.append((hits, wanted[side][asked]) if side else (wanted[side][asked], hits))
        if lessons is None:
            found += *(measure.pairs for measure in self._measures.values()), self._abbreviations.tocoo().coords
        return united(found)

    def learn(self, sources: Ints, targets: Ints, probabilities: Floats, lessons: Lessons | None) -> Lessons:
        def strengths(part: slice) -> Floats:
            return self._strengths(Cells(*self.sides, sources[part], targets[part]), lessons)[0].copy()

        found = np.concatenate(self._workers.map(strengths, slices(len(sources), BLOCK)))
        return Lessons(Cells(*self.sides, sources, targets), found, probabilities, self._traits)

    def features(self, sources: Ints, targets: Ints, lessons: Lessons | None) -> Features:
        """A pair's features do not depend on which other pairs are asked about."""
        cells = Cells(*self.sides, sources, targets)
        strengths = self._strengths(cells, lessons)
        places = [side.unit_places[units] for side, units in zip(self.sides, cells.units, strict=True)]
        order = cells.total(strengths[0] * places[0] * places[1])
        counts = self.sides[0].content_counts[sources], self.sides[1].content_counts[targets]
        columns = {
            "same_order": order,
            "usual_order": order * (lessons.order if lessons else 0),
            "subsequence": overlap(self._spelled[0], self._spelled[1], sources, targets).ratio,
            "size_gap": np.abs(self._sizes[0][sources] - self._sizes[1][targets]),
            "word_gap": np.minimum(np.abs(counts[0] - counts[1]), 4),
            "abbreviation": looked_up(self._abbreviations, sources, targets),
            "has_lessons": np.full(len(sources), lessons is not None),
            **{name: np.full(len(sources), value) for name, value in self._setting.items()},
        }
        for side, role in enumerate(("source", "target")):
            found = self._explanation(cells, strengths, lessons, side)
            columns |= {f"{role}_{name}": values for name, values in found.items()}
        for name, left, right in zip(SHAPES, self._shapes[0][sources].T, self._shapes[1][targets].T, strict=True):
            columns |= {f"one_{name}": left != right, f"both_{name}": left & right}
        affinities = lessons.affinities(sources, targets) if lessons else [np.zeros(len(sources))] * len(_TRAITS)
        columns |= dict(zip(_TRAITS, affinities, strict=True))
        for name, measure in self._measures.items():
            columns[name] = cosines = measure.cosines(sources, targets)
            columns[f"{name}_over_source_crowd"] = cosines - measure.crowd[0][sources]
            columns[f"{name}_over_target_crowd"] = cosines - measure.crowd[1][targets]
            columns[f"{name}_under_source_rival"] = np.maximum(measure.best[0][sources] - cosines, 0)
            columns[f"{name}_under_target_rival"] = np.maximum(measure.best[1][targets] - cosines, 0)
        return columns

    def _strengths(self, cells: Cells, lessons: Lessons | None) -> Floats:
        """A row of cells for each of the kinds of strength."""
        features = self._words.features(*cells.word_pairs)
        ratios = self._network.log_odds(features)
        rows = np.zeros((len(self._kinds), len(cells.owners)), np.float32)
        fixed = strength(ratios), np.clip(ratios + 2, 0, 10) / 10, *(features[name] for name in self._kinds[4:])
        np.take(np.array(fixed, np.float32), cells.word_pair, 1, rows[2:], "clip")
        if lessons:
            rows[1] = lessons.strengths(cells)
        rows[0] = 1 - (1 - rows[2]) * (1 - rows[1])
        return rows

    def _explanation(self, cells: Cells, strengths: Floats, lessons: Lessons | None, side: int) -> Features:
        """How much of one side's term the other term explains, and how much more could have been expected."""
        slots = cells.slots[side]
        best = dict(zip(self._kinds, cells.explained(strengths, side), strict=True))
        missing = (1 - best["all"]) * slots.weights
        seen = lessons.seen[side][slots.units] if lessons else np.zeros_like(missing)
        reachable, met = self._reachable[side][slots.words], seen / (seen + 1)
        return {
            **dict.fromkeys(SPACES, np.zeros(len(slots.terms), np.float32)),
            **{kind: slots.mean(values) for kind, values in best.items()},
            "explained": np.log1p(slots.total(best["all"] * slots.weights)),
            "missing": np.log1p(slots.total(missing)),
            "most_missing": slots.most(missing),
            "weakest": slots.most((1 - best["ratio"]) * np.minimum(slots.weights * 2, 1)),
            "strongest": slots.most(best["all"] * slots.weights),
            "missing_reachable": np.log1p(slots.total(missing * reachable)),
            "missing_met": np.log1p(slots.total(missing * met)),
            "missing_familiar": np.log1p(slots.total(missing * seen / (seen + 6))),
            "missing_unknown": np.log1p(slots.total(missing * (1 - reachable) * (1 - met))),
            "regret": slots.most(np.maximum(reachable - best["all"], 0) * slots.weights),
            "words": np.log1p(slots.side.content_counts[slots.terms]),
            "size": self._sizes[side][slots.terms],
        }


def _sizes(side: Side) -> Floats:
    """The log of each term's length, against what is usual in its list."""
    sizes = np.log(side.total(side.lengths[side.units.values] * (side.unit_offsets == 0)))
    return sizes - np.append(sizes, [np.log(15)] * 20).mean()


def _abbreviations(source: Side, target: Side) -> csr_array:
    """1 where a term of one word has the other's initials, or the same letters, in any order."""
    numbers = {"": 0}
    keys = [number_words(side.initials, numbers) for side in (source, target)]
    telling = np.prod([np.bincount(key, minlength=len(numbers)) for key in keys], 0) <= 4
    telling[0] = False
    left, right = (
        csr_array((telling[key].astype(np.float32), (np.arange(len(key)), key)), (len(key), len(numbers)))
        for key in keys
    )
    left.eliminate_zeros()
    sources, targets = (left @ right.T).nonzero()
    short = (source.tokens.lengths[sources] == 1) | (target.tokens.lengths[targets] == 1)
    return csr_array((np.ones(short.sum(), np.float32), (sources[short], targets[short])), (source.count, target.count))


def _traits(side: Side, shapes: Ints) -> list[Ints]:
    """Small numbers for each term's shape, its word count, and the endings of its first and last words."""
    endings = number_words((word[-2:] for word in side.words), {})
    ranks = np.argsort(
        np.argsort(-np.bincount(endings[side.tokens.values], minlength=endings.max() + 1), kind="stable")
    )
    common = np.minimum(ranks, _ENDINGS)[endings][side.tokens.values]
    first, last = common[side.tokens.bounds[:-1]], common[side.tokens.bounds[1:] - 1]
    return [shapes[:, :4] @ (1, 2, 4, 8), np.minimum(side.tokens.lengths, 6), first, last]
