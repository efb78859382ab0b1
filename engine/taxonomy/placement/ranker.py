"""The chance of each shortlisted parent, from small networks. They ship fitted, and go on to learn a list's links."""

import copy
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from importlib.resources import as_file, files
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from kindof.engine.models.consensus.ranker import Ranker
from kindof.engine.taxonomy.placement.features import Cases

WEIGHTS_FILE = "placement.safetensors"
_BATCH = 32
_EPOCHS = 4  # over a list's own links
_RATE = 3e-3
_FULL_RATE_FROM = 1000  # examples; fewer move the weights less
_TEMPERATURE = 1.1  # the networks are a little too sure of terms that they were not fitted on
_IMPOSSIBLE = -1e4


class Examples(NamedTuple):
    features: Tensor
    relations: Tensor
    is_real: Tensor
    is_right: Tensor  # (terms, candidates + 1); the last is "none of these"

    @classmethod
    def of(cls, cases: Cases, is_parent: Tensor) -> "Examples":
        is_parent = is_parent & cases.is_real
        is_right = torch.cat([is_parent, ~is_parent.any(1, keepdim=True)], 1)
        return cls(cases.features, cases.relations, cases.is_real, is_right)

    @classmethod
    def joined(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*map(torch.cat, zip(*parts, strict=True)))


@dataclass(frozen=True)
class Weights:
    networks: Sequence[Ranker]  # fitted from different seeds
    generality: Tensor  # see `Profiles`
    groups: Tensor  # see `GroupFinder`

    @classmethod
    def shipped(cls) -> "Weights":
        with as_file(files("kindof.assets") / WEIGHTS_FILE) as path:
            return cls.load(path)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with safe_open(path, "pt") as file:
            features, relations, count = json.loads(file.metadata()["sizes"])
        networks = [Ranker(features, relations).eval() for _ in range(count)]
        tensors = load_file(path)
        generality = tensors.pop("generality").float()
        groups = tensors.pop("groups").float()
        nn.ModuleList(networks).load_state_dict(tensors)
        return cls(networks, generality, groups)

    def save(self, path: Path) -> None:
        tensors = {**nn.ModuleList(self.networks).state_dict(), "generality": self.generality, "groups": self.groups}
        sizes = [self.networks[0].features, self.networks[0].links, len(self.networks)]
        save_file({name: tensor.half() for name, tensor in tensors.items()}, path, {"sizes": json.dumps(sizes)})

    @torch.no_grad()
    def chances(self, cases: Cases) -> Tensor:
        """(terms, candidates). What a row lacks of 1 is the chance that the parent is not on the shortlist."""
        looks = [_log_chances(network, cases.features, cases.relations, cases.is_real) for network in self.networks]
        return (torch.stack([second for _, second in looks]) / _TEMPERATURE).softmax(-1).mean(0)[:, :-1]

    def tuned(self, examples: Examples) -> "Weights":
        size = len(examples.features)
        rate = _RATE * min(1, size / _FULL_RATE_FROM) ** 0.5
        networks = [copy.deepcopy(network) for network in self.networks]
        for seed, network in enumerate(networks):
            train(network, examples, _EPOCHS, rate, seed)
        return replace(self, networks=networks)


def train(network: Ranker, examples: Examples, epochs: int, rate: float, seed: int) -> None:
    """Raise the chance that the chosen parent is any of the right ones."""
    optimizer = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    with torch.random.fork_rng([]), torch.enable_grad():
        torch.manual_seed(seed)
        batches = [batch for _ in range(epochs) for batch in torch.randperm(len(examples.features)).split(_BATCH)]
        network.train()
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 10, 1 - step / len(batches))
            features, relations, is_real, is_right = (part[batch] for part in examples)
            looks = _log_chances(network, features, relations, is_real)
            first, second = (-look.masked_fill(~is_right, _IMPOSSIBLE).logsumexp(1).mean() for look in looks)
            optimizer.zero_grad()
            (0.3 * first + second).backward()
            optimizer.step()
    network.eval()


def _log_chances(network: Ranker, features: Tensor, relations: Tensor, is_real: Tensor) -> list[Tensor]:
    """After the network's first look and its second. "None of these" comes last, and always has a logit of 0."""
    looks = network(features.float(), relations.float(), is_real)
    return [nn.functional.pad(look.masked_fill(~is_real, _IMPOSSIBLE), (0, 1)).log_softmax(1) for look in looks]
