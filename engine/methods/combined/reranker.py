"""A small network that corrects the log odds that a candidate is right, from its features.

It is trained by cross-entropy on out-of-fold features, which makes the probability calibrated. It starts from no
correction, and the fewer the labels, the more it is held there.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from kindof.engine.arrays import Bools, Floats
from kindof.engine.store.disk import loading

_FILE = "rankers.safetensors"
_HIDDEN = 64
_STEPS = 1200
_BATCH = 512
_RESTRAINT = 2.0  # with less, some sets of ten labels made the lists worse than Consensus's


class Reranker(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.zeros(features))
        self.spread = nn.Buffer(torch.ones(features))
        self.direct = nn.Linear(features, 1)
        self.hidden = nn.Sequential(nn.Linear(features, _HIDDEN), nn.SiLU(), nn.Dropout(0.2), nn.Linear(_HIDDEN, 1))

    def forward(self, features: Tensor) -> Tensor:
        standard = (features - self.mean) / self.spread
        logits: Tensor = (self.direct(standard) + self.hidden(standard)).squeeze(-1)
        return logits

    @torch.no_grad()
    def probabilities(self, features: Floats, starts: Floats) -> Floats:
        corrections = self(torch.tensor(features, dtype=torch.float32))
        probabilities: Floats = (torch.from_numpy(starts) + corrections).sigmoid().numpy()
        return probabilities


def train(features: Floats, starts: Floats, is_right: Bools, term_count: int, seed: int) -> Reranker:
    torch.manual_seed(seed)
    inputs = torch.tensor(features, dtype=torch.float32)
    targets = torch.tensor(is_right, dtype=torch.float32)
    log_odds = torch.from_numpy(starts)
    network = Reranker(inputs.shape[1])
    for layer in (network.direct, network.hidden[-1]):
        for parameter in layer.parameters():
            nn.init.zeros_(parameter)
    network.mean.copy_(inputs.mean(0))
    network.spread.copy_(inputs.std(0, correction=0).clamp(min=0.05))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    steps = min(_STEPS, 100 + len(inputs) // 40)  # few labels get few steps, or it would learn them by heart
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 0.01 * (1 - step / steps)
        rows = torch.randint(len(inputs), (_BATCH,))
        optimizer.zero_grad()
        corrections = network(inputs[rows])
        loss = nn.functional.binary_cross_entropy_with_logits(log_odds[rows] + corrections, targets[rows])
        loss = loss + _RESTRAINT / term_count * corrections.var()  # a shift of them all changes no order
        loss.backward()
        optimizer.step()
    return network.eval()


def save_rerankers(rerankers: list[Reranker], folder: Path) -> None:
    save_file(nn.ModuleList(rerankers).state_dict(), folder / _FILE)


def load_rerankers(folder: Path, count: int) -> list[Reranker]:
    with loading(folder):
        weights = load_file(folder / _FILE)
        rerankers = [Reranker(len(weights["0.mean"])).eval() for _ in range(count)]
        nn.ModuleList(rerankers).load_state_dict(weights)
    return rerankers
