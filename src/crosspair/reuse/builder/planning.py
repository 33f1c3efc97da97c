"""Which sentence pairs go into which pages: fragments, degrees of obfuscation, and shares of reuse."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from crosspair.reuse.builder.fragments import Fragment, Sentence, assemble
from crosspair.reuse.builder.obfuscation import HIGH, LOW, MIDDLE

LENGTHS = {"short": (3, 5), "medium": (5, 10), "long": (10, 15)}
RATIOS = {"low": (0.05, 0.2), "medium": (0.2, 0.4), "high": (0.4, 0.6)}
# The lower band that each degree mixes in, and its share in percent.
DEGREES = {"low": (HIGH, 0, 0), "medium": (MIDDLE, 25, 45), "high": (LOW, 45, 65)}
DEPTH = 100  # how far down its shelf a sentence may go that did not fit a page
DRAWS = 3  # of each fragment length, before it counts as too long for a page


class Host(NamedTuple):
    page: int
    degree: str
    ratio: str
    fragments: list[tuple[str, Fragment]]  # each with its class of length


def lower_band_counts(degree: str, sentences: int) -> list[int]:
    """How many of a fragment's sentences may come from the degree's lower band: the nearest count, if none fits."""
    _, least, most = DEGREES[degree]
    misses = [max(least * sentences - 100 * count, 100 * count - most * sentences, 0) for count in range(sentences + 1)]
    return [count for count, miss in enumerate(misses) if miss == min(misses)]


class Stock:
    """The sentences of each cluster and band. A pair is handed out once, in one of its versions."""

    def __init__(self, shelves: Mapping[tuple[int, int], list[Sentence]]) -> None:
        self._shelves = defaultdict(list, shelves)  # each is used from its end
        self._spent: set[int] = set()
        self._held: set[int] = set()  # by the plan in the making
        self._moves: list[tuple[list[Sentence], Sentence, bool]] = []

    def take(self, cluster: int, band: int) -> Sentence | None:
        shelf = self._shelves[cluster, band]
        while shelf:
            sentence = shelf.pop()
            if sentence.row in self._spent:
                continue
            free = sentence.row not in self._held
            self._moves.append((shelf, sentence, free))
            if free:
                self._held.add(sentence.row)
                return sentence
        return None

    def mark(self) -> int:
        return len(self._moves)

    def put_back(self, mark: int, random: Random) -> None:
        """Undo what was taken since `mark`. Each sentence goes deeper, so that the next draw differs."""
        while len(self._moves) > mark:
            shelf, sentence, free = self._moves.pop()
            if free:
                self._held.remove(sentence.row)
            shelf.insert(max(len(shelf) - int(random.random() * DEPTH), 0), sentence)

    def spend(self) -> None:
        self._spent |= self._held
        self._held, self._moves = set(), []


class Planner:
    """Fills one page at a time, always with the degree, share and lengths that the corpus has least of."""

    def __init__(self, stock: Stock, random: Random) -> None:
        self._stock, self._random = stock, random
        self._degrees: Counter[str] = Counter()
        self._ratios: dict[str, Counter[str]] = defaultdict(Counter)
        self._lengths: dict[str, Counter[str]] = defaultdict(Counter)
        self.shortages: Counter[tuple[int, int]] = Counter()  # the pages for which a cluster's band ran out
        self._missed: set[tuple[int, int]] = set()

    def fill(self, page: int, characters: int, cluster: int) -> Host | None:
        """None if no share of reuse can be met with the sentences that the cluster has left."""
        self._missed = set()
        plans = (
            self._attempt(Host(page, degree, ratio, []), characters, cluster)
            for degree in self._rarest(DEGREES, self._degrees)
            for ratio in self._rarest(RATIOS, self._ratios[degree])
        )
        host = next(filter(None, plans), None)
        self.shortages.update(self._missed)
        if host:
            self._stock.spend()
            self._degrees[host.degree] += len(host.fragments)
            self._ratios[host.degree][host.ratio] += 1
            self._lengths[host.degree].update(length for length, _ in host.fragments)
        return host

    def _rarest(self, names: Iterable[str], counts: Counter[str]) -> list[str]:
        return sorted(names, key=lambda name: (counts[name], self._random.random()))

    def _attempt(self, host: Host, characters: int, cluster: int) -> Host | None:
        low, high = RATIOS[host.ratio]
        least, aim, most = (characters * share / (1 - share) for share in (low, self._random.uniform(low, high), high))
        mark, lengths, added = self._stock.mark(), self._lengths[host.degree].copy(), 0
        # Each fragment brings a separator, which lengthens the page but is not reuse.
        while added < aim or added < least + 2 * len(host.fragments):
            found = self._fitting(self._rarest(LENGTHS, lengths), host.degree, cluster, most - added)
            if not found:
                break
            host.fragments.append(found)
            lengths[found[0]] += 1
            added += len(found[1].suspicious)
        if host.fragments and added >= least + 2 * len(host.fragments):
            return host
        self._stock.put_back(mark, self._random)
        return None

    def _fitting(self, lengths: Sequence[str], degree: str, cluster: int, room: float) -> tuple[str, Fragment] | None:
        for length in lengths:
            for _ in range(DRAWS):
                mark = self._stock.mark()
                sentences = self._draw(self._random.randint(*LENGTHS[length]), degree, cluster)
                if sentences and len((fragment := assemble(sentences, self._random)).suspicious) <= room:
                    return length, fragment
                self._stock.put_back(mark, self._random)
        return None

    def _draw(self, count: int, degree: str, cluster: int) -> list[Sentence] | None:
        lower = self._random.choice(lower_band_counts(degree, count))
        sentences = []
        for band in [DEGREES[degree][0]] * lower + [HIGH] * (count - lower):
            sentence = self._stock.take(cluster, band)
            if sentence is None:
                self._missed.add((cluster, band))
                return None
            sentences.append(sentence)
        self._random.shuffle(sentences)
        return sentences
