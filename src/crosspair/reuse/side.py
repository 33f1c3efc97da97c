"""The suspicious documents or the sources, as sentences with what the comparison needs to know of each."""

from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

import numpy as np

from crosspair.arrays import Flags, Floats, Ints, Ragged, bounds_of, spans
from crosspair.lexicon.stems import Stems
from crosspair.text import punctuation as p
from crosspair.text.characters import HAN, code_points, kinds_of
from crosspair.text.corpus import Corpus
from crosspair.text.punctuation import Roles, roles_of
from crosspair.text.split import Sentences, split_sentences, text_batches
from crosspair.workers import Workers

LONGEST_SENTENCE = 200  # tokens; text without stops is cut into pieces
PLAIN, CASELESS, NAME, NUMBER = range(4)
MARKS = {
    "question": (p.QUESTION, p.WIDE_QUESTION, p.EXCLAMATION, p.WIDE_EXCLAMATION),
    "quote": (p.OPENING_QUOTE, p.CLOSING_QUOTE, p.QUOTE),
    "bracket": (p.OPENING_BRACKET,),
    "colon": (p.COLON,),
    "comma": (p.COMMA, p.SEMICOLON),
}

_LONG_STEM = 5  # letters
_LONGEST_ASIDE = 150  # characters
# Greek, Cyrillic, Armenian and Hebrew, Arabic, the scripts of South Asia, and those of East Asia. Latin is never stray.
_SCRIPT_STARTS = (0x370, 0x400, 0x530, 0x600, 0x900, 0x2E80)
_STRAY_SHARE = 0.03
_UNSEEN_TOKENS = 5000  # a word met once in a short text is rarer than its share of that text
_NEIGHBOURS = 12  # sentences either side, whose words show what a passage is about
_USUAL_NEIGHBOURHOOD = 100  # tokens, which steady the rates in a very short document


class Words(NamedTuple):
    """The sentences' tokens, as the kernel reads them."""

    bounds: Ints  # of each sentence in the rest
    stems: Ints
    spellings: Ints  # equal for the same word, on either side
    shapes: Ints  # PLAIN, CASELESS, NAME or NUMBER
    asides: Flags  # in brackets or in a stray script, as citations and glosses are
    freshness: Floats  # 1 for a word that the neighbouring sentences lack; near 0 for one that is their subject


@dataclass(frozen=True, slots=True, eq=False)
class Side:
    """Sentences are numbered through all the documents, and each has a token. Offsets count from a document's start."""

    corpus: Corpus
    stems: Stems
    words: Words
    rates: Floats  # each stem's share of the tokens
    documents: Ints  # of each sentence, like the rest
    starts: Ints
    ends: Ints
    lengths: Floats  # in Latin letters, or their worth
    marks: Ints  # a column for each of `MARKS`

    @staticmethod
    def build(corpus: Corpus, workers: Workers) -> "Side":
        stems = Stems(corpus.words)
        sentences, bounds = _sentences(corpus, workers)
        documents = sentences.owners()
        tokens = Ragged(bounds, stems.of_word[corpus.tokens.values])
        counts = np.bincount(tokens.values, minlength=len(stems))
        rates = ((counts - 1) / len(tokens.values) + 1 / (len(tokens.values) + _UNSEEN_TOKENS)).astype(np.float32)
        shapes, bracketed, marks = _punctuation(corpus, sentences)
        asides = bracketed | _in_stray_script(corpus)[corpus.tokens.values]
        shapes[bounds[:-1]] = np.where(shapes[bounds[:-1]] == NAME, CASELESS, shapes[bounds[:-1]])
        spellings = np.array([crc32(word.encode("utf-8", "replace")) for word in corpus.words], np.uint32).view(
            np.int32
        )
        words = Words(*tokens, spellings[corpus.tokens.values], shapes, asides, _freshness(tokens, sentences, rates))
        lengths = np.add.reduceat(_widths(corpus.words)[corpus.tokens.values], bounds[:-1])
        return Side(corpus, stems, words, rates, documents, sentences.starts, sentences.ends, lengths, marks)

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def tokens(self) -> Ragged:
        return Ragged(self.words.bounds, self.words.stems)

    @property
    def long_stems(self) -> Flags:
        """Few of these are function words, in any language."""
        return np.fromiter(map(len, self.stems.names), np.int32, len(self.stems)) >= _LONG_STEM

    def around(self, sentences: Ints, reach: int) -> tuple[Ints, Ints]:
        """The sentences `start:stop` within reach of each given one, in its own document."""
        own = self.documents[sentences]
        starts, stops = np.searchsorted(self.documents, own), np.searchsorted(self.documents, own, "right")
        return np.maximum(sentences - reach, starts), np.minimum(sentences + reach + 1, stops)

    def count(self, tokens: Flags | Floats) -> Floats:
        """The sum in each sentence of a value for each token."""
        return np.add.reduceat(tokens, self.words.bounds[:-1], dtype=np.float32)

    def texts(self, sentences: Ints) -> list[str]:
        wholes = {document: self.corpus.texts[document] for document in np.unique(self.documents[sentences]).tolist()}
        places = (column[sentences].tolist() for column in (self.documents, self.starts, self.ends))
        return [wholes[document][start:end] for document, start, end in zip(*places, strict=True)]


