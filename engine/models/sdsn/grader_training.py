"""Train SDSN on labelled pairs: first on a lexicon's by a hinge loss, then on a pair set's by squared error."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.pair_sets import SCALE
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.schedules import one_cycle
from kindof.engine.models.sdsn.network import SDSN

_SLACK = 4  # a lexicon's yes costs nothing from grade 6 up, and its no up to grade 4
_LEXICON_BATCH, _LEXICON_RATE = 512, 5e-3


@dataclass(frozen=True)
class Examples:
    vectors: Floats  # (texts, dim)
    rows: Ints  # (pairs, 2): of the term and the candidate in `vectors`
    features: Floats | None  # (pairs, FEATURES)

    def grades(self, network: SDSN) -> Floats:
        """NaN where a side has no vector."""
        grades = network.grade(self.vectors[self.rows[:, 0]], self.vectors[self.rows[:, 1]], self.features)
        return np.where(self.usable, grades, np.nan)

    @property
    def usable(self) -> Any:
        return np.asarray(self.vectors.any(axis=1))[self.rows].all(axis=1)


def squared_error(grades: Tensor, gold: Tensor) -> Tensor:
    return ((grades - gold) ** 2).mean()


def hinge(grades: Tensor, gold: Tensor) -> Tensor:
    """`max((y - label)² - 16, 0)`"""
    return ((grades - gold) ** 2 - _SLACK**2).clamp(min=0).mean()


class _Passes:
    """Passes over the pairs that have vectors, each in a new order."""

    def __init__(self, network: SDSN, examples: Examples, gold: Floats, batch: int) -> None:
        self._hardware, self._batch, usable = Hardware.choose(), batch, examples.usable
        device = self._hardware.device
        self._network = network.to(device)
        self._vectors, self._rows = (torch.tensor(x, device=device) for x in (examples.vectors, examples.rows[usable]))
        self._gold = torch.tensor(gold[usable], dtype=torch.float32, device=device)
        self._features = None if examples.features is None else torch.tensor(examples.features[usable], device=device)
        self.steps = math.ceil(len(self._gold) / batch)

    def run(
        self, optimizer: torch.optim.Optimizer, loss: Callable[[Tensor, Tensor], Tensor], schedule: Any = None
    ) -> float:
        self._network.train()
        total = torch.zeros((), device=self._hardware.device)
        for batch in torch.randperm(len(self._gold)).to(total.device).split(self._batch):
            features = None if self._features is None else self._features[batch]
            with self._hardware.autocast():
                logits = self._network(*self._vectors[self._rows[batch]].unbind(1), features)
            cost = loss(SCALE * logits.sigmoid(), self._gold[batch])
            optimizer.zero_grad()
            cost.backward()
            optimizer.step()
            if schedule:
                schedule.step()
            total += cost.detach()
        self._network.eval()
        return float(total) / self.steps


def pretrain(
    network: SDSN, examples: Examples, gold: Floats, epochs: int, on_epoch: Callable[[int, float], None]
) -> None:
    """AdamW on large batches: a lexicon has a hundred times the pairs of a graded set."""
    passes = _Passes(network, examples, gold, _LEXICON_BATCH)
    optimizer = torch.optim.AdamW(network.parameters(), _LEXICON_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: one_cycle(step, epochs * passes.steps))
    for epoch in range(epochs):
        on_epoch(epoch + 1, passes.run(optimizer, hinge, schedule))


def train(network: SDSN, examples: Examples, gold: Floats, settings: Any, judge: Callable[[int, float], float]) -> int:
    """Leaves the network at the epoch that `judge(epoch, loss)` rated best. Returns that epoch."""
    passes = _Passes(network, examples, gold, settings.batch)
    optimizer = torch.optim.Adadelta(network.parameters(), settings.rate, rho=0.95)
    best_epoch, best, weights = 0, -math.inf, network.state_dict()
    for epoch in range(1, settings.epochs + 1):
        rating = float(np.nan_to_num(judge(epoch, passes.run(optimizer, squared_error))))
        if rating > best:
            best_epoch, best, weights = epoch, rating, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= settings.patience:
            break
    network.load_state_dict(weights)
    network.cpu()
    return best_epoch
