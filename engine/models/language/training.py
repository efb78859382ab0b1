"""The fast training recipe. It needs only torch and numpy, so it runs on a bare GPU machine.

A step reads and updates only the embedding rows that its batch touches, so its cost does not grow with the
vocabulary. The optimiser is Adam without momentum, which suits rows that are seldom touched.
Everything random follows from the seed and the step, so a resumed run equals an unbroken one.

Under torchrun every process draws the same batch, takes its share of the windows, and makes the same update.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.nn import functional
from torch.optim.adam import adam

from kindof.engine.arrays import Floats, Ints
from kindof.engine.errors import KindofError
from kindof.engine.models.hardware import Hardware, reuse_freed_memory
from kindof.engine.models.language.cuda_graphs import Replayed
from kindof.engine.models.language.networks import NETWORKS, ContextNetwork
from kindof.engine.models.language.sampled_softmax import NegativeSampler, sampled_loss, smoothing_loss
from kindof.engine.models.language.windows import ResidentText, Windows
from kindof.engine.text.markers import UNKNOWN_ID

Tensors = dict[str, Tensor]  # by the names in the network's state_dict

_TABLES = ("embeddings", "biases")  # the weights that have a row for each word
_WARM_UP = 0.05  # a share of training
_ANNEALING_STEPS = 5
_EMBEDDING_RATE = 4  # times the network's rate, since most rows get few updates
_EMBEDDING_DECAY = 0.1
_LOSS_SCALE = 1024  # autocast may run cuDNN's LSTM in fp16, where the gradients of a mean would vanish
_ADAM_BETA2 = 0.99
_ADAM_EPSILON = 1e-8 * _LOSS_SCALE
_STEP_STREAM = 2  # part of the seed, which keeps a step's random numbers apart from the shuffles of the windows
_HELD_OUT_BATCH = 16  # windows; each of their tokens has a logit for every word


@dataclass(frozen=True)
class Recipe:
    """A language model's settings, with nothing left automatic."""

    words: int  # the size of the vocabulary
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
            halvings = int(share * _ANNEALING_STEPS)
            return self.learning_rate * 0.5**halvings
        rising = share / _WARM_UP
        falling = (1 - share) / (1 - _WARM_UP)
        return self.learning_rate * min(rising, falling)


class _BatchLoss(nn.Module):
    """The loss of one batch.

    Its parameters are the network's and a copy of the batch's rows of the two tables. Their gradients are all that
    processes must exchange.
    """

    def __init__(
        self, network: ContextNetwork, rows: int, sampler: NegativeSampler, smoothing: float, hardware: Hardware
    ) -> None:
        super().__init__()
        # The network itself is no submodule, or its whole tables would be sent to every process at every step.
        self.network_weights = nn.ParameterList(network.parameters())
        self._read = network.forward
        self._blanks = network.blanks
        self.embeddings = nn.Parameter(torch.zeros(rows, network.embeddings.shape[1], device=hardware.device))
        self.biases = nn.Parameter(torch.zeros(rows, device=hardware.device))
        self._sampler = sampler
        self._smoothing = smoothing
        self._hardware = hardware

    def forward(self, windows: Tensor, negatives: Tensor, row_of_word: Tensor, mask_draw: int) -> Tensor:
        """`windows` (window + 2, batch) and `negatives` hold word ids. `row_of_word` finds those in the copied rows."""
        dtype = self._hardware.dtype
        rows = row_of_word[torch.cat([windows.flatten(), negatives])]
        sizes = [windows.numel(), len(negatives)]
        vectors, negative_vectors = self.embeddings.index_select(0, rows).to(dtype).split(sizes)
        biases, negative_biases = self.biases.index_select(0, rows).split(sizes)
        vectors = vectors.view(*windows.shape, -1)
        biases = biases.view_as(windows)

        with self._hardware.autocast():
            z = self._read(vectors, mask_draw).to(dtype)  # (blanks, batch, dim)

        blanks = self._blanks(mask_draw)
        targets = windows[1:-1][blanks].flatten()
        target_vectors = vectors[1:-1][blanks]
        target_biases = biases[1:-1][blanks]
        true_logits = ((z * target_vectors).sum(-1) + target_biases).flatten()

        z = z.flatten(0, 1)
        log_chances = self._sampler.log_chances[negatives]
        loss = sampled_loss(z, true_logits, targets, negatives, negative_vectors, negative_biases - log_chances)
        if self._smoothing:
            vocabulary = len(row_of_word)
            smoothing = smoothing_loss(z, true_logits, negative_vectors, negative_biases, log_chances, vocabulary)
            loss = loss + self._smoothing * smoothing
        return loss


