"""A pretrained encoder that reads a pair as one short text, with a linear layer on the mean of its token states.

The embeddings and the lower layers stay frozen, which saves their backward pass, and only what was trained is stored.
"""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.pair_sets import SCALE, Pair
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.models.schedules import one_cycle
from kindof.engine.store import disk
from kindof.engine.store.artifacts import Artifact

_FILE = "weights.safetensors"
_HEAD_RATE = 1e-3  # the peak learning rate of the linear layer, which starts from zeros
_MOST_GRADIENT_NORM = 1
_GRADING_BATCH = 128


class PairEncoder(nn.Module):
    def __init__(self, model: Artifact, template: str, layers: int) -> None:
        """`template` has {term} and {candidate}. Only the top `layers` of the encoder are trained."""
        super().__init__()
        self._hardware = Hardware.choose()
        self._template = template
        self._transformer = Transformer(model, "AutoModel", trainable=True)
        self.encoder = self._transformer.model

        stack = _layer_stack(self.encoder)
        stack[-layers:].requires_grad_(True)
        for module in stack[:-layers].modules():
            if isinstance(module, nn.Linear):
                module.to(self._hardware.dtype)  # autocast would convert frozen weights again at every step

        self.head = nn.Linear(self.encoder.config.hidden_size, 1, device=self._hardware.device)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(self, texts: Sequence[str]) -> Tensor:
        """A logit for each text. The grade is `SCALE * sigmoid(logit)`."""
        with self._hardware.autocast():
            states = self._transformer.mean_states(texts)
        logits: Tensor = self.head(states).squeeze(-1)
        return logits

    def fit(
        self,
        pairs: Sequence[Pair],
        gold: Floats,
        settings: Any,
        seed: int,
        checkpoint: Checkpoint,
        on_step: Callable[[int, int, float], None],
    ) -> None:
        """Fine-tune by cross-entropy against the grade as a probability, which serves graded and yes/no pairs alike.

        `settings` has a rate, a batch and epochs. `on_step` is given the steps done, their total, and the loss.
        """
        texts = self._texts(pairs)
        targets = torch.tensor(gold / SCALE, dtype=torch.float32, device=self._hardware.device)
        batches = _shuffled_batches(len(texts), settings.batch, settings.epochs, seed)

        tuned = [weight for weight in self.encoder.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [{"params": tuned}, {"params": self.head.parameters()}]
        peak_rates = (settings.rate, _HEAD_RATE)
        optimizer = torch.optim.AdamW(groups, settings.rate, fused=True)

        for step in checkpoint.steps(len(batches), self._trained_weights(), optimizer):
            for group, peak_rate in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak_rate * one_cycle(step, len(batches))
            batch = batches[step]
            logits = self([texts[place] for place in batch])
            loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[batch])
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(tuned, _MOST_GRADIENT_NORM)
            optimizer.step()
            on_step(step + 1, len(batches), loss.item())

    @torch.no_grad()
    def grade(self, pairs: Sequence[Pair]) -> Floats:
        """Each pair's grade, from 0 to 10."""
        texts = self._texts(pairs)
        by_length = np.argsort([len(text) for text in texts], kind="stable")  # so that little is padded
        batch_count = math.ceil(len(texts) / _GRADING_BATCH)

        grades = np.zeros(len(pairs), np.float32)
        for batch in np.array_split(by_length, batch_count):
            logits = self([texts[place] for place in batch])
            grades[batch] = SCALE * logits.sigmoid().cpu().numpy()
        return grades

    def save(self, folder: Path) -> None:
        weights = {name: weight.detach().cpu().half() for name, weight in self._trained_weights().items()}
        save_file(weights, folder / _FILE)

    def load(self, folder: Path) -> None:
        with disk.loading(folder):
            stored = load_file(folder / _FILE)
            # Each is looked up by name, so that a missing one fails rather than staying untrained.
            weights = {name: stored[name] for name in self._trained_weights()}
            self.load_state_dict(weights, strict=False)

    def _texts(self, pairs: Sequence[Pair]) -> list[str]:
        shortened = self._transformer.shortened
        return [
            self._template.format(term=shortened(term), candidate=shortened(candidate)) for term, candidate in pairs
        ]

    def _trained_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}


def _layer_stack(encoder: Any) -> nn.ModuleList:
    """The encoder's layers, lowest first. Each architecture has its own name for them, so they are found by number."""
    for module in encoder.modules():
        if isinstance(module, nn.ModuleList) and len(module) == encoder.config.num_hidden_layers:
            return module
    raise KindofError("This model is no plain stack of encoder layers. Choose one like BERT or DeBERTa.")


def _shuffled_batches(pair_count: int, batch_size: int, epochs: int, seed: int) -> list[Ints]:
    """The places of the pairs in each step of all epochs, drawn ahead so that resumed training meets the same ones."""
    random = np.random.default_rng(seed)
    steps_per_epoch = math.ceil(pair_count / batch_size)
    batches: list[Ints] = []
    for _ in range(epochs):
        batches += np.array_split(random.permutation(pair_count), steps_per_epoch)
    return batches
