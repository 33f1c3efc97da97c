"""The choice of a method, with its settings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from crosspair.documents.matches import Matches
from crosspair.documents.published.fada import FadaSettings, fada_candidates
from crosspair.documents.published.jaccard import jaccard_candidates
from crosspair.documents.scope import Scope
from crosspair.errors import InputError
from crosspair.formats.records import ReadOptions
from crosspair.resources import Resources
from crosspair.workers import Workers

if TYPE_CHECKING:
    from crosspair.retrieval.training import Training

LATENT = ("vsm", "gvsm", "lsi", "ade")
METHODS = ("auto", "fada", "jaccard", *LATENT)


@dataclass(frozen=True, slots=True)
class Method:
    name: str = "auto"
    fada: FadaSettings = field(default_factory=FadaSettings)
    train: "Training | None" = None
    dimensions: int | None = None
    weighting: str | None = None
    joint: bool = False

    def check(self, has_lexicon: bool, has_vectors: bool, has_encoder: bool, translates: bool) -> None:
        """Refuse what the method needs and lacks, and what it would silently ignore."""
        latent = self.train is not None or self.dimensions or self.weighting or self.joint
        uses: list[tuple[str, object, Sequence[str]]] = [
            ("--lexicon", has_lexicon, ("auto", "fada")),
            ("--vectors", has_vectors, ("auto", "fada")),
            ("--encoder", has_encoder, ("auto",)),
            ("FaDA's settings", self.fada != FadaSettings(), ("fada",)),
            ("--train, --dimensions, --weighting or --joint", latent, LATENT),
        ]
        for option, given, methods in uses:
            if given and self.name not in methods:
                raise InputError(f"--method {self.name} has no use for {option}, unlike {', '.join(methods)}.")
        if self.name == "fada" and not (has_lexicon or translates):
            raise InputError(
                "--method fada translates through a dictionary. Give a dictionary or a bitext with --lexicon, "
                "or use --method auto, which needs none."
            )
        if has_vectors and self.fada.train_vectors:
            raise InputError("Choose one of --vectors and --train-vectors.")

    def published(self, scope: Scope, resources: Resources, k: int, options: ReadOptions, workers: Workers) -> Matches:
        """Each source's `k` best targets by any method but the default."""
        if self.name == "jaccard":
            return Matches.of(*jaccard_candidates(scope, k, workers))
        if self.name == "fada":
            dictionary = resources.dictionary_for(scope.source, scope.target)
            embed = resources.vectors.embed if resources.vectors else None
            return Matches.of(*fada_candidates(scope, dictionary, embed, self.fada, k, workers))
        from crosspair.documents.published.latent import latent_candidates

        hits = latent_candidates(
            scope.source,
            scope.target,
            self.name,
            dimensions=self.dimensions,
            train=self.train,
            weighting=self.weighting or "tfidf",
            joint=self.joint,
            ranges=scope.ranges,
            k=k,
            options=options,
            workers=workers,
        )
        return Matches.of(*hits)
