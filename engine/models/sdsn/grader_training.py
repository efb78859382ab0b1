"""Train SDSN to grade: first on WordNet's pairs by a hinge loss (+AS), then on a pair set's by squared error."""

import copy
import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.optim.lr_scheduler import LambdaLR

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import SCALE
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.schedules import one_cycle
from kindof.engine.models.sdsn.grader_inputs import Examples, GraderInputs
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.models.sdsn.settings import GraderSettings
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Facts

_SLACK = 4  # a lexicon's yes costs nothing from grade 6 up, and its no up to grade 4
_LEXICON_BATCH = 512
_LEXICON_RATE = 5e-3
_ADADELTA_DECAY = 0.95

Loss = Callable[[Tensor, Tensor], Tensor]  # of grades and gold grades


def train_grader(
    inputs: GraderInputs,
    settings: GraderSettings,
    seed: int,
    rate_validation: Callable[[Floats], float],
    report: Report,
) -> tuple[SDSN, Facts]:
    """One seed's network at its best epoch, and facts of its training.

    `rate_validation` is given the grades of the validation pairs after each epoch. Higher is better.
    """
    examples, gold = inputs.training
    network = _untrained_network(examples, settings, seed)

    lexicon_pair_count = 0
    if settings.lexicon:
        lexicon_examples, lexicon_gold = inputs.lexicon
        lexicon_pair_count = int(lexicon_examples.usable.sum())
        _learn_lexicon(network, lexicon_examples, lexicon_gold, settings.lexicon_epochs, report)

    def rate_epoch(epoch: int, loss: float) -> float:
        report(Progress("Training SDSN", epoch, training_loss=loss))
        return rate_validation(inputs.validation.grades(network))

    best_epoch = train_with_early_stopping(network, examples, gold, settings, rate_epoch)
    facts = {"epochs": best_epoch, "training_pairs": int(examples.usable.sum()), "lexicon_pairs": lexicon_pair_count}
    return network, facts


def train_with_early_stopping(
    network: SDSN, examples: Examples, gold: Floats, settings: GraderSettings, rate_epoch: Callable[[int, float], float]
) -> int:
    """Leave the network at the epoch that `rate_epoch(epoch, loss)` rated best, and return that epoch, from 1."""
    epochs = _Epochs(network, examples, gold, settings.batch)
    optimizer = torch.optim.Adadelta(network.parameters(), settings.rate, rho=_ADADELTA_DECAY)

    best_epoch = 0
    best_rating = -math.inf
    best_weights = network.state_dict()
    for epoch in range(1, settings.epochs + 1):
        loss = epochs.run(optimizer, squared_error)
        rating = float(np.nan_to_num(rate_epoch(epoch, loss)))  # constant grades have no correlation
        if rating > best_rating:
            best_epoch = epoch
            best_rating = rating
            best_weights = copy.deepcopy(network.state_dict())
        elif epoch - best_epoch >= settings.patience:
            break

    network.load_state_dict(best_weights)
    network.cpu()
    return best_epoch


def squared_error(grades: Tensor, gold: Tensor) -> Tensor:
    return ((grades - gold) ** 2).mean()


def hinge(grades: Tensor, gold: Tensor) -> Tensor:
    """The mean of `max((grade - gold)² - 16, 0)`."""
    return ((grades - gold) ** 2 - _SLACK**2).clamp(min=0).mean()


def _untrained_network(examples: Examples, settings: GraderSettings, seed: int) -> SDSN:
    torch.manual_seed(seed)
    dim = examples.vectors.shape[1]
    feature_count = 0 if examples.features is None else examples.features.shape[1]
    network = SDSN(dim, settings.mapping_dim, settings.hidden_dim, settings.dropout, settings.gating, feature_count)
    if feature_count:
        network.standardise(torch.tensor(examples.features))
    return network


def _learn_lexicon(network: SDSN, examples: Examples, gold: Floats, epoch_count: int, report: Report) -> None:
    """AdamW on large batches, since a lexicon has a hundred times the pairs of a graded set."""
    epochs = _Epochs(network, examples, gold, _LEXICON_BATCH)
    total_steps = epoch_count * epochs.steps
    optimizer = torch.optim.AdamW(network.parameters(), _LEXICON_RATE, fused=True)
    schedule = LambdaLR(optimizer, lambda step: one_cycle(step, total_steps))
    for epoch in range(1, epoch_count + 1):
        loss = epochs.run(optimizer, hinge, schedule)
        report(Progress("Learning WordNet's pairs", epoch, epoch_count, loss))


class _Epochs:
    """Passes over the usable pairs, each in a new order. It moves the network and the pairs to the device."""

    def __init__(self, network: SDSN, examples: Examples, gold: Floats, batch_size: int) -> None:
        self._hardware = Hardware.choose()
        self._batch_size = batch_size
        device = self._hardware.device
        usable = examples.usable

        self._network = network.to(device)
        self._vectors = torch.tensor(examples.vectors, device=device)
        self._rows = torch.tensor(examples.rows[usable], device=device)
        self._gold = torch.tensor(gold[usable], dtype=torch.float32, device=device)
        self._features = None if examples.features is None else torch.tensor(examples.features[usable], device=device)
        self.steps = math.ceil(len(self._gold) / batch_size)  # in one epoch

    def run(self, optimizer: torch.optim.Optimizer, loss_of: Loss, schedule: LambdaLR | None = None) -> float:
        """Train for one epoch. Returns the mean loss of its steps."""
        device = self._hardware.device
        order = torch.randperm(len(self._gold)).to(device)
        total_loss = torch.zeros((), device=device)

        self._network.train()
        for batch in order.split(self._batch_size):
            terms, candidates = self._vectors[self._rows[batch]].unbind(1)
            features = None if self._features is None else self._features[batch]
            with self._hardware.autocast():
                logits = self._network(terms, candidates, features)
            loss = loss_of(SCALE * logits.sigmoid(), self._gold[batch])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            if schedule:
                schedule.step()
            total_loss += loss.detach()
        self._network.eval()
        return float(total_loss) / self.steps
