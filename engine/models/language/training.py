"""The fast training recipe. It needs only torch and numpy, so it runs on a bare GPU machine.

A step reads and updates only the embedding rows that its batch touches, so its cost does not grow with the
vocabulary. The optimiser is Adam without momentum, which suits rows that are seldom touched.
Everything random follows from the seed and the step, so a resumed run equals an unbroken one.

Under torchrun every process draws the same batch, takes its share of the windows, and makes the same update.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn import functional
from torch.optim.adam import adam

from kindof.engine.arrays import Floats, Ints
from kindof.engine.errors import KindofError
from kindof.engine.models.hardware import Hardware, reuse_freed_memory
from kindof.engine.models.language.networks import NETWORKS, ContextNetwork
from kindof.engine.models.language.sampled_softmax import NegativeSampler, sampled_loss, smoothing_loss
from kindof.engine.models.language.windows import ResidentText, Windows
from kindof.engine.text.markers import UNKNOWN_ID

_WARM_UP = 0.05
_ANNEALING_STEPS = 5
_TABLES = ("embeddings", "biases")
_EMBEDDING_RATE = 4  # times the network's rate, since most rows get few updates
_EMBEDDING_DECAY = 0.1
_LOSS_SCALE = 1024  # autocast may run cuDNN's LSTM in fp16, where the gradients of a mean would vanish


@dataclass(frozen=True)
class Recipe:
    words: int
    dim: int
    epochs: float
    learning_rate: float
    batch: int  # windows
    window: int = 32
    negatives: int = 512  # 0 for the full softmax
    seed: int = 0
    network: str = "cblstm"
    smoothing: float = 0
    annealing: str = "linear"
    carry_state: bool = False

    def rate(self, share: float) -> float:
        """The learning rate when this share of training is done."""
        if self.annealing == "steps":
            return self.learning_rate * 0.5 ** int(share * _ANNEALING_STEPS)
        return self.learning_rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))


class _BatchLoss(nn.Module):
    """The network with one batch's rows of the tables as parameters, which is all that processes must exchange."""

    def __init__(self, network: ContextNetwork, rows: int, sampler: NegativeSampler, smoothing: float, on: Hardware):
        super().__init__()
        self.network, self._sampler, self._smoothing, self._hardware = network, sampler, smoothing, on
        self.embeddings = nn.Parameter(torch.zeros(rows, network.embeddings.shape[1], device=on.device))
        self.biases = nn.Parameter(torch.zeros(rows, device=on.device))

    def forward(self, windows: Tensor, negatives: Tensor, row_of: Tensor, step: int) -> Tensor:
        rows, sizes = row_of[torch.cat([windows.flatten(), negatives])], [windows.numel(), len(negatives)]
        vectors, negative_vectors = self.embeddings.index_select(0, rows).to(self._hardware.dtype).split(sizes)
        biases, negative_biases = self.biases.index_select(0, rows).split(sizes)
        vectors, blanks = vectors.view(*windows.shape, -1), self.network.blanks(step)
        with self._hardware.autocast():
            z = self.network(vectors, step).to(self._hardware.dtype)
        true_logits = ((z * vectors[1:-1][blanks]).sum(-1) + biases.view_as(windows)[1:-1][blanks]).flatten()
        z, log_chances = z.flatten(0, 1), self._sampler.log_chances[negatives]
        targets = windows[1:-1][blanks].flatten()
        loss = sampled_loss(z, true_logits, targets, negatives, negative_vectors, negative_biases - log_chances)
        if self._smoothing:
            drawn = (negative_vectors, negative_biases, log_chances)
            loss = loss + self._smoothing * smoothing_loss(z, true_logits, *drawn, len(row_of))
        return loss


