"""Fits a `Prior` through the very competition between candidates that follows it in use. Needs PyTorch."""

import json
import random
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from crosspair.arrays import Flags, Ints
from crosspair.matching.calibration import LOG_ODDS_LIMIT, Features, Prior, overlap_log_odds
from crosspair.matching.one_to_one import propagate

# Above 1, an estimate of the overlap would feed on itself until it reached all or nothing.
OVERLAP_WEIGHT = 0.7
_BATCH_CANDIDATES = 9000


@dataclass(frozen=True)
class Example:
    """All the candidates of one matching task."""

    features: Features
    sources: Ints
    targets: Ints
    right: Flags
    counts: tuple[float, float]  # the items on each side
    weight: float = 1.0


class _Batch:
    def __init__(self, examples: list[Example], names: list[str], overlap_weight: float) -> None:
        self.overlap_weight = overlap_weight
        sizes = [len(example.right) for example in examples]
        task = np.repeat(np.arange(len(examples)), sizes)
        self.task = torch.from_numpy(task)
        columns = [np.concatenate([example.features[name] for example in examples]) for name in names]
        self.features = torch.from_numpy(np.stack(columns, axis=1, dtype=np.float32))
        self.right = torch.from_numpy(np.concatenate([example.right for example in examples])).double()
        self.sides = [
            torch.from_numpy(np.unique(task << 32 | np.concatenate(items), return_inverse=True)[1])
            for items in zip(*((example.sources, example.targets) for example in examples), strict=True)
        ]
        # Large tasks count for more than small ones, but not in proportion.
        self.weights = torch.tensor([e.weight * (e.counts[0] + 10) ** -0.3 for e in examples])[self.task]
        self.smaller_side = np.array([min(example.counts) for example in examples])
        self.shifts = np.zeros(len(examples))

    def loss(self, log_odds: torch.Tensor) -> torch.Tensor:
        shifted = log_odds.double() + torch.from_numpy(self.shifts)[self.task]
        totals = [lambda v, side=side: torch.zeros_like(v).index_add(0, side, v)[side] for side in self.sides]
        contested = (propagate(shifted.clamp(-LOG_ODDS_LIMIT, LOG_ODDS_LIMIT).exp(), *totals) + 1e-30).log()
        pairs = np.bincount(self.task.numpy(), contested.detach().sigmoid().numpy())
        self.shifts = self.overlap_weight * overlap_log_odds(pairs, self.smaller_side)
        losses = torch.nn.functional.binary_cross_entropy_with_logits(contested, self.right, reduction="none")
        return (losses * self.weights).sum() / 1000


def fit_prior(
    examples: list[Example],
    hidden: tuple[int, ...] = (32, 16),
    steps: int = 4000,
    overlap_weight: float = OVERLAP_WEIGHT,
) -> Prior:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    rng = random.Random(0)
    examples = [example for example in examples if len(example.right)]
    names = list(examples[0].features)
    batches = [_Batch(group, names, overlap_weight) for group in _groups(rng.sample(examples, len(examples)))]
    everything = torch.cat([batch.features for batch in batches])
    mean, spread = everything.mean(0), everything.std(0) + 1e-3
    for batch in batches:
        batch.features = (batch.features - mean) / spread

    layers = [torch.nn.Linear(inputs, outputs) for inputs, outputs in pairwise([len(names), *hidden, 1])]
    network = torch.nn.Sequential(*[part for layer in layers for part in (layer, torch.nn.ReLU())][:-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=steps)
    for batch in rng.choices(batches, k=steps):
        optimiser.zero_grad()
        batch.loss(network(batch.features)[:, 0]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()

    with torch.no_grad():
        layers[0].weight /= spread
        layers[0].bias -= layers[0].weight @ mean
    return Prior(names, [(one.weight.detach().numpy().T, one.bias.detach().numpy()) for one in layers], overlap_weight)


def save_prior(prior: Prior, path: Path) -> None:
    layers = [[part.astype(float).round(5).tolist() for part in layer] for layer in prior.layers]
    stored = {"features": prior.features, "overlap_weight": prior.overlap_weight, "layers": layers}
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", "utf-8")


def _groups(examples: list[Example]) -> list[list[Example]]:
    groups: list[list[Example]] = [[]]
    for example in examples:
        if sum(len(member.right) for member in groups[-1]) > _BATCH_CANDIDATES:
            groups.append([])
        groups[-1].append(example)
    return groups