class Trainer:
    """Trains `model`, one `step()` at a time, until `steps_done` reaches `total_steps`."""

    def __init__(self, tokens: Ints, counts: Ints, recipe: Recipe, hardware: Hardware) -> None:
        self.recipe = recipe
        self.hardware = hardware
        device = hardware.device
        reuse_freed_memory()

        word_counts = _vocabulary_counts(counts, recipe.words)
        self.model = _new_network(recipe, word_counts).to(device)
        self._weights: Tensors = self.model.state_dict(keep_vars=True)
        self._second_moments = {name: torch.zeros_like(tensor) for name, tensor in self._weights.items()}

        self._sampler = NegativeSampler(word_counts.to(device), recipe.negatives)
        text = ResidentText(tokens, recipe.words, device)
        self._windows = Windows(text, recipe.window, recipe.batch, recipe.carry_state, recipe.seed, device)
        self.total_steps = math.ceil(recipe.epochs * self._windows.steps_per_epoch)
        self.steps_done = 0

        batch = self._windows.batch
        self.processes = distributed.get_world_size() if distributed.is_initialized() else 1
        self._share, self._share_weight = _share_of_batch(batch, self.processes)

        # Whether a word gets a copied row for each of its occurrences in a batch. Without its repeats a batch has a
        # varying number of rows: a GPU would be waited for to learn it, and DistributedDataParallel needs it fixed.
        self.keep_repeats = hardware.on_gpu or self.processes > 1
        self._row_of_word = torch.zeros(recipe.words, dtype=torch.int64, device=device)
        rows = batch * (recipe.window + 2) + self._sampler.size
        self._batch_loss = _BatchLoss(self.model, rows, self._sampler, recipe.smoothing, hardware)
        self._compute_loss: nn.Module = self._batch_loss
        if self.processes > 1:
            self._compute_loss = nn.parallel.DistributedDataParallel(self._batch_loss)

        # A graph can hold neither the exchange between processes, nor carried states, which each epoch drops.
        self.replays = device.type == "cuda" and self.processes == 1 and not recipe.carry_state
        self._graphs: dict[int | None, Replayed] = {}  # by the first blank, which a masking network varies

    def step(self) -> Tensor:
        """Train on one batch. The loss stays on the device, so that a GPU is not waited for."""
        starts_epoch = self.steps_done % self._windows.steps_per_epoch == 0
        if starts_epoch and self.model.carried_states:
            self.model.carried_states.clear()

        windows = self._windows.at(self.steps_done)
        random = np.random.default_rng([self.recipe.seed, _STEP_STREAM, self.steps_done])
        negatives = self._sampler.draw(random.uniform(1e-6, 1))
        mask_draw = int(random.integers(2**16))  # decides which words a masking network predicts

        rate = self._number(self.recipe.rate((self.steps_done + 0.5) / self.total_steps))
        loss = self._learner(mask_draw)(windows, negatives, rate, self._number(self.steps_done))
        self.steps_done += 1
        return loss

    @torch.no_grad()
    def held_out_loss(self) -> float:
        """Nats a token under the full softmax, on windows that are never predicted in training."""
        model = self.model
        held_out = self._windows.held_out()
        total = torch.zeros((), device=self.hardware.device)

        model.eval()
        with self.hardware.autocast():
            for windows in held_out.split(_HELD_OUT_BATCH, dim=1):
                before, after = model.sides(model.embeddings[windows].to(self.hardware.dtype))
                z = (before + after).flatten(0, 1)
                logits = functional.linear(z, model.embeddings, model.biases)
                total += functional.cross_entropy(logits, windows[1:-1].flatten(), reduction="sum")
        model.train()
        return float(total) / held_out[1:-1].numel()

    def state(self) -> Tensors:
        """What a checkpoint must hold. The weights and moments are the trainer's own tensors, not copies."""
        second_moments = {f"{name}/squares": tensor for name, tensor in self._second_moments.items()}
        return {**self._weights, **second_moments, "steps_done": torch.tensor(self.steps_done)}

    @torch.no_grad()
    def restore(self, saved: Mapping[str, Floats]) -> None:
        """Go on from a saved `state()`. An empty one leaves training at its start."""
        if not saved:
            return
        for name, tensor in self.state().items():
            tensor.copy_(torch.from_numpy(saved[name]))
        self.steps_done = int(saved["steps_done"])

    def _number(self, value: float) -> Tensor:
        """A graph would keep a plain number as it was when recorded."""
        return torch.full((), value, dtype=torch.float32, device=self.hardware.device)

    def _learner(self, mask_draw: int) -> Callable[..., Tensor]:
        learn = partial(self._learn, mask_draw)
        if not self.replays:
            return learn
        first_blank = self.model.blanks(mask_draw).start
        if first_blank not in self._graphs:
            self._graphs[first_blank] = Replayed(learn)
        return self._graphs[first_blank]

    def _learn(self, mask_draw: int, windows: Tensor, negatives: Tensor, rate: Tensor, steps_done: Tensor) -> Tensor:
        """Update the weights from one batch, and return its loss."""
        ids = torch.cat([windows.flatten(), negatives])
        touched = ids if self.keep_repeats else ids.unique()
        self._batch_loss.zero_grad()
        weights = self._copy_rows(touched)

        loss: Tensor = self._compute_loss(windows[:, self._share], negatives, self._row_of_word, mask_draw)
        (loss * (_LOSS_SCALE * self._share_weight)).backward()
        gradients = self._gradients(weights, touched)

        self._update(weights, gradients, touched, rate, steps_done)
        return loss.detach()

    def _copy_rows(self, touched: Tensor) -> Tensors:
        """Copy the touched words' rows to the batch's loss. Returns all weights, with these in place of the tables."""
        rows = torch.arange(len(touched), device=touched.device)
        # A word that is repeated is always looked up in the first of its rows.
        self._row_of_word.scatter_reduce_(0, touched, rows, "amin", include_self=False)

        weights = dict(self._weights)
        for name in _TABLES:
            weights[name] = getattr(self._batch_loss, name)
            weights[name].data = self._weights[name].index_select(0, touched)
        return weights

    def _gradients(self, weights: Tensors, touched: Tensor) -> Tensors:
        """The gradients of the last backward pass."""
        gradients = {name: tensor.grad for name, tensor in weights.items() if tensor.grad is not None}
        if self.keep_repeats:
            # A word's first row took its whole gradient. All its rows are written back, so all must change alike.
            first_rows = self._row_of_word[touched]
            for name in _TABLES:
                gradients[name] = gradients[name].index_select(0, first_rows)
        return gradients

    @torch.no_grad()
    def _update(self, weights: Tensors, gradients: Tensors, touched: Tensor, rate: Tensor, steps_done: Tensor) -> None:
        """Take a step of Adam, and write the touched rows back to the tables."""
        second_moments = dict(self._second_moments)
        for name in _TABLES:
            second_moments[name] = self._second_moments[name].index_select(0, touched)

        def update(names: list[str], rate: Tensor, decay: float) -> None:
            named_gradients = [gradients[name].contiguous() for name in names]
            adam(
                params=[weights[name] for name in names],
                grads=named_gradients,
                exp_avgs=named_gradients,  # without momentum the first moment is the gradient itself
                exp_avg_sqs=[second_moments[name] for name in names],
                max_exp_avg_sqs=[],
                state_steps=list(steps_done.repeat(len(names))),  # it adds 1 to each
                lr=rate,
                beta1=0,
                beta2=_ADAM_BETA2,
                eps=_ADAM_EPSILON,
                weight_decay=decay,
                decoupled_weight_decay=True,
                fused=True,
                amsgrad=False,
                maximize=False,
            )

        update(["embeddings"], rate * _EMBEDDING_RATE, _EMBEDDING_DECAY)
        update([name for name in weights if name != "embeddings"], rate, decay=0)

        for name in _TABLES:
            self._weights[name].index_copy_(0, touched, weights[name])
            self._second_moments[name].index_copy_(0, touched, second_moments[name])


def _vocabulary_counts(counts: Ints, vocabulary: int) -> Tensor:
    """The counts of the first `vocabulary` ids. All rarer words count as the unknown word."""
    word_counts = torch.tensor(counts[:vocabulary], dtype=torch.float64)
    word_counts[UNKNOWN_ID] += int(counts[vocabulary:].sum())
    return word_counts


def _new_network(recipe: Recipe, word_counts: Tensor) -> ContextNetwork:
    log_shares = (word_counts.clamp(min=1) / word_counts.sum()).log().float()
    torch.manual_seed(recipe.seed)
    network = NETWORKS[recipe.network](log_shares, recipe.dim)
    if recipe.carry_state:
        network.carried_states = {}
    return network


def _share_of_batch(batch: int, processes: int) -> tuple[slice, float]:
    """Which windows of each batch this process takes, and the weight of its loss, since shares may differ in size."""
    if processes > batch:
        raise KindofError(f"A batch of {batch} windows cannot feed {processes} processes. Raise batch.")
    rank = distributed.get_rank() if distributed.is_initialized() else 0
    window_count = len(range(rank, batch, processes))
    return slice(rank, None, processes), window_count * processes / batch
