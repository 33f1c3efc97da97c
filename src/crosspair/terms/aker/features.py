"""The paper's 43 features of a pair of terms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Flags, Floats, Ints, Ragged
from crosspair.lexicon.lexicon import Lexicon
from crosspair.matching.calibration import Features
from crosspair.terms.aker.presets import Preset
from crosspair.terms.aker.strings import MEASURES, Strings, cognate_scores, common_subsequence, common_substring
from crosspair.terms.aker.translations import cleaned, equal_words, lemmatised, prefixes
from crosspair.terms.aker.transliteration import Rules, respelled
from crosspair.terms.compounds import COMPOUNDING
from crosspair.terms.lists import key_of
from crosspair.terms.similarity import crossed, looked_up
from crosspair.text.corpus import Corpus

ROLES = ("source", "target")
_TRANSLATION = (
    "first_translated",
    "last_translated",
    "translated",
    "untranslated",
    "translated_run",
    "untranslated_run",
)
_COVERAGE = ("first_covered", "last_covered", "covered", "uncovered", "coverage_balance")
_ADDED = ("first_cognate", "last_cognate", "equal_lengths", "source_length", "target_length")
NAMES = (
    *(f"{role}_{name}" for role in ROLES for name in _TRANSLATION),
    "mean_translated",
    *MEASURES,
    *(f"{role}_respelled_{name}" for role in ROLES for name in MEASURES),
    *(f"{role}_{name}" for role in ROLES for name in _COVERAGE),
    *_ADDED,
)

_COGNATE = np.float32(0.7)
_SHORTEST_COGNATE = 4


def names_for(preset: Preset) -> list[str]:
    used = (name for name in NAMES if preset.cognates or name not in _ADDED)
    return [name for name in used if preset.needleman_wunsch or "needleman_wunsch" not in name]


class FeatureMaker:
    """Two lists with their dictionaries. Every list of two here is source, then target."""

    def __init__(
        self, source: Corpus, target: Corpus, lexicon: Lexicon, preset: Preset, rules: Sequence[Rules] = ()
    ) -> None:
        languages = source.language, target.language
        words: Sequence[Sequence[str]] = [source.words, target.words]
        entries: Sequence[Sequence[str]] = [lexicon.source_words, lexicon.target_words]
        terms = [list(map(key_of, corpus.texts)) for corpus in (source, target)]
        self._tokens = source.tokens, target.tokens
        if preset.lemmas:
            words, entries = (
                [lemmatised(*given) for given in zip(both, languages, strict=True)] for both in (words, entries)
            )
            terms = [
                [" ".join(lemmas[word] for word in tokens.row(row)) for row in range(tokens.rows)]
                for lemmas, tokens in zip(words, self._tokens, strict=True)
            ]
        self._words, self._terms = list(map(Strings, words)), list(map(Strings, terms))
        rewritten = [respelled(terms[side], languages[side], languages[1 - side], rules) for side in (0, 1)]
        self._respelled = [None if new == old else Strings(new) for new, old in zip(rewritten, terms, strict=True)]
        same = [equal_words(words[side], entries[side], not preset.lemmas) for side in (0, 1)]
        self._translations: list[csr_array] = []  # a side's words × the other's
        self._opens: list[
            csr_array
        ] = []  # the same, where the other's word is a compound that opens with a translation
        for side, turned in enumerate((lexicon, lexicon.reversed())):
            kept = cleaned(turned, preset.cleaned)
            translated = same[side] @ kept.matrix(np.ones(len(kept)))
            heads = words[1 - side] if languages[1 - side] in COMPOUNDING else [""] * len(words[1 - side])
            self._translations.append(csr_array(translated @ same[1 - side].T))
            self._opens.append(csr_array(translated @ prefixes(heads, entries[1 - side]).T))
        for table in *self._translations, *self._opens:
            table.sum_duplicates()

    def features(self, sources: Ints, targets: Ints) -> Features:
        terms = sources, targets
        tokens = [self._tokens[side].take(terms[side]) for side in (0, 1)]
        plain = cognate_scores(self._terms[0], self._terms[1], sources, targets)
        found: dict[str, Any] = dict(zip(MEASURES, plain, strict=True))
        for side, (role, translated) in enumerate(zip(ROLES, self._translated(tokens), strict=True)):
            own, others, strings = tokens[side], terms[1 - side], self._respelled[side]
            scores = cognate_scores(strings, self._terms[1 - side], terms[side], others) if strings else plain
            first, last, share = _shares(translated, own)
            values = first, last, share, 1 - share, _longest_run(translated, own), _longest_run(~translated, own)
            found |= {f"{role}_{name}": value for name, value in zip(_TRANSLATION, values, strict=True)}
            found |= {f"{role}_respelled_{name}": value for name, value in zip(MEASURES, scores, strict=True)}
            first, last, share = _shares(translated | self._cognate_in(side, own.values, others[own.owners()]), own)
            coverage = first, last, share, 1 - share, 2 * share - 1
            found |= {f"{role}_{name}": value for name, value in zip(_COVERAGE, coverage, strict=True)}
        found["mean_translated"] = (found["source_translated"] + found["target_translated"]) / 2
        lengths = [own.lengths for own in tokens]
        firsts, lasts = (
            [own.values[own.bounds[:-1]] for own in tokens],
            [own.values[own.bounds[1:] - 1] for own in tokens],
        )
        added = self._cognates(*firsts), self._cognates(*lasts), lengths[0] == lengths[1], *lengths
        found |= dict(zip(_ADDED, added, strict=True))
        return {name: found[name].astype(np.float32, copy=False) for name in NAMES}

    def _translated(self, tokens: list[Ragged]) -> list[Flags]:
        """For each word of each side, whether the other term holds a translation of it."""
        owners = tokens[0].owners()
        places = crossed(tokens[0], tokens[1])
        words = [tokens[side].values[places[side]] for side in (0, 1)]
        compound = np.zeros(len(places[0]), np.bool_)
        for side in 0, 1:
            if self._opens[side].nnz:
                first = np.flatnonzero(places[side] == tokens[side].bounds[owners[places[0]]])
                compound[first] |= looked_up(self._opens[side], words[side][first], words[1 - side][first]) > 0
        linked = [compound | (looked_up(self._translations[side], words[side], words[1 - side]) > 0) for side in (0, 1)]
        return [np.bincount(places[side][linked[side]], minlength=len(tokens[side].values)) > 0 for side in (0, 1)]

    def _cognate_in(self, side: int, words: Ints, others: Ints) -> Flags:
        """Whether any measure of a word against the whole other term exceeds 0.7.

        Needleman-Wunsch bounds the other two substring measures, and the subsequence bounds Levenshtein.
        """
        left, right = self._words[side], self._terms[1 - side]
        lengths = left.lengths[words], right.lengths[others]
        shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
        found = common_substring(left, right, words, others) / shorter > _COGNATE
        possible = np.flatnonzero(~found & (shorter / longer > _COGNATE))
        found[possible] = (
            common_subsequence(left, right, words[possible], others[possible]) / longer[possible] > _COGNATE
        )
        return found

    def _cognates(self, sources: Ints, targets: Ints) -> Flags:
        lengths = self._words[0].lengths[sources], self._words[1].lengths[targets]
        shared = common_substring(self._words[0], self._words[1], sources, targets)
        return (shared / np.maximum(*lengths) >= _COGNATE) & (np.minimum(*lengths) >= _SHORTEST_COGNATE)


def _shares(flags: Flags, words: Ragged) -> tuple[Flags, Flags, Floats]:
    """For each term, the flags of its first and last words, and the share of its words that are flagged."""
    starts = words.bounds[:-1]
    return flags[starts], flags[words.bounds[1:] - 1], np.add.reduceat(flags, starts, dtype=np.float32) / words.lengths


def _longest_run(flags: Flags, words: Ragged) -> Floats:
    positions = np.arange(len(flags))
    before_run = np.maximum.accumulate(np.where(flags, words.bounds[words.owners()] - 1, positions))
    return np.maximum.reduceat(positions - before_run, words.bounds[:-1]) / words.lengths