class Trainer:
    def __init__(self, tokens: Ints, counts: Ints, recipe: Recipe, hardware: Hardware) -> None:
        self.recipe, self.hardware, device = recipe, hardware, hardware.device
        kept = torch.tensor(counts[: recipe.words], dtype=torch.float64)
        kept[UNKNOWN_ID] += int(counts[recipe.words :].sum())
        reuse_freed_memory()
        torch.manual_seed(recipe.seed)
        self.model = NETWORKS[recipe.network]((kept.clamp(min=1) / kept.sum()).log().float(), recipe.dim).to(device)
        self.model.carried = {} if recipe.carry_state else None
        self._sampler = NegativeSampler(kept.to(device), recipe.negatives)
        text = ResidentText(tokens, recipe.words, device)
        self._windows = Windows(text, recipe.window, recipe.batch, recipe.carry_state, recipe.seed, device)
        self._weights: dict[str, Tensor] = self.model.state_dict(keep_vars=True)
        self._squares = {name: torch.zeros_like(weights) for name, weights in self._weights.items()}
        self._row_of = torch.zeros(recipe.words, dtype=torch.int64, device=device)
        self.total_steps = math.ceil(recipe.epochs * self._windows.steps_per_epoch)
        self.steps_done = 0

        rank, ranks = (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)
        if ranks > self._windows.batch:
            raise KindofError(f"A batch of {self._windows.batch} windows cannot feed {ranks} processes. Raise batch.")
        self.processes, self._share = ranks, slice(rank, None, ranks)
        self._weight = len(range(self._windows.batch)[self._share]) * ranks / self._windows.batch  # shares may differ
        # Without its repeats a batch has a varying number of rows: a GPU would wait for it, and DDP needs it fixed.
        self.keep_repeats = hardware.on_gpu or ranks > 1
        rows = self._windows.batch * (recipe.window + 2) + self._sampler.size
        self._batch = _BatchLoss(self.model, rows, self._sampler, recipe.smoothing, hardware)
        self._loss = (
            self._batch if ranks == 1 else nn.parallel.DistributedDataParallel(self._batch, broadcast_buffers=False)
        )

    def step(self) -> Tensor:
        """Train on one batch. The loss stays on the device, so that a GPU is not waited for."""
        if self.model.carried and self.steps_done % self._windows.steps_per_epoch == 0:
            self.model.carried.clear()
        windows, random = (
            self._windows.at(self.steps_done),
            np.random.default_rng([self.recipe.seed, 2, self.steps_done]),
        )
        negatives = self._sampler.draw(random.uniform(1e-6, 1))
        ids = torch.cat([windows.flatten(), negatives])
        touched = ids if self.keep_repeats else ids.unique()
        places = torch.arange(len(touched), device=ids.device)
        self._row_of.scatter_reduce_(0, touched, places, "amin", include_self=False)
        weights = self._weights | {name: getattr(self._batch, name) for name in _TABLES}
        for name in _TABLES:
            weights[name].data = self._weights[name].index_select(0, touched)

        loss: Tensor = self._loss(windows[:, self._share], negatives, self._row_of, int(random.integers(1 << 16)))
        (loss * (_LOSS_SCALE * self._weight)).backward()
        gradients = {name: tensor.grad for name, tensor in weights.items() if tensor.grad is not None}
        self._batch.zero_grad()
        if self.keep_repeats:  # one copy of a word took its whole gradient; all copies must be written back alike
            gradients |= {name: gradients[name].index_select(0, self._row_of[ids]) for name in _TABLES}
        self._update(weights, gradients, touched)
        self.steps_done += 1
        return loss.detach()

    @torch.no_grad()
    def held_out_loss(self) -> float:
        """Nats a token under the full softmax, on windows that are never predicted in training."""
        model, held_out = self.model.eval(), self._windows.held_out()
        total = torch.zeros((), device=self.hardware.device)
        with self.hardware.autocast():
            for windows in held_out.split(16, dim=1):
                before, after = model.sides(model.embeddings[windows].to(self.hardware.dtype))
                logits = functional.linear((before + after).flatten(0, 1), model.embeddings, model.biases)
                total += functional.cross_entropy(logits, windows[1:-1].flatten(), reduction="sum")
        model.train()
        return float(total) / held_out[1:-1].numel()

    def state(self) -> dict[str, Tensor]:
        squares = {f"{name}/squares": tensor for name, tensor in self._squares.items()}
        return {**self._weights, **squares, "steps_done": torch.tensor(self.steps_done)}

    @torch.no_grad()
    def restore(self, saved: Mapping[str, Floats]) -> None:
        """An empty state leaves it at the start."""
        if saved:
            for name, tensor in self.state().items():
                tensor.copy_(torch.from_numpy(saved[name]))
            self.steps_done = int(saved["steps_done"])

    @torch.no_grad()
    def _update(self, weights: dict[str, Tensor], gradients: dict[str, Tensor], touched: Tensor) -> None:
        rate = self.recipe.rate((self.steps_done + 0.5) / self.total_steps)
        squares = self._squares | {name: self._squares[name].index_select(0, touched) for name in _TABLES}
        others = [name for name in weights if name != "embeddings"]
        for names, boost, decay in ((["embeddings"], _EMBEDDING_RATE, _EMBEDDING_DECAY), (others, 1, 0)):
            slopes = [gradients[name].contiguous() for name in names]
            steps = [torch.full((), float(self.steps_done), device=self.hardware.device) for _ in names]
            # Without momentum the first moment is the gradient itself.
            adam(
                [weights[name] for name in names], slopes, slopes, [squares[name] for name in names], [], steps,
                lr=rate * boost, beta1=0, beta2=0.99, eps=1e-8 * _LOSS_SCALE, weight_decay=decay,
                decoupled_weight_decay=True, fused=True, amsgrad=False, maximize=False,
            )  # fmt: skip
        for name in _TABLES:
            self._weights[name].index_copy_(0, touched, weights[name])
            self._squares[name].index_copy_(0, touched, squares[name])
