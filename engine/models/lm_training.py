"""The fast training recipe. It needs only torch and numpy, so it runs on a bare GPU machine.

A step reads and updates only the embedding rows that its batch touches, so its cost does not grow with the
vocabulary. The optimiser is Adam without momentum, which suits rows that are seldom touched.
Everything random follows from the seed and the step, so a resumed run equals an unbroken one.
"""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

from kindof.engine.arrays import Ints
from kindof.engine.models.cblstm import CBLSTM
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.sampled_softmax import NegativeSampler, sampled_loss

_UNKNOWN = 1
_HELD_OUT_WINDOWS = 128
_WARM_UP = 0.05
_TABLES = ("embeddings", "biases")
_EMBEDDING_RATE = 4  # times the LSTMs' rate, since most rows get few updates
_EMBEDDING_DECAY = 0.1


@dataclass(frozen=True)
class Recipe:
    words: int
    dim: int
    epochs: float
    learning_rate: float
    batch: int  # windows
    window: int
    negatives: int  # 0 for the full softmax
    seed: int


def limit_vocabulary(ids: Ints, words: int) -> Ints:
    return np.where(ids < words, ids, _UNKNOWN).astype(np.int64)


class Trainer:
    def __init__(self, tokens: Ints, counts: Ints, recipe: Recipe, hardware: Hardware) -> None:
        self.tokens, self.recipe, self.hardware = tokens, recipe, hardware
        kept = torch.tensor(counts[: recipe.words], dtype=torch.float64)
        kept[_UNKNOWN] = int(counts[recipe.words :].sum())
        torch.manual_seed(recipe.seed)
        self.model = CBLSTM((kept.clamp(min=1) / kept.sum()).log().float(), recipe.dim).to(hardware.device)
        self._sampler = NegativeSampler(kept.to(hardware.device), recipe.negatives)
        self._parameters: dict[str, Tensor] = dict(self.model.named_parameters())
        self._squares = {name: torch.zeros_like(weights) for name, weights in self._parameters.items()}
        # Removing repeats from a batch's ids would make a GPU wait, since their number sets tensor shapes.
        self.keep_repeats = hardware.on_gpu
        self._row_of = torch.zeros(recipe.words, dtype=torch.int64, device=hardware.device)
        starts = np.random.default_rng(recipe.seed).permutation((len(tokens) - 2) // recipe.window) * recipe.window
        self._held_out, self._starts = np.split(starts, [min(_HELD_OUT_WINDOWS, len(starts) // 50 + 1)])
        self._batch = min(recipe.batch, len(self._starts))
        self._steps_per_epoch = len(self._starts) // self._batch
        self._order = (-1, self._starts)
        self.tokens_per_step = self._batch * recipe.window
        self.total_steps = math.ceil(recipe.epochs * self._steps_per_epoch)
        self.steps_done = 0

    def step(self) -> Tensor:
        """Train on one batch. The loss stays on the device, so that a GPU is not waited for."""
        windows = self._windows(self._next_starts())
        negatives = self._sampler.draw(np.random.default_rng([self.recipe.seed, 2, self.steps_done]).uniform(1e-6, 1))
        ids = torch.cat([windows.flatten(), negatives])
        touched = ids if self.keep_repeats else ids.unique()
        self._row_of[touched] = torch.arange(len(touched), device=ids.device)
        rows = self._row_of[ids]
        weights = dict(self._parameters)
        weights |= {name: weights[name].detach().index_select(0, touched).requires_grad_() for name in _TABLES}

        sizes = [windows.numel(), len(negatives)]
        vectors, negative_vectors = weights["embeddings"].index_select(0, rows).to(self.hardware.dtype).split(sizes)
        biases, negative_biases = weights["biases"].index_select(0, rows).split(sizes)
        vectors = vectors.view(*windows.shape, -1)
        with self.hardware.autocast():
            z = self.model(vectors).to(self.hardware.dtype)
        true_logits = (z * vectors[1:-1]).sum(-1) + biases.view_as(windows)[1:-1]
        offsets = negative_biases - self._sampler.log_chances[negatives]
        loss = sampled_loss(
            z.flatten(0, 1), true_logits.flatten(), windows[1:-1].flatten(), negatives, negative_vectors, offsets
        )
        gradients = dict(zip(weights, torch.autograd.grad(loss, list(weights.values())), strict=True))
        if self.keep_repeats:  # one copy of a word took its whole gradient; all copies must be written back alike
            gradients |= {name: gradients[name].index_select(0, rows) for name in _TABLES}
        self._update(weights, gradients, touched)
        self.steps_done += 1
        return loss.detach()

    @torch.no_grad()
    def held_out_loss(self) -> float:
        """Nats a token under the full softmax, on windows that are never predicted in training."""
        total = torch.zeros((), device=self.hardware.device)
        with self.hardware.autocast():
            for windows in self._windows(self._held_out).split(16, dim=1):
                z = self.model(self.model.embeddings[windows]).flatten(0, 1)
                logits = functional.linear(z, self.model.embeddings, self.model.biases)
                total += functional.cross_entropy(logits, windows[1:-1].flatten(), reduction="sum")
        return float(total) / (len(self._held_out) * self.recipe.window)

    def state(self) -> dict[str, Tensor]:
        squares = {f"{name}/squares": tensor for name, tensor in self._squares.items()}
        return {**self._parameters, **squares, "steps_done": torch.tensor(self.steps_done)}

    @torch.no_grad()
    def restore(self, saved: dict[str, Tensor]) -> None:
        for name, tensor in self.state().items():
            tensor.copy_(saved[name])
        self.steps_done = int(saved["steps_done"])

    def _next_starts(self) -> Ints:
        epoch, step = divmod(self.steps_done, self._steps_per_epoch)
        if self._order[0] != epoch:
            self._order = (epoch, np.random.default_rng([self.recipe.seed, 1, epoch]).permutation(self._starts))
        return self._order[1][step * self._batch : (step + 1) * self._batch]

    def _windows(self, starts: Ints) -> Tensor:
        """(window + 2, batch): the predicted words, and one more on each side."""
        ids = limit_vocabulary(self.tokens[starts + np.arange(self.recipe.window + 2)[:, None]], self.recipe.words)
        return torch.from_numpy(ids).to(self.hardware.device, non_blocking=True)

    @torch.no_grad()
    def _update(self, weights: dict[str, Tensor], gradients: dict[str, Tensor], touched: Tensor) -> None:
        share = (self.steps_done + 0.5) / self.total_steps
        rate = self.recipe.learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        squares = self._squares | {name: self._squares[name].index_select(0, touched) for name in _TABLES}
        others = [name for name in weights if name != "embeddings"]
        for names, boost, decay in ((["embeddings"], _EMBEDDING_RATE, _EMBEDDING_DECAY), (others, 1, 0)):
            slopes = [gradients[name].contiguous() for name in names]
            steps = [torch.full((), float(self.steps_done), device=self.hardware.device) for _ in names]
            # Without momentum the first moment is the gradient itself.
            adam(
                [weights[name] for name in names], slopes, slopes, [squares[name] for name in names], [], steps,
                lr=rate * boost, beta1=0, beta2=0.99, eps=1e-8, weight_decay=decay, decoupled_weight_decay=True,
                fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
        for name in _TABLES:
            self._parameters[name].index_copy_(0, touched, weights[name])
            self._squares[name].index_copy_(0, touched, squares[name])
