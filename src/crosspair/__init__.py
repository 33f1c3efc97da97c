"""Find what corresponds across two languages."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crosspair.documents.align import align_documents as align_documents
    from crosspair.documents.published.fada import FadaSettings as FadaSettings
    from crosspair.errors import CrosspairError as CrosspairError
    from crosspair.errors import InputError as InputError
    from crosspair.errors import OutputError as OutputError
    from crosspair.evaluation.pairs import evaluate_pairs as evaluate_pairs
    from crosspair.evaluation.reuse import evaluate_reuse as evaluate_reuse
    from crosspair.evaluation.search import evaluate_search as evaluate_search
    from crosspair.evaluation.sentences import evaluate_sentences as evaluate_sentences
    from crosspair.evaluation.terms import evaluate_terms as evaluate_terms
    from crosspair.formats.limits import reading as reading
    from crosspair.lexicon.learning import learn_lexicon as learn_lexicon
    from crosspair.lexicon.lexicon import Lexicon as Lexicon
    from crosspair.pipeline.job import align as align
    from crosspair.report.reuse import write_reuse_report as write_reuse_report
    from crosspair.results import Table as Table
    from crosspair.reuse.builder.build import build_reuse_corpus as build_reuse_corpus
    from crosspair.reuse.builder.filtering import score_bitext as score_bitext
    from crosspair.reuse.detect import detect_reuse as detect_reuse
    from crosspair.search.index import Index as Index
    from crosspair.sentences.align import align_sentences as align_sentences
    from crosspair.terms.aker.training import train_terms as train_terms
    from crosspair.terms.align import align_terms as align_terms
    from crosspair.terms.extraction.extract import extract_terms as extract_terms
    from crosspair.text.document import Document as Document
    from crosspair.text.persian import normalise_persian as normalise_persian

__version__ = "0.1.0"

# Names load on first use, so that `crosspair --help` does not wait for NumPy and Numba.
_HOMES = {
    "align_documents": "documents.align",
    "FadaSettings": "documents.published.fada",
    "CrosspairError": "errors",
    "InputError": "errors",
    "OutputError": "errors",
    "evaluate_pairs": "evaluation.pairs",
    "evaluate_reuse": "evaluation.reuse",
    "evaluate_search": "evaluation.search",
    "evaluate_sentences": "evaluation.sentences",
    "evaluate_terms": "evaluation.terms",
    "reading": "formats.limits",
    "learn_lexicon": "lexicon.learning",
    "Lexicon": "lexicon.lexicon",
    "align": "pipeline.job",
    "write_reuse_report": "report.reuse",
    "Table": "results",
    "build_reuse_corpus": "reuse.builder.build",
    "score_bitext": "reuse.builder.filtering",
    "detect_reuse": "reuse.detect",
    "Index": "search.index",
    "align_sentences": "sentences.align",
    "train_terms": "terms.aker.training",
    "align_terms": "terms.align",
    "extract_terms": "terms.extraction.extract",
    "Document": "text.document",
    "normalise_persian": "text.persian",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'crosspair' has no attribute {name!r}")
    return getattr(import_module(f"crosspair.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
