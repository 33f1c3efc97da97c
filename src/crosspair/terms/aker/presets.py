"""The configurations of the paper, as settings of one trainer."""

from dataclasses import dataclass

from crosspair.errors import InputError, checked_choice


@dataclass(frozen=True, slots=True)
class Preset:
    negatives: int = 1  # for each positive
    in_corpus: bool = False  # train only on terms that the bitext holds
    cleaned: bool = False  # keep only dictionary entries that both directions support
    lemmas: bool = False
    filtered: bool = False  # train only on positives that the dictionary explains
    needleman_wunsch: bool = True
    equal_lengths: bool = False  # reject pairs whose word counts differ
    cognates: bool = False  # cognate positives, five more features and a Gaussian kernel


PRESETS = {
    "replication": Preset(),
    "in-corpus": Preset(in_corpus=True),
    "cleaned": Preset(cleaned=True),
    "lemmas": Preset(lemmas=True),
    "unbalanced": Preset(200),
    "filtering-1": Preset(1, filtered=True),
    "filtering-2": Preset(10, filtered=True),
    "filtering-3": Preset(200, filtered=True),
    "no-needleman-wunsch": Preset(200, filtered=True, needleman_wunsch=False),
    "length-filter": Preset(1, filtered=True, equal_lengths=True),
    "cognates": Preset(200, filtered=True, cognates=True),
}
_FAVOURING = {"precision": "filtering-3", "recall": "cognates"}


def preset_name(preset: str | None, favour: str | None) -> str:
    if preset and favour:
        raise InputError("--favour picks a preset, so give only one of --favour and --preset.")
    if preset:
        return checked_choice("--preset", preset, PRESETS)
    return _FAVOURING[checked_choice("--favour", favour or "recall", _FAVOURING)]
