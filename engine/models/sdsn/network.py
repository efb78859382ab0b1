"""The Supervised Directional Similarity Network of Rei, Gerz and Vulić.

Each word gates the other's frozen vector, both are mapped to spaces of their own, and their product is graded.
Sparse features of the pair may join at the hidden layer.
"""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import SCALE
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.stored_weights import reading

_FILE = "networks.safetensors"
_BLOCK = 1024  # candidates at a time, which keeps the activations in the processor's cache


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
        self.dropout, self.gating = min(dropout, 1), gating
        if gating:
            self.term_gate, self.candidate_gate = nn.Linear(dim, dim), nn.Linear(dim, dim)
        self.term_mapping, self.candidate_mapping = nn.Linear(dim, mapping_dim), nn.Linear(dim, mapping_dim)
        self.hidden, self.output = nn.Linear(mapping_dim, hidden_dim), nn.Linear(hidden_dim, 1)
        self.slope = nn.Parameter(torch.ones(()))
        if features:
            self.sparse = nn.Linear(features, hidden_dim, bias=False)
            self.feature_mean = nn.Buffer(torch.zeros(features))
            self.feature_spread = nn.Buffer(torch.ones(features))

    def standardise(self, features: Tensor) -> None:
        """Sparse cosines are around 0.05, which the initial weights would hardly pass on."""
        self.feature_mean.copy_(features.mean(0))
        self.feature_spread.copy_(features.std(0, correction=0).clamp(min=1e-3))

    @torch.no_grad()
    def centre_on(self, grade: float) -> None:
        """Shift the output, so that what had this grade gets the middle of the scale. The order of pairs stays."""
        self.output.bias.sub_(torch.tensor(grade / SCALE).nan_to_num(0.5).logit(1e-6) / self.slope)

    def forward(self, terms: Tensor, candidates: Tensor, features: Tensor | None = None) -> Tensor:
        """Logits for two broadcastable batches of vectors. The grade is `SCALE * sigmoid(logit)`."""
        # Unit vectors have tiny components. These have a variance of 1, as the initial weights assume.
        terms, candidates = terms * terms.shape[-1] ** 0.5, candidates * terms.shape[-1] ** 0.5
        terms, candidates = (nn.functional.dropout(x, self.dropout, self.training) for x in (terms, candidates))
        if self.gating:
            terms, candidates = (
                terms * self.candidate_gate(candidates).sigmoid(),
                candidates * self.term_gate(terms).sigmoid(),
            )
        hidden = self.hidden(self.term_mapping(terms).tanh() * self.candidate_mapping(candidates).tanh())
        if features is not None:
            hidden = hidden + self.sparse(((features - self.feature_mean) / self.feature_spread).to(hidden.dtype))
        logits: Tensor = self.slope * self.output(hidden.tanh().float()).squeeze(-1).float()
        return logits

    def resident(self, vectors: Floats | Tensor) -> Tensor:
        """On the network's device and in its precision, for vectors that will be graded again and again."""
        return (vectors if isinstance(vectors, Tensor) else torch.tensor(vectors)).to(self.hidden.weight)

    @torch.no_grad()
    def grade(self, terms: Floats | Tensor, candidates: Floats | Tensor, features: Floats | None = None) -> Floats:
        """Grades from 0 to 10, one for each row. Either side may be a single vector, which then meets every row."""
        weight, size = self.hidden.weight, len(candidates if terms.ndim == 1 else terms)
        logits, rows = [], max(size, 1) if weight.is_cuda else _BLOCK
        for block in (slice(start, start + rows) for start in range(0, max(size, 1), rows)):
            sides = [self.resident(x[None] if x.ndim == 1 else x[block]) for x in (terms, candidates)]
            logits.append(self(*sides, None if features is None else torch.tensor(features[block]).to(weight.device)))
        grades: Floats = (SCALE * torch.cat(logits).sigmoid()).cpu().numpy().astype(np.float32)
        return grades


def save_networks(networks: list[SDSN], folder: Path) -> None:
    save_file(nn.ModuleList(networks).state_dict(), folder / _FILE)


def load_networks(folder: Path) -> list[SDSN]:
    with reading(folder):
        weights = load_file(folder / _FILE)
        mapping_dim, dim = weights["0.term_mapping.weight"].shape
        sizes, count = (
            (dim, mapping_dim, len(weights["0.hidden.bias"])),
            sum(name.endswith(".slope") for name in weights),
        )
        gating, features = "0.term_gate.bias" in weights, len(weights.get("0.feature_mean", ()))
        networks = [SDSN(*sizes, 0, gating, features).eval() for _ in range(count)]
        nn.ModuleList(networks).load_state_dict(weights)
    hardware = Hardware.choose()
    nn.ModuleList(networks).to(hardware.device)
    # bf16 halves the time of a query. The output layer stays in fp32, since coarse grades would tie.
    for layer in (layer for network in networks for layer in network.children() if layer is not network.output):
        layer.to(hardware.dtype)
    return networks
