"""The Supervised Directional Similarity Network of Rei, Gerz and Vulić, and its file of weights.

Each word gates the other's frozen vector, both are mapped to spaces of their own, and their product is graded.
Sparse features of the pair may join at the hidden layer.
"""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import SCALE
from kindof.engine.models.hardware import Hardware
from kindof.engine.store import disk

_FILE = "networks.safetensors"
_CPU_BLOCK = 1024  # pairs at a time, which keeps the activations in the processor's cache
_LEAST_SPREAD = 1e-3  # of a feature, so that a constant one is not divided by zero


class SDSN(nn.Module):
    def __init__(
        self,
        dim: int,
        mapping_dim: int = 300,
        hidden_dim: int = 100,
        dropout: float = 0.5,
        gating: bool = True,
        features: int = 0,
    ) -> None:
        super().__init__()
        self.dropout = min(dropout, 1)
        self.gating = gating
        # The layers draw their first weights in this order, so another order would change what a seed gives.
        if gating:
            self.term_gate = nn.Linear(dim, dim)
            self.candidate_gate = nn.Linear(dim, dim)
        self.term_mapping = nn.Linear(dim, mapping_dim)
        self.candidate_mapping = nn.Linear(dim, mapping_dim)
        self.hidden = nn.Linear(mapping_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, 1)
        self.slope = nn.Parameter(torch.ones(()))
        if features:
            self.sparse = nn.Linear(features, hidden_dim, bias=False)
            self.feature_mean = nn.Buffer(torch.zeros(features))
            self.feature_spread = nn.Buffer(torch.ones(features))

    def standardise(self, features: Tensor) -> None:
        """Take the mean and spread of the sparse features from a sample.

        Raw, the cosines are around 0.05, which the initial weights would hardly pass on.
        """
        self.feature_mean.copy_(features.mean(0))
        self.feature_spread.copy_(features.std(0, correction=0).clamp(min=_LEAST_SPREAD))

    @torch.no_grad()
    def centre_on(self, grade: float) -> None:
        """Shift the output, so that what had this grade gets the middle of the scale. The order of pairs stays."""
        share_of_scale = torch.tensor(grade / SCALE).nan_to_num(0.5)  # NaN shifts nothing
        self.output.bias.sub_(share_of_scale.logit(eps=1e-6) / self.slope)

    def forward(self, terms: Tensor, candidates: Tensor, features: Tensor | None = None) -> Tensor:
        """Logits for two broadcastable batches of unit vectors. The grade is `SCALE * sigmoid(logit)`."""
        terms = self._scale_and_drop(terms)
        candidates = self._scale_and_drop(candidates)
        if self.gating:
            gated_terms = terms * self.candidate_gate(candidates).sigmoid()
            candidates = candidates * self.term_gate(terms).sigmoid()
            terms = gated_terms

        mapped_terms = _tanh(self.term_mapping(terms))
        mapped_candidates = _tanh(self.candidate_mapping(candidates))
        hidden = self.hidden(mapped_terms * mapped_candidates)
        if features is not None:
            standardised = (features - self.feature_mean) / self.feature_spread
            hidden = hidden + self.sparse(standardised.to(hidden.dtype))

        outputs = self.output(_tanh(hidden).float()).squeeze(-1)
        logits: Tensor = self.slope * outputs.float()
        return logits

    def as_input(self, vectors: Floats | Tensor) -> Tensor:
        """The vectors on the network's device and in its precision. Keep the result if they are graded often."""
        tensor = vectors if isinstance(vectors, Tensor) else torch.tensor(vectors)
        return tensor.to(self.hidden.weight)

    @torch.no_grad()
    def grade(self, terms: Floats | Tensor, candidates: Floats | Tensor, features: Floats | None = None) -> Floats:
        """Grades from 0 to 10, one for each row. Either side may be a single vector, which then meets every row."""
        device = self.hidden.weight.device
        pair_count = len(candidates) if terms.ndim == 1 else len(terms)
        end = max(pair_count, 1)  # without pairs there is one empty block, which gives an empty result
        block_size = end if device.type == "cuda" else _CPU_BLOCK

        logits = []
        for start in range(0, end, block_size):
            block = slice(start, start + block_size)
            block_terms = self._block_of(terms, block)
            block_candidates = self._block_of(candidates, block)
            block_features = None if features is None else torch.tensor(features[block]).to(device)
            logits.append(self(block_terms, block_candidates, block_features))

        grades = SCALE * torch.cat(logits).sigmoid()
        return np.asarray(grades.cpu().numpy(), np.float32)

    def _scale_and_drop(self, vectors: Tensor) -> Tensor:
        # Unit vectors have tiny components. Scaled, they have a variance of 1, as the initial weights assume.
        scale: float = vectors.shape[-1] ** 0.5
        if not self.training:
            return vectors * scale
        # Drawing is slow, so the examples that go with one true pair, along the second axis, lose the same features.
        shape = (len(vectors), 1, vectors.shape[-1]) if vectors.ndim == 3 else vectors.shape
        return vectors * nn.functional.dropout(vectors.new_full(shape, scale), self.dropout)

    def _block_of(self, vectors: Floats | Tensor, block: slice) -> Tensor:
        return self.as_input(vectors[None] if vectors.ndim == 1 else vectors[block])


def _tanh(values: Tensor) -> Tensor:
    """On a processor, torch's sigmoid takes a third of its tanh's time. In bf16 this would round too coarsely."""
    if values.is_cpu and values.dtype == torch.float32:
        return (values * 2).sigmoid_().mul(2).sub_(1)
    return values.tanh()


def save_networks(networks: list[SDSN], folder: Path) -> None:
    save_file(nn.ModuleList(networks).state_dict(), folder / _FILE)


def load_networks(folder: Path) -> list[SDSN]:
    """The saved networks, ready to grade on this machine's best device."""
    with disk.loading(folder):
        weights = load_file(folder / _FILE)
        shape = _shape_of(weights)
        count = sum(name.endswith(".slope") for name in weights)
        networks = [SDSN(**shape, dropout=0).eval() for _ in range(count)]
        nn.ModuleList(networks).load_state_dict(weights)

    hardware = Hardware.choose()
    for network in networks:
        network.to(hardware.device)
        # bf16 halves the time of a query. The output layer stays in fp32, since coarse grades would tie.
        for layer in network.children():
            if layer is not network.output:
                layer.to(hardware.dtype)
    return networks


def _shape_of(weights: dict[str, Tensor]) -> dict[str, Any]:
    """The arguments of `SDSN` that give the layers and sizes of the saved networks, which are all alike."""
    mapping_dim, dim = weights["0.term_mapping.weight"].shape
    return {
        "dim": dim,
        "mapping_dim": mapping_dim,
        "hidden_dim": len(weights["0.hidden.bias"]),
        "gating": "0.term_gate.bias" in weights,
        "features": len(weights.get("0.feature_mean", ())),
    }
