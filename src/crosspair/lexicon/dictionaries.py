"""Users' dictionaries and bitexts as lexicons."""

from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.errors import InputError
from crosspair.formats.dictionary import WeightedEntries, read_dictionary
from crosspair.lexicon.learning import learn_from_pairs
from crosspair.lexicon.lexicon import Lexicon, capped
from crosspair.lexicon.word_alignment import MIN_PROBABILITY
from crosspair.text.tokenise import number_words, tokenise
from crosspair.workers import Workers


def read_lexicon(
    path: Path,
    encoding: str | None = None,
    workers: Workers | None = None,
    languages: tuple[str | None, str | None] = (None, None),
) -> Lexicon:
    """A saved lexicon, a dictionary or a bitext. `languages` choose among those of a file that has more than two."""
    content = read_dictionary(path, encoding, languages)
    if not isinstance(content, WeightedEntries):
        # A word list is a bitext of very short lines, so EM also takes its phrases apart.
        return learn_from_pairs([(str(path), content)], workers or Workers())
    lexicon = _from_weights(content)
    if not len(lexicon):
        raise InputError(f"{path}: holds no word pairs.")
    return lexicon


def _from_weights(entries: WeightedEntries) -> Lexicon:
    if not entries.sources:
        return Lexicon.empty()
    sources, source_words, source_forms = _as_tokens(entries.sources)
    targets, target_words, target_forms = _as_tokens(entries.targets)
    given = [np.array(column) for column in entries.weights]
    forward, backward = given if len(given) == 2 else _both_directions(given[0], sources, targets)
    shape = source_forms.shape[0], target_forms.shape[0]

    def folded(values: Floats) -> csr_array:
        return csr_array(source_forms.T @ csr_array((values, (sources, targets)), shape) @ target_forms)

    # Forms such as "The" and "the" become one word, whose probabilities are the mean of theirs.
    tables = folded(forward), folded(backward)
    rows, columns = (tables[0] + tables[1]).tocoo().coords
    if not len(rows):
        return Lexicon.empty()
    forward = capped(tables[0][rows, columns] / source_forms.sum(0)[rows], rows)
    backward = capped(tables[1][rows, columns] / target_forms.sum(0)[columns], columns)
    lexicon = Lexicon(source_words, target_words, rows.astype(np.int32), columns.astype(np.int32), forward, backward)
    return lexicon if len(given) == 2 else lexicon.keep(np.maximum(forward, backward) >= MIN_PROBABILITY)


def _both_directions(weights: Floats, sources: Ints, targets: Ints) -> tuple[Floats, Floats]:
    """Weights may be probabilities given either column, their logarithms, or counts."""
    if weights.min() < 0 and weights.max() <= 0:
        weights = np.exp(weights)
    weights = np.maximum(weights, 0)
    sums = [np.bincount(words, weights) for words in (sources, targets)]
    shares = [weights / np.maximum(total[words], 1e-30) for total, words in zip(sums, (sources, targets), strict=True)]
    if weights.max() > 1:
        return shares[0], shares[1]
    # The column that the probabilities are conditioned on is the one whose sums are nearer to 1.
    if np.abs(sums[0] - 1).mean() <= np.abs(sums[1] - 1).mean():
        return weights, capped(weights, targets)
    return capped(weights, sources), weights


def _as_tokens(texts: list[str]) -> tuple[Ints, list[str], csr_array]:
    """Each text's number among the distinct forms; the words; and a matrix of the words that each form stands for.

    A form stands for its only token or, in a script without spaces, for its longest. "e-mail" stands for none.
    """
    forms: dict[str, int] = {}
    numbers = number_words(texts, forms)
    tokens = tokenise(list(forms))
    owners, sizes = tokens.numbers.owners(), tokens.ends - tokens.starts
    longest = np.zeros(len(forms), np.int32)
    np.maximum.at(longest, owners, sizes)
    usable = tokens.numbers.lengths == 1
    usable[owners[1:][(owners[1:] == owners[:-1]) & (tokens.starts[1:] < tokens.ends[:-1])]] = True
    kept = tokens.numbers.keep(usable[owners] & (sizes == longest[owners]))
    matrix = csr_array((np.ones(len(kept.values)), kept.values, kept.bounds), (len(forms), len(tokens.words)))
    return numbers, tokens.words, matrix
