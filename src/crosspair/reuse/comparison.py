"""Links the words of two sentences one to one, and describes how well they match."""

import numpy as np

from crosspair.arrays import Floats, Ints, Ragged, Sparse, bounds_of
from crosspair.jit import kernel
from crosspair.matching.calibration import Features
from crosspair.reuse.cells import Cells
from crosspair.reuse.links import Links
from crosspair.reuse.side import CASELESS, LONGEST_SENTENCE, MARKS, NAME, NUMBER, Side, Words

# Sums over a cell's links. A gain is the log of how much likelier a link is in a translation than by chance.
_SUMS = ("gain", "fresh", "near", "best", "names", "numbers", "terms", "plain", "in_order", "links", "strong")
_GAIN, _FRESH, _NEAR, _BEST, _NAMES, _NUMBERS, _TERMS, _PLAIN, _IN_ORDER, _LINKS, _STRONG = range(len(_SUMS))
_NAMED, _COUNTED = len(_SUMS), len(_SUMS) + 1
# Each of these has a column for either side: the linked words' chances of a partner, the longest stretch without a
# telling link as a share of the sentence, and the place of the links' centre.
_KNOWN, _GAP, _CENTRE, _WIDTH = range(_COUNTED + 1, _COUNTED + 9, 2)
_TELLING_GAIN, _STRONG_GAIN = 0.7, 2.5
_UNLINKED, _TELLING = -1, -2
_REST_OF_NAME, _ASIDE = 0.25, 0.15  # the share of its gain that such a link keeps
_PADDING = 15.0  # letters; keeps the ratio of two short lengths from swinging


class Comparer:
    """`stretch` is the log of how much longer the suspicious language is than that of the sources."""

    def __init__(self, suspicious: Side, source: Side, links: Links, stretch: float) -> None:
        self._sides = suspicious, source
        self.links = links
        self._stretch = stretch
        self._foreign = suspicious.corpus.language != source.corpus.language
        self._totals = [
            _totals(side, known, self._foreign) for side, known in zip(self._sides, links.known, strict=True)
        ]

    def features(self, cells: Cells) -> Features:
        sums = self._link(cells, np.empty(0, np.int32)).T
        here, there = ({name: of[at] for name, of in own.items()} for own, at in zip(self._totals, cells, strict=True))
        features = {name: np.log1p(values) for name, values in zip(_SUMS, sums, strict=False)}
        for number, (side, totals) in enumerate([("here", here), ("there", there)]):
            linked = sums[_KNOWN + number]
            features |= {
                f"gap_{side}": sums[_GAP + number],
                f"lopsided_{side}": np.abs(sums[_CENTRE + number]) / (sums[_GAIN] + 2),
                f"kept_{side}": (linked + 0.5) / (totals["known"] + 1),
                f"size_{side}": np.log(totals["length"] + _PADDING),
                f"explained_{side}": sums[_GAIN] / totals["information"],
                f"expected_{side}": np.log1p(totals["known"]),
                f"missed_{side}": np.log1p(np.maximum(totals["known"] - linked, 0)),
                f"names_missed_{side}": np.log1p(np.maximum(totals["names"] - sums[_NAMED], 0)),
                f"numbers_missed_{side}": np.log1p(np.maximum(totals["numbers"] - sums[_COUNTED], 0)),
            }
        for mark in MARKS:
            features[f"shared_{mark}"] = np.minimum(here[mark], there[mark])
            features[f"unshared_{mark}"] = np.abs(here[mark] - there[mark])
        return features | self._lengths(here, there) | self._job(len(cells.rows))

    def partners(self, cells: Cells) -> tuple[Ints, Ints, Ints]:
        """Each link's cell, suspicious token and source token."""
        suspicious = self._sides[0].words.bounds
        sizes = suspicious[cells.rows + 1] - suspicious[cells.rows]
        partners = Ragged(bounds_of(sizes), np.full(sizes.sum(), -1, np.int32))
        self._link(cells, partners.values)
        linked = np.flatnonzero(partners.values >= 0)
        owners = partners.owners()[linked]
        ours = suspicious[cells.rows[owners]] + linked - partners.bounds[owners]
        return owners, ours, self._sides[1].words.bounds[cells.columns[owners]] + partners.values[linked]

    def _link(self, cells: Cells, partners: Ints) -> Floats:
        surprises = self.links.surprises
        sums = np.zeros((len(cells.rows), _WIDTH), np.float32)
        heads = np.full(len(self._sides[1].stems), -1, np.int32)
        entries = np.empty((LONGEST_SENTENCE * np.diff(surprises.bounds).max(), 3), np.int32)
        best, merits = np.empty((2, LONGEST_SENTENCE, 2), np.int32), np.zeros((2, LONGEST_SENTENCE), np.float32)
        ours, theirs = (side.words for side in self._sides)
        known, foreign = self.links.known, self._foreign
        _link_cells(*cells, ours, theirs, surprises, *known, foreign, heads, entries, best, merits, sums, partners)
        return sums

    def _lengths(self, here: Features, there: Features) -> Features:
        def off(ours: str, theirs: str) -> Floats:
            return np.log((here[ours] + _PADDING) / (there[theirs] + _PADDING)) - np.float32(self._stretch)

        joined = [("length", "with_next"), ("length", "with_last"), ("with_next", "length"), ("with_last", "length")]
        alone = off("length", "length")
        return {
            "longer": alone,
            "length_mismatch": np.log(np.abs(alone) + 0.05),
            "joined_mismatch": np.log(np.min([np.abs(off(*pair)) for pair in joined], axis=0) + 0.05),
        }

    def _job(self, count: int) -> Features:
        here, there = self._totals
        values = {
            "foreign": self._foreign,
            "usually_known": there["known"].sum() / len(self._sides[1].words.stems),
            "usual_names": here["names"].sum() / len(self._sides[0].words.stems),
        }
        return {name: np.full(count, value, np.float32) for name, value in values.items()}


