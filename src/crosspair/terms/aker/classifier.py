"""A trained support vector machine, kept as plain numbers."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crosspair.arrays import Floats
from crosspair.errors import InputError
from crosspair.formats.files import read_text
from crosspair.formats.line_output import open_text_output
from crosspair.matching.calibration import Features
from crosspair.terms.aker.features import names_for
from crosspair.terms.aker.presets import PRESETS, preset_name
from crosspair.terms.aker.transliteration import Rules, checked_rules
from crosspair.terms.languages import DATA
from crosspair.workers import slices

FORMAT = "crosspair term classifier"
VERSION = 1

_KERNEL_CELLS = 200_000  # computed at once, within the processor's cache
_REJECTED = -30.0


@dataclass(frozen=True, slots=True, eq=False)
class Classifier:
    """The margin is `bias` plus the weighted kernel of each vector: Gaussian with `gamma`, or linear if that is 0."""

    preset: str
    vectors: Floats
    weights: Floats
    bias: float
    gamma: float
    rules: Rules  # the user's transliteration rules that it was trained with

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Classifier":
        try:
            stored = json.loads(read_text(Path(path), "utf-8"))
            if stored["format"] != FORMAT:
                raise ValueError(stored["format"])
            if stored["version"] != VERSION:
                raise InputError(f"{path}: is of format version {stored['version']}, not {VERSION}. Train it again.")
            weights = np.array(stored["weights"], np.float64).ravel()
            width = len(names_for(PRESETS[stored["preset"]]))
            vectors = np.array(stored["vectors"], np.float64).reshape(len(weights), width)
            rules = checked_rules(stored["rules"], Path(path))
            return Classifier(stored["preset"], vectors, weights, float(stored["bias"]), float(stored["gamma"]), rules)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: not a term classifier. Make one with 'crosspair terms train'.") from error

    def write(self, path: str | os.PathLike[str]) -> None:
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "preset": self.preset,
            "features": names_for(PRESETS[self.preset]),
            "rules": self.rules,
            "gamma": self.gamma,
            "bias": self.bias,
            "weights": self.weights.tolist(),
            "vectors": self.vectors.tolist(),
        }
        with open_text_output(Path(path)) as stream:
            stream.write(json.dumps(stored, separators=(",", ":")) + "\n")

    def margins(self, features: Features) -> Floats:
        """Above 0 for the pairs that it accepts."""
        preset = PRESETS[self.preset]
        found = self.decide(np.array([features[name] for name in names_for(preset)]).T)
        return np.where(features["equal_lengths"] > 0, found, _REJECTED) if preset.equal_lengths else found

    def decide(self, rows: Floats) -> Floats:
        if not self.gamma:
            return rows @ (self.weights @ self.vectors) + self.bias
        # One product gives the whole exponent, once the squared lengths ride along as two more columns.
        ones, squares = np.ones(len(self.vectors)), (self.vectors**2).sum(1)
        right = (self.gamma * np.vstack([2 * self.vectors.T, -ones, -squares])).astype(np.float32)
        left = np.column_stack([rows, (rows**2).sum(1), np.ones(len(rows), np.float32)])
        weights = self.weights.astype(np.float32)
        parts = slices(len(rows), _KERNEL_CELLS // len(weights) + 1)
        return (
            np.concatenate([np.exp(exponents := left[part] @ right, out=exponents) @ weights for part in parts])
            + self.bias
        )


def chosen_classifier(
    preset: str | None, favour: str | None, given: str | os.PathLike[str] | Classifier | None
) -> Classifier:
    if given is None:
        return Classifier.load(DATA / "classifiers" / f"{preset_name(preset, favour)}.json")
    if preset or favour:
        raise InputError("A classifier keeps the preset that it was trained with. Leave out --preset and --favour.")
    return given if isinstance(given, Classifier) else Classifier.load(given)
