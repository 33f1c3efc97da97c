"""Sentence encoders, which embed each text once and load only when a text is not in the cache."""

from crosspair.encoder.encoder import Encoder

__all__ = ["Encoder"]