def _totals(side: Side, known: Floats, foreign: bool) -> Features:
    counted = ~(side.words.asides & foreign)
    stems, shapes = side.words.stems, side.words.shapes
    follows = np.diff(side.documents) == 0
    return {
        "length": side.lengths,
        "with_next": side.lengths + np.append(side.lengths[1:] * follows, np.float32(0)),
        "with_last": side.lengths + np.append(np.float32(0), side.lengths[:-1] * follows),
        "information": side.count(np.log1p(0.05 / side.rates)[stems]) + 5,
        "known": side.count(known[stems] * counted),
        "names": side.count((shapes == NAME) & counted),
        "numbers": side.count((shapes == NUMBER) & counted),
        **dict(zip(MARKS, np.log1p(side.marks.T, dtype=np.float32), strict=True)),
    }


@kernel
def _link_cells(
    rows: Ints,
    columns: Ints,
    ours: Words,
    theirs: Words,
    surprises: Sparse,
    known_here: Floats,
    known_there: Floats,
    foreign: bool,
    heads: Ints,
    entries: Ints,
    best: Ints,
    merits: Floats,
    sums: Floats,
    partners: Ints,
) -> None:
    """Two words are linked when each is the other's best. `heads` and `entries` list a row's tokens by partner stem."""
    used = written = 0
    for cell in range(len(rows)):
        first, size = ours.bounds[rows[cell]], ours.bounds[rows[cell] + 1] - ours.bounds[rows[cell]]
        if cell == 0 or rows[cell] != rows[cell - 1]:
            for listed in range(used):
                heads[surprises.columns[entries[listed, 1]]] = -1
            used = 0
            for here in range(size):
                stem = ours.stems[first + here]
                for entry in range(surprises.bounds[stem], surprises.bounds[stem + 1]):
                    other = surprises.columns[entry]
                    entries[used, 0], entries[used, 1], entries[used, 2] = here, entry, heads[other]
                    heads[other] = used
                    used += 1
        start, span = theirs.bounds[columns[cell]], theirs.bounds[columns[cell] + 1] - theirs.bounds[columns[cell]]
        for there in range(span):
            merits[1, there], best[1, there, 0] = 0, _UNLINKED
            listed = heads[theirs.stems[start + there]]
            while listed >= 0:
                here, entry = entries[listed, 0], entries[listed, 1]
                merit = surprises.weights[entry] * (1.2 - abs((here + 0.5) / size - (there + 0.5) / span))
                if merit > merits[0, here]:
                    merits[0, here], best[0, here, 0], best[0, here, 1] = merit, there, entry
                if merit > merits[1, there]:
                    merits[1, there], best[1, there, 0] = merit, here
                listed = entries[listed, 2]
        scale, last_here, last_there, last_kind = 1.5 / np.sqrt((size + 2) * (span + 2)), -9, -9, _PLAIN
        for here in range(size):
            there, linked, merits[0, here] = best[0, here, 0], merits[0, here] > 0, 0
            best[0, here, 0] = _UNLINKED
            if not linked or best[1, there, 0] != here:
                continue
            if foreign and ours.asides[first + here] and theirs.asides[start + there]:
                continue  # a gloss or a citation, which independent texts share
            odds = surprises.weights[best[0, here, 1]] * scale
            shapes = ours.shapes[first + here], theirs.shapes[start + there]
            kind = _PLAIN
            if max(shapes) == NUMBER:
                kind = _NUMBERS
            elif max(shapes) == NAME and min(shapes) >= CASELESS:
                kind = _NAMES
            elif foreign and ours.spellings[first + here] == theirs.spellings[start + there]:
                kind = _TERMS
            follows = here - last_here <= 3 and 0 < there - last_there <= 3
            # A name or a borrowed phrase of several words is one coincidence, not several.
            share = _REST_OF_NAME if follows and kind != _PLAIN and last_kind != _PLAIN else 1.0
            if foreign and (ours.asides[first + here] or theirs.asides[start + there]):
                share = _ASIDE
            gain, distance = share * np.log1p(odds), ((here + 0.5) / size - (there + 0.5) / span) / 0.15
            freshness = np.sqrt(ours.freshness[first + here] * theirs.freshness[start + there])
            sums[cell, _GAIN] += gain
            sums[cell, kind] += gain
            sums[cell, _FRESH] += share * np.log1p(odds * freshness)
            sums[cell, _NEAR] += gain / (1 + distance * distance)
            sums[cell, _BEST] = max(sums[cell, _BEST], gain)
            sums[cell, _IN_ORDER] += gain * (follows and kind == _PLAIN)
            sums[cell, _NAMED] += kind == _NAMES
            sums[cell, _COUNTED] += kind == _NUMBERS
            sums[cell, _LINKS] += 1
            sums[cell, _STRONG] += gain > _STRONG_GAIN
            sums[cell, _KNOWN] += known_here[ours.stems[first + here]]
            sums[cell, _KNOWN + 1] += known_there[theirs.stems[start + there]]
            last_here, last_there, last_kind = here, there, kind
            sums[cell, _CENTRE] += gain * ((here + 0.5) / size - 0.5)
            sums[cell, _CENTRE + 1] += gain * ((there + 0.5) / span - 0.5)
            if gain > share * _TELLING_GAIN:
                best[0, here, 0] = best[1, there, 0] = _TELLING
                if len(partners):
                    partners[written + here] = there
        written += size
        for side, count in enumerate((size, span)):
            gap = longest = 0
            for token in range(count):
                gap = 0 if best[side, token, 0] == _TELLING else gap + 1
                longest = max(longest, gap)
            sums[cell, _GAP + side] = longest / count