def _sentences(corpus: Corpus, workers: Workers) -> tuple[Sentences, Ints]:
    """Sentences of 1 to `LONGEST_SENTENCE` tokens, and their bounds among the tokens."""
    found = split_sentences(corpus.texts, corpus.language, workers)
    bounds = found.token_bounds(Ragged(corpus.tokens.bounds, corpus.starts))
    # A token that starts with an invisible letter may lie before its document's first sentence.
    bounds[found.bounds[:-1]] = corpus.tokens.bounds[:-1]
    sizes = np.diff(bounds)
    pieces = np.where(sizes > LONGEST_SENTENCE, -(-sizes // (LONGEST_SENTENCE // 4)), sizes > 0)
    wholes, places = np.repeat(np.arange(len(sizes)), pieces), spans(np.zeros_like(pieces), pieces)
    cuts = np.append(bounds[wholes] + sizes[wholes] * places // pieces[wholes], bounds[-1])
    starts = np.where(places == 0, found.starts[wholes], corpus.starts[cuts[:-1]])
    ends = np.where(places == pieces[wholes] - 1, found.ends[wholes], corpus.ends[cuts[1:] - 1])
    return Sentences(bounds_of(pieces)[found.bounds], starts, ends), cuts


def _punctuation(corpus: Corpus, sentences: Sentences) -> tuple[Ints, Flags, Ints]:
    """Each token's shape and whether it is in brackets, and each sentence's count of each of `MARKS`."""
    shape_of_role = np.full(p.IDEOGRAPH + 1, CASELESS, np.int8)
    shape_of_role[[p.LOWER, p.UPPER, p.DIGIT]] = PLAIN, NAME, NUMBER
    mark_of_role = np.full(p.IDEOGRAPH + 1, -1, np.int8)
    for number, members in enumerate(MARKS.values()):
        mark_of_role[list(members)] = number
    shapes, bracketed, marks = [], [], []
    for first, text, offsets in text_batches(corpus.texts):
        roles = roles_of(text)
        tokens, own = (bounds[first : first + len(offsets)] for bounds in (corpus.tokens.bounds, sentences.bounds))
        firsts = np.repeat(offsets[:-1], np.diff(tokens)) + corpus.starts[tokens[0] : tokens[-1]]
        shapes.append(shape_of_role[roles[firsts]])
        bracketed.append(_in_brackets(roles, firsts))
        is_mark = mark_of_role[roles] >= 0
        is_mark[1:-1] &= (roles[:-2] < p.DIGIT) | (roles[2:] < p.DIGIT) | (roles[2:] >= p.THAI)  # not "l'eau" or "1,5"
        places = np.flatnonzero(is_mark)
        starts = np.repeat(offsets[:-1], np.diff(own)) + sentences.starts[own[0] : own[-1]]
        counts = np.zeros((len(starts) + 1, len(MARKS)), np.int16)
        np.add.at(counts, (np.searchsorted(starts, places, "right"), mark_of_role[roles[places]]), 1)
        marks.append(counts[1:])
    return np.concatenate(shapes), np.concatenate(bracketed), np.concatenate(marks)


def _in_brackets(roles: Roles, places: Ints) -> Flags:
    """Whether a bracket closes soon after each place, with none opening before that."""
    brackets = np.flatnonzero((roles == p.OPENING_BRACKET) | (roles == p.CLOSING_BRACKET))
    if not len(brackets):
        return np.zeros(len(places), np.bool_)
    following = brackets[np.minimum(np.searchsorted(brackets, places), len(brackets) - 1)]
    return (roles[following] == p.CLOSING_BRACKET) & (following > places) & (following - places < _LONGEST_ASIDE)


def _in_stray_script(corpus: Corpus) -> Flags:
    firsts = code_points("".join(word[0] for word in corpus.words))
    scripts = np.searchsorted(_SCRIPT_STARTS, firsts, "right")
    shares = np.bincount(scripts, corpus.word_counts) / len(corpus.tokens.values)
    return (scripts > 0) & (shares[scripts] < _STRAY_SHARE)


def _widths(words: list[str]) -> Floats:
    """What each word adds to a sentence's length. Overlapping tokens must not count their characters twice."""
    firsts = code_points("".join(word[0] for word in words))
    kinds, sizes = kinds_of(firsts), np.fromiter(map(len, words), np.float32, len(words))
    is_hangul = (firsts >= ord("가")) & (firsts <= ord("힣"))
    widths = np.select([kinds == HAN, kinds > HAN, is_hangul], [3 * (sizes == 1), 0.7, 2.4 * sizes + 1], sizes + 1)
    return widths.astype(np.float32)


def _freshness(tokens: Ragged, sentences: Sentences, rates: Floats) -> Floats:
    """A token's usual rate over its rate hereabouts. Two texts on one subject share the words that they dwell on."""
    owners, documents = tokens.owners(), sentences.owners()
    numbers = np.arange(tokens.rows)
    starts = np.maximum(numbers - _NEIGHBOURS, sentences.bounds[documents])
    stops = np.minimum(numbers + _NEIGHBOURS + 1, sentences.bounds[documents + 1])
    order = np.argsort(tokens.values, kind="stable")
    stems, owners = tokens.values[order].astype(np.int64) << 32, owners[order]
    keys = stems + owners
    nearby = np.empty(len(keys), np.float32)
    others = np.searchsorted(keys, stems + stops[owners]) - np.searchsorted(keys, stems + starts[owners]) - 1
    nearby[order] = others / (tokens.bounds[stops] - tokens.bounds[starts] + _USUAL_NEIGHBOURHOOD)[owners]
    usual = rates[tokens.values]
    return usual / np.maximum(usual, (usual + nearby) / 2)
