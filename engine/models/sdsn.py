"""The Supervised Directional Similarity Network of Rei, Gerz and Vulić.

Each word gates the other's frozen vector, both are mapped to spaces of their own, and their product is graded.
"""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from kindof.engine.arrays import Floats
from kindof.engine.models.hardware import Hardware

SCALE = 10
_FILE = "networks.safetensors"
_BLOCK = 1024  # candidates at a time, which keeps the activations in the processor's cache


class SDSN(nn.Module):
    def __init__(self, dim: int, mapping_dim: int = 300, hidden_dim: int = 100, dropout: float = 0.5) -> None:
        super().__init__()
        self.dropout = dropout
        self.term_gate, self.candidate_gate = nn.Linear(dim, dim), nn.Linear(dim, dim)
        self.term_mapping, self.candidate_mapping = nn.Linear(dim, mapping_dim), nn.Linear(dim, mapping_dim)
        self.hidden, self.output = nn.Linear(mapping_dim, hidden_dim), nn.Linear(hidden_dim, 1)
        self.slope = nn.Parameter(torch.ones(()))

    def forward(self, terms: Tensor, candidates: Tensor) -> Tensor:
        """Logits for two broadcastable batches of vectors. The grade is `SCALE * sigmoid(logit)`."""
        # Unit vectors have tiny components. These have a variance of 1, as the initial weights assume.
        terms, candidates = terms * terms.shape[-1] ** 0.5, candidates * terms.shape[-1] ** 0.5
        terms, candidates = (nn.functional.dropout(x, self.dropout, self.training) for x in (terms, candidates))
        term = self.term_mapping(terms * self.candidate_gate(candidates).sigmoid()).tanh()
        candidate = self.candidate_mapping(candidates * self.term_gate(terms).sigmoid()).tanh()
        logits: Tensor = self.slope * self.output(self.hidden(term * candidate).tanh().float()).squeeze(-1).float()
        return logits

    @torch.no_grad()
    def grade(self, terms: Floats, candidates: Floats) -> Floats:
        """Grades from 0 to 10 of one term for many candidates, or of many terms for one candidate."""
        one, many = (terms, candidates) if terms.ndim == 1 else (candidates, terms)
        dtype = self.hidden.weight.dtype
        single, blocks = torch.tensor(one, dtype=dtype)[None], torch.tensor(many, dtype=dtype).split(_BLOCK)
        logits = torch.cat([self(single, block) if terms.ndim == 1 else self(block, single) for block in blocks])
        grades: Floats = (SCALE * logits.sigmoid()).numpy().astype(np.float32)
        return grades


def save_networks(networks: list[SDSN], folder: Path) -> None:
    save_file(nn.ModuleList(networks).state_dict(), folder / _FILE)


def load_networks(folder: Path) -> list[SDSN]:
    weights = load_file(folder / _FILE)
    mapping_dim, dim = weights["0.term_mapping.weight"].shape
    count = sum(name.endswith(".slope") for name in weights)
    networks = [SDSN(dim, mapping_dim, len(weights["0.hidden.bias"])).eval() for _ in range(count)]
    nn.ModuleList(networks).load_state_dict(weights)
    # bf16 halves the time of a query. The output layer stays in fp32, since coarse grades would tie.
    for layer in (layer for network in networks for layer in network.children() if layer is not network.output):
        layer.to(Hardware.choose("cpu").dtype)
    return networks
