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

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import SCALE, Pair
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.models.schedules import one_cycle
from kindof.engine.models.stored_weights import reading
from kindof.engine.store.artifacts import Artifact

_FILE = "weights.safetensors"
_HEAD_RATE = 1e-3
_SCORING_BATCH = 128


class PairEncoder(nn.Module):
    def __init__(self, model: Artifact, template: str, layers: int) -> None:
        super().__init__()
        self._hardware, self._template = Hardware.choose(), template
        self._source = Transformer(model, "AutoModel", trainable=True)
        self.encoder = self._source.model
        depth = self.encoder.config.num_hidden_layers
        stacks = [part for part in self.encoder.modules() if isinstance(part, nn.ModuleList) and len(part) == depth]
        if not stacks:
            raise KindofError("This model is no plain stack of encoder layers. Choose one like BERT or DeBERTa.")
        stacks[0][-layers:].requires_grad_(True)
        for part in stacks[0][:-layers].modules():
            if isinstance(part, nn.Linear):
                part.to(self._hardware.dtype)  # autocast would convert frozen weights again at every step
        self.head = nn.Linear(self.encoder.config.hidden_size, 1, device=self._hardware.device)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def texts(self, pairs: Sequence[Pair]) -> list[str]:
        short = self._source.shortened
        return [self._template.format(term=short(term), candidate=short(candidate)) for term, candidate in pairs]

    def forward(self, texts: Sequence[str]) -> Tensor:
        """Logits. The grade is `SCALE * sigmoid(logit)`."""
        with self._hardware.autocast():
            states = self._source.mean_states(texts)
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
        """Cross-entropy against the grade as a probability, which serves graded and yes/no pairs alike."""
        texts, random = self.texts(pairs), np.random.default_rng(seed)
        targets = torch.tensor(gold / SCALE, dtype=torch.float32, device=self._hardware.device)
        tuned = [weight for weight in self.encoder.parameters() if weight.requires_grad]
        groups: list[dict[str, Any]] = [{"params": tuned}, {"params": self.head.parameters()}]
        optimizer = torch.optim.AdamW(groups, settings.rate, fused=True)
        steps = math.ceil(len(texts) / settings.batch)
        batches = [b for _ in range(settings.epochs) for b in np.array_split(random.permutation(len(texts)), steps)]
        for step in checkpoint.steps(len(batches), self._trained(), optimizer):
            batch, share = batches[step], one_cycle(step, len(batches))
            for group, peak in zip(optimizer.param_groups, (settings.rate, _HEAD_RATE), strict=True):
                group["lr"] = peak * share
            loss = nn.functional.binary_cross_entropy_with_logits(self([texts[n] for n in batch]), targets[batch])
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(tuned, 1)
            optimizer.step()
            on_step(step + 1, len(batches), loss.item())

    @torch.no_grad()
    def grade(self, pairs: Sequence[Pair]) -> Floats:
        texts, grades = self.texts(pairs), np.zeros(len(pairs), np.float32)
        order = np.argsort(list(map(len, texts)), kind="stable")  # so that little is padded
        for batch in np.array_split(order, math.ceil(len(order) / _SCORING_BATCH)):
            grades[batch] = SCALE * self([texts[n] for n in batch]).sigmoid().cpu().numpy()
        return grades

    def save(self, folder: Path) -> None:
        save_file({name: weight.detach().cpu().half() for name, weight in self._trained().items()}, folder / _FILE)

    def load(self, folder: Path) -> None:
        with reading(folder):
            stored = load_file(folder / _FILE)
            self.load_state_dict({name: stored[name] for name in self._trained()}, strict=False)

    def _trained(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}
