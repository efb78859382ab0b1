"""CBOW with negative sampling, as in word2vec, arranged so that a step is a few matrix products.

- The text is cut into blocks. One banded matrix then gives the mean context of every word in every block.
- word2vec draws each window's width at random. Here a neighbour weighs its chance of being inside that window.
- The words at the same place in all blocks of a step share their negatives.
"""

import math
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Floats, Ints
from kindof.engine.models.checkpoints import Checkpoint, as_arrays
from kindof.engine.models.hardware import Hardware, reuse_freed_memory
from kindof.engine.progress import Progress, Report

if TYPE_CHECKING:
    from kindof.engine.models.vectors.word2vec import Word2VecSettings

# These four are word2vec's own.
_FIRST_RATE = 0.025
_LAST_RATE = 1e-4
_NOISE_POWER = 0.75
_LARGEST_LOGIT = 6

_WINDOWS_A_BLOCK = 8  # a window ends at its block's edge, so a shorter block would lose more neighbours
_MOST_BLOCKS = 64  # in a step
_MOST_REPEATS = 12  # of the commonest word in a step. Its updates are summed, and many more would overshoot

# A stretch of text has one learning rate, and progress is reported and saved between stretches.
_STRETCHES = 100
_SHORTEST_STRETCH = 2000  # tokens
_LONGEST_STRETCH = 500_000


def train(
    tokens: Ints, counts: Ints, epochs: int, settings: "Word2VecSettings", checkpoint: Checkpoint, report: Report
) -> Floats:
    """A vector for each word whose count is not 0, in the order of their ids."""
    reuse_freed_memory()
    keep_chances = _keep_chances(counts, settings.vector_sample)
    model = _Model(counts, counts * keep_chances, settings)
    saved = checkpoint.load()
    if saved:
        for name, table in model.tables.items():
            table.copy_(torch.from_numpy(saved[name]))

    total = epochs * len(tokens)
    length = int(np.clip(total // _STRETCHES, _SHORTEST_STRETCH, _LONGEST_STRETCH))
    for start in range(int(saved.get("done", 0)), total, length):
        report(Progress("Training word vectors", start, total))
        end = min(start + length, total)
        random = np.random.default_rng([settings.seed, start])  # so that resumed training draws the same
        stretch = tokens[np.arange(start, end) % len(tokens)]
        kept = stretch[random.random(len(stretch), np.float32) < keep_chances[stretch]]
        rate = _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * (start + end) / 2 / total
        model.learn(kept, rate, random)
        if checkpoint.due:
            checkpoint.save({**as_arrays(model.tables), "done": np.array(end)})
    return model.tables["inputs"].cpu().numpy()[np.flatnonzero(counts)]


def _keep_chances(counts: Ints, threshold: float) -> Floats:
    """word2vec's thinning of frequent words. A threshold of 0 keeps all, and one from 1 up is a count."""
    if not threshold:
        return (counts > 0).astype(np.float32)
    ratios = counts / (threshold if threshold >= 1 else threshold * counts.sum())
    chances = np.divide(np.sqrt(ratios) + 1, ratios, out=np.zeros_like(ratios), where=counts > 0)
    return np.asarray(chances.clip(max=1), np.float32)


def _chances(logits: Tensor) -> Tensor:
    """The sigmoid, or 0 for an extreme logit. word2vec skips those too, which keeps the vectors from running away."""
    is_moderate = logits.abs().lt_(_LARGEST_LOGIT)
    return logits.sigmoid_().mul_(is_moderate)


class _Model:
    def __init__(self, counts: Ints, kept_counts: Floats, settings: "Word2VecSettings") -> None:
        self._device = Hardware.choose().device
        self._negatives = settings.vector_negatives
        vocabulary = int(np.flatnonzero(counts)[-1]) + 1
        noise = counts[:vocabulary] ** _NOISE_POWER
        self._noise = noise / noise.sum()

        window = settings.vector_window
        self._block = _WINDOWS_A_BLOCK * window
        words_a_step = _MOST_REPEATS * kept_counts.sum() / kept_counts.max()
        self._blocks_a_step = int(np.clip(words_a_step // self._block, 1, _MOST_BLOCKS))
        places = torch.arange(self._block, device=self._device)
        distances = (places[:, None] - places).abs()
        self._band = (1 - (distances - 1) / window).clamp(min=0).fill_diagonal_(0)
        self._mean_band = self._band / self._band.sum(1, keepdim=True)

        dim = settings.vector_dim
        first_inputs = np.random.default_rng(settings.seed).uniform(-1 / dim, 1 / dim, (vocabulary, dim))
        self._inputs = torch.tensor(first_inputs, dtype=torch.float32, device=self._device)
        self._outputs = torch.zeros_like(self._inputs)
        self.tables = {"inputs": self._inputs, "outputs": self._outputs}

    def learn(self, words: Ints, rate: float, random: np.random.Generator) -> None:
        """One pass over a stretch of thinned text. Its last block is filled up from its start."""
        if not len(words):
            return
        block_count = math.ceil(len(words) / self._block)
        blocks = torch.from_numpy(np.resize(words, (block_count, self._block))).to(self._device, torch.int64)
        steps = blocks.split(self._blocks_a_step)

        # Drawing how often each word is a negative, and shuffling, is quicker than a search for each.
        draws = random.multinomial(len(steps) * self._block * self._negatives, self._noise)
        shuffled = random.permutation(np.arange(len(draws)).repeat(draws))
        negatives = torch.from_numpy(shuffled).to(self._device).view(len(steps), -1)
        for step_blocks, step_negatives in zip(steps, negatives, strict=True):
            self._step(step_blocks.T.flatten(), step_negatives, rate)

    def _step(self, words: Tensor, negatives: Tensor, rate: float) -> None:
        """Plain SGD. Both arguments are in the order of places: first all that belongs to the blocks' first words."""
        block = self._block
        dim = self._inputs.shape[1]
        neighbours = self._inputs.index_select(0, words).view(block, -1)
        contexts = (self._mean_band @ neighbours).view(block, -1, dim)  # (places, blocks, dim)
        true_outputs = self._outputs.index_select(0, words).view(block, -1, dim)
        false_outputs = self._outputs.index_select(0, negatives).view(block, -1, dim)  # (places, negatives, dim)

        true_errors = _chances(-(contexts * true_outputs).sum(2, keepdim=True)).mul_(rate)
        false_errors = _chances(contexts @ false_outputs.mT).mul_(-rate)  # (places, blocks, negatives)

        # As in word2vec, each neighbour gets the whole of the context's update, and not its share of the mean.
        context_updates = (false_errors @ false_outputs).addcmul_(true_errors, true_outputs)
        neighbour_updates = self._band @ context_updates.view(block, -1)
        self._inputs.index_add_(0, words, neighbour_updates.view(-1, dim))
        self._outputs.index_add_(0, negatives, (false_errors.mT @ contexts).view(-1, dim))
        self._outputs.index_add_(0, words, contexts.mul_(true_errors).view(-1, dim))
