"""Fit DIVE on aggregated counts, by Adam with a projection onto the non-negative vectors.

Each step estimates the whole objective's gradient without bias: pairs are drawn in proportion to their counts, and
every word meets fresh negatives. The gradient is written out, since autograd would keep a vector for each drawn pair.
No value is read back from the device until the end.
"""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Floats
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.vectors.dive import DiveSettings, Objective
from kindof.engine.progress import Progress, Report

_GROUP = 32  # words that share their negatives, which turns the look-ups into matrix products
_NEGATIVES = 30  # drawn for each group; the objective's own number of negatives is in the weights
_CPU_CHUNK, _GPU_CHUNK = 2048, 1_000_000  # pairs at once; on a CPU their vectors stay in the cache


class Gradient:
    """Of the negated objective, for tables whose rows are padded to `height`."""

    def __init__(self, objective: Objective, draws: int, generator: torch.Generator) -> None:
        def moved(values: object, dtype: torch.dtype) -> Tensor:
            return torch.as_tensor(values).to(generator.device, dtype)

        known = len(objective.unigrams)
        self.height = math.ceil(known / _GROUP) * _GROUP
        self._draws, self._generator = draws, generator
        self._words, self._contexts = moved(objective.words, torch.int32), moved(objective.contexts, torch.int32)
        self._pair_ends = moved(objective.counts, torch.float64).cumsum(0)
        self._unigram_ends = moved(objective.unigrams, torch.float64).cumsum(0)
        self._pair_weight = float(self._pair_ends[-1]) / draws
        weights = moved(objective.negative_weights / _NEGATIVES, torch.float32)
        self._negative_weights = torch.nn.functional.pad(weights, (0, self.height - known)).view(-1, _GROUP, 1)
        self._chunk = _GPU_CHUNK if generator.device.type == "cuda" else _CPU_CHUNK

    def write(self, words: Tensor, contexts: Tensor, of_words: Tensor, of_contexts: Tensor) -> None:
        groups = words.view(-1, _GROUP, words.shape[1])
        count = len(groups) * _NEGATIVES
        order = torch.randperm(count, generator=self._generator, device=words.device)
        drawn = self._draw(self._unigram_ends, count)[order]
        negatives = contexts.index_select(0, drawn).view(len(groups), _NEGATIVES, -1)
        slopes = (groups @ negatives.mT).sigmoid_().mul_(self._negative_weights)  # (groups, words, negatives)
        torch.bmm(slopes, negatives, out=of_words.view_as(groups))
        of_contexts.zero_().index_add_(0, drawn, torch.bmm(slopes.mT, groups, out=negatives).flatten(0, 1))

        for pairs in self._draw(self._pair_ends, self._draws).split(self._chunk):
            rows, columns = self._words[pairs].long(), self._contexts[pairs].long()
            left, right = words.index_select(0, rows), contexts.index_select(0, columns)
            slopes = (left * right).sum(1, keepdim=True).neg_().sigmoid_().mul_(-self._pair_weight)
            of_words.index_add_(0, rows, right.mul_(slopes))
            of_contexts.index_add_(0, columns, left.mul_(slopes))

    def _draw(self, ends: Tensor, count: int) -> Tensor:
        """In proportion to the weights whose running sums are `ends`: one from each of `count` equal stretches."""
        places = torch.rand(count, generator=self._generator, dtype=ends.dtype, device=ends.device)
        places += torch.arange(count, device=ends.device)
        return torch.searchsorted(ends, places * (ends[-1] / count), right=True).clamp_(max=len(ends) - 1)


def _start(objective: Objective, height: int, dim: int, seed: int) -> Floats:
    """(2, height, dim). Each dimension fits one word exactly: from random values, a few words would take them all."""
    shares = (objective.unigrams / objective.unigrams.sum()).astype(np.float32)
    expected = objective.negative_weights.astype(np.float32)[objective.words] * shares[objective.contexts]
    best = np.log(objective.counts / expected).clip(min=0)  # of v · c, if each pair were free
    worth = np.bincount(objective.words, best * objective.counts)
    if not worth.any():
        raise KindofError("DIVE's vectors would all be zero on so small a vocabulary. Lower dive_negatives.")
    count = min(dim, int(np.count_nonzero(worth)))
    chosen = np.random.default_rng(seed).choice(len(worth), count, replace=False, p=worth / worth.sum())
    both = np.zeros((2, height, dim), np.float32)
    for place, word in enumerate(chosen):
        own = objective.words == word
        both[0, word, place], both[1, objective.contexts[own], place] = 1, best[own]
    return both


def train(objective: Objective, settings: DiveSettings, folder: Path, report: Report) -> tuple[Floats, Floats]:
    """The word vectors and the context vectors, one row a word id. A word without a pair has zeros.

    `folder` is the draft's.
    """
    device, steps = Hardware.choose(settings.device, "fp32").device, settings.dive_steps
    generator = torch.Generator(device).manual_seed(settings.seed)
    draws = math.ceil(settings.dive_epochs * len(objective.counts) / steps)
    gradient = Gradient(objective, draws, generator)
    both = torch.from_numpy(_start(objective, gradient.height, settings.dive_dim, settings.seed)).to(device)
    both.grad = torch.zeros_like(both)
    optimiser = torch.optim.Adam([both], betas=(0.9, 0.99), fused=True)
    checkpoint = Checkpoint.beside(folder, device.type)  # each kind of device has a generator of its own
    for step in checkpoint.steps(steps, {"both": both}, optimiser, generator):
        report(Progress("Training DIVE", step, steps))
        gradient.write(both[0], both[1], both.grad[0], both.grad[1])
        optimiser.param_groups[0]["lr"] = settings.dive_rate * (1 - step / steps)
        optimiser.step()
        both.clamp_(min=0)
    words, contexts = both[:, : len(objective.unigrams)].cpu().numpy()
    return words, contexts
