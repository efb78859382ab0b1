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
from kindof.engine.models.vectors.dive_objective import Objective
from kindof.engine.progress import Progress, Report

_GROUP = 32  # words that share their negatives, which turns the look-ups into matrix products
_NEGATIVES = 30  # drawn for each group; the objective's own number of negatives is in its weights
_CPU_CHUNK = 2048  # pairs at once; so few that their vectors stay in the cache
_GPU_CHUNK = 1_000_000
_WORDS, _CONTEXTS = 0, 1  # the two tables, along the first axis of the weights


def train(
    objective: Objective,
    draft_folder: Path,
    report: Report,
    *,
    dim: int,
    epochs: int,
    steps: int,
    rate: float,
    device: str,
    seed: int,
) -> tuple[Floats, Floats]:
    """The word vectors and the context vectors, each with a row for each word id. A word without a pair has zeros.

    Altogether `epochs` times as many pairs are drawn as the objective has. The learning rate falls from `rate` to 0.
    """
    hardware = Hardware.choose(device, "fp32")
    generator = torch.Generator(hardware.device).manual_seed(seed)
    pairs_a_step = math.ceil(epochs * len(objective.counts) / steps)
    gradient = Gradient(objective, pairs_a_step, generator)

    weights = torch.from_numpy(_initial_weights(objective, gradient.height, dim, seed)).to(hardware.device)
    weights.grad = torch.zeros_like(weights)
    optimizer = torch.optim.Adam([weights], betas=(0.9, 0.99), fused=True)

    checkpoint = Checkpoint.beside(draft_folder, hardware.device.type)  # each kind of device has its own generator
    for step in checkpoint.steps(steps, {"both": weights}, optimizer, generator):
        report(Progress("Training DIVE", step, steps))
        gradient.write(weights[_WORDS], weights[_CONTEXTS], weights.grad[_WORDS], weights.grad[_CONTEXTS])
        optimizer.param_groups[0]["lr"] = rate * (1 - step / steps)
        optimizer.step()
        weights.clamp_(min=0)

    trained = weights[:, : len(objective.unigrams)].cpu().numpy()
    return trained[_WORDS], trained[_CONTEXTS]


class Gradient:
    """Estimates the gradient of the negated objective. The tables have `height` rows, to fill whole groups of words."""

    def __init__(self, objective: Objective, pairs_a_step: int, generator: torch.Generator) -> None:
        def on_device(values: object, dtype: torch.dtype) -> Tensor:
            return torch.as_tensor(values).to(generator.device, dtype)

        vocabulary = len(objective.unigrams)
        self.height = math.ceil(vocabulary / _GROUP) * _GROUP
        self._generator = generator
        self._chunk = _GPU_CHUNK if generator.device.type == "cuda" else _CPU_CHUNK

        self._pairs_a_step = pairs_a_step
        self._pair_words = on_device(objective.words, torch.int32)
        self._pair_contexts = on_device(objective.contexts, torch.int32)
        self._cumulative_pairs = on_device(objective.counts, torch.float64).cumsum(0)
        self._pair_weight = float(self._cumulative_pairs[-1]) / pairs_a_step  # occurrences that a draw stands for

        self._cumulative_unigrams = on_device(objective.unigrams, torch.float64).cumsum(0)
        negative_weights = on_device(objective.negative_weights / _NEGATIVES, torch.float32)
        padded = torch.nn.functional.pad(negative_weights, (0, self.height - vocabulary))
        self._negative_weights = padded.view(-1, _GROUP, 1)

    def write(self, words: Tensor, contexts: Tensor, word_gradient: Tensor, context_gradient: Tensor) -> None:
        """Overwrite the two gradients with a fresh estimate. All four tensors are (height, dim)."""
        self._write_negatives(words, contexts, word_gradient, context_gradient)
        self._add_pairs(words, contexts, word_gradient, context_gradient)

    def _write_negatives(
        self, words: Tensor, contexts: Tensor, word_gradient: Tensor, context_gradient: Tensor
    ) -> None:
        groups = words.view(-1, _GROUP, words.shape[1])  # (groups, words, dim)
        count = len(groups) * _NEGATIVES
        shuffle = torch.randperm(count, generator=self._generator, device=words.device)
        drawn = self._draw(self._cumulative_unigrams, count)[shuffle]
        negatives = contexts.index_select(0, drawn).view(len(groups), _NEGATIVES, -1)

        slopes = (groups @ negatives.mT).sigmoid_().mul_(self._negative_weights)  # (groups, words, negatives)
        torch.bmm(slopes, negatives, out=word_gradient.view_as(groups))
        negative_gradients = torch.bmm(slopes.mT, groups, out=negatives)  # reuses the memory
        context_gradient.zero_()
        context_gradient.index_add_(0, drawn, negative_gradients.flatten(0, 1))

    def _add_pairs(self, words: Tensor, contexts: Tensor, word_gradient: Tensor, context_gradient: Tensor) -> None:
        drawn = self._draw(self._cumulative_pairs, self._pairs_a_step)
        for pairs in drawn.split(self._chunk):
            word_ids = self._pair_words[pairs].long()
            context_ids = self._pair_contexts[pairs].long()
            word_vectors = words.index_select(0, word_ids)
            context_vectors = contexts.index_select(0, context_ids)

            products = (word_vectors * context_vectors).sum(1, keepdim=True)
            slopes = products.neg_().sigmoid_().mul_(-self._pair_weight)  # the derivative of -log σ(x) is -σ(-x)
            word_gradient.index_add_(0, word_ids, context_vectors.mul_(slopes))
            context_gradient.index_add_(0, context_ids, word_vectors.mul_(slopes))

    def _draw(self, cumulative: Tensor, count: int) -> Tensor:
        """`count` indices in rising order, in proportion to the weights whose running sums are `cumulative`.

        The sample is stratified: one comes from each of `count` equal stretches of the total.
        """
        points = torch.rand(count, generator=self._generator, dtype=cumulative.dtype, device=cumulative.device)
        points += torch.arange(count, device=cumulative.device)
        stretch = cumulative[-1] / count
        indices = torch.searchsorted(cumulative, points * stretch, right=True)
        return indices.clamp_(max=len(cumulative) - 1)


def _initial_weights(objective: Objective, height: int, dim: int, seed: int) -> Floats:
    """(2, height, dim). Each dimension starts as an exact fit to the pairs of one randomly chosen word.

    From random values, a few words would take all the dimensions.
    """
    unigram_shares = (objective.unigrams / objective.unigrams.sum()).astype(np.float32)
    negative_weights = objective.negative_weights.astype(np.float32)
    expected = negative_weights[objective.words] * unigram_shares[objective.contexts]
    best_products = np.log(objective.counts / expected).clip(min=0)  # the best v · c, if each pair were free

    word_gains = np.bincount(objective.words, best_products * objective.counts)
    if not word_gains.any():
        raise KindofError("DIVE's vectors would all be zero on so small a vocabulary. Lower dive_negatives.")
    count = min(dim, int(np.count_nonzero(word_gains)))
    random = np.random.default_rng(seed)
    chosen_words = random.choice(len(word_gains), count, replace=False, p=word_gains / word_gains.sum())

    weights = np.zeros((2, height, dim), np.float32)
    for dimension, word in enumerate(chosen_words):
        has_word = objective.words == word
        weights[_WORDS, word, dimension] = 1
        weights[_CONTEXTS, objective.contexts[has_word], dimension] = best_products[has_word]
    return weights
