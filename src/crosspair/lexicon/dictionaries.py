"""Users' dictionaries and bitexts as lexicons, and how they fit the text at hand."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from crosspair.arrays import Floats, Ints
from crosspair.errors import InputError
from crosspair.formats.dictionary import WeightedEntries, read_dictionary
from crosspair.lexicon.learning import learn_from_pairs
from crosspair.lexicon.lexicon import Lexicon, capped
from crosspair.lexicon.word_alignment import MIN_PROBABILITY
from crosspair.text.corpus import Corpus
from crosspair.text.language import UNKNOWN, identify_language
from crosspair.text.tokenise import number_words, tokenise
from crosspair.workers import Workers

logger = logging.getLogger(__name__)

FIRM = 0.2  # in both directions, for an entry to show which languages a file is in
MIN_TOKENS = 100  # below this, a text may well share no word with the right dictionary
MIN_WORDS = 50  # below this, a word list's language cannot be told
WELL_COVERED = 0.3
OFTEN_MET = 0.25  # of the entries with one word in the texts, the share with both that clears a narrow glossary


class WrongLanguagesError(InputError):
    """A dictionary or bitext is not for the languages of the text."""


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


def fit_to_text(lexicon: Lexicon, name: str, source: Corpus, target: Corpus) -> Lexicon:
    """The entries that apply to two corpora, turned the way that explains more of them, and numbered as they are."""
    return facing(lexicon, name, source, target).over(source.vocabulary, target.vocabulary)


def facing(lexicon: Lexicon, name: str, source: Corpus, target: Corpus) -> Lexicon:
    """The whole lexicon, turned the way that explains more of two corpora. Says how much of them it covers."""
    # Names and stray foreign words stand for themselves, and so say nothing of the languages.
    sources, targets = np.array(lexicon.source_words, object), np.array(lexicon.target_words, object)
    telling = lexicon.keep(sources[lexicon.sources] != targets[lexicon.targets])
    turned = _fit(telling.reversed(), source, target) > _fit(telling, source, target)
    if turned:
        lexicon, telling = lexicon.reversed(), telling.reversed()
    _check_languages(telling.keep(np.minimum(telling.forward, telling.backward) >= FIRM), name, source, target)
    fitted = lexicon.over(source.vocabulary, target.vocabulary)
    logger.log(
        logging.INFO if len(fitted) else logging.WARNING,
        "%s covers %.0f%% of the source text and %.0f%% of the target text. %s of its %s word pairs apply.",
        f"{name}, turned round," if turned else name,
        *(100 * share for share in coverage(lexicon, source, target)),
        f"{len(fitted):,}",
        f"{len(lexicon):,}",
    )
    return lexicon


def coverage(lexicon: Lexicon, source: Corpus, target: Corpus) -> list[float]:
    """The share of each side's tokens that have an entry."""
    sides = (lexicon.source_words, lexicon.sources, source), (lexicon.target_words, lexicon.targets, target)
    return [
        float(_counts(words, corpus)[np.unique(listed)].sum()) / max(len(corpus.tokens.values), 1)
        for words, listed, corpus in sides
    ]


def _counts(words: Sequence[str], corpus: Corpus) -> Floats:
    return np.append(corpus.word_counts, 0.0)[[corpus.vocabulary.get(word, -1) for word in words]]


def _entry_counts(lexicon: Lexicon, source: Corpus, target: Corpus) -> tuple[Floats, Floats]:
    return _counts(lexicon.source_words, source)[lexicon.sources], _counts(lexicon.target_words, target)[
        lexicon.targets
    ]


def _fit(lexicon: Lexicon, source: Corpus, target: Corpus) -> float:
    """Grows with the entries whose words occur, and most with those of which both do."""
    sources, targets = np.sqrt(_entry_counts(lexicon, source, target))
    return float((np.minimum(lexicon.forward, lexicon.backward) * (sources * targets + sources + targets)).sum())


def _check_languages(firm: Lexicon, name: str, source: Corpus, target: Corpus) -> None:
    """Refuse a file that covers little of one side, and whose words for that side are in another language."""
    sources, targets = _entry_counts(firm, source, target)
    if np.count_nonzero(sources * targets) > OFTEN_MET * np.count_nonzero(sources + targets):
        return
    sides = (firm.source_words, firm.sources), (firm.target_words, firm.targets)
    for side, (corpus, share) in enumerate(zip((source, target), coverage(firm, source, target), strict=True)):
        if share >= WELL_COVERED or len(corpus.tokens.values) < MIN_TOKENS or (share and len(firm) < MIN_WORDS):
            continue
        languages = [identify_language([words[number] for number in np.unique(listed)]) for words, listed in sides]
        if languages[side] != corpus.language and UNKNOWN not in (languages[side], corpus.language):
            raise WrongLanguagesError(
                f"{name} seems to be for other languages: its words look like {' and '.join(languages)}, the texts are "
                f"in {source.language} and {target.language}, and it translates {share:.0%} of the "
                f"{('source', 'target')[side]} text. Give a file for these languages, or leave it out."
            )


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
