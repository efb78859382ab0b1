"""All that Consensus has learnt, in one file. A run keeps a copy, so that a later release cannot change its answers."""

import json
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

from kindof.engine.arrays import Floats
from kindof.engine.models.consensus import WEIGHTS_FILE
from kindof.engine.models.consensus.judge import Judge
from kindof.engine.models.consensus.ranker import Ranker


@dataclass(frozen=True)
class Weights:
    judge: Judge
    classes: list[str]  # the common classes that the judge proposes from
    rankers: list[Ranker]  # fitted from different seeds

    def save(self, path: Path) -> None:
        sizes = {
            "width": self.judge.width,
            "features": self.rankers[0].features,
            "links": self.rankers[0].links,
            "rankers": len(self.rankers),
        }
        tensors = {name: tensor.half() for name, tensor in self._networks().state_dict().items()}
        save_file(tensors, path, {"contents": json.dumps({**sizes, "classes": self.classes})})

    @classmethod
    def shipped(cls) -> "Weights":
        with as_file(files("kindof.assets") / WEIGHTS_FILE) as path:
            return cls.load(path)

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with safe_open(path, "pt") as file:
            contents = json.loads(file.metadata()["contents"])
        rankers = [Ranker(contents["features"], contents["links"]) for _ in range(contents["rankers"])]
        weights = cls(Judge(contents["width"]), contents["classes"], rankers)
        networks = weights._networks()
        networks.load_state_dict(load_file(path))
        networks.eval().requires_grad_(False)
        return weights

    def log_odds(self, features: Floats, links: Floats) -> Floats:
        """For one shortlist: the rankers' mean log odds that each candidate is right."""
        inputs = torch.from_numpy(features)[None], torch.from_numpy(links)[None], torch.ones(1, len(features))
        with torch.no_grad():
            second_looks = [ranker(*inputs)[1][0] for ranker in self.rankers]
        mean: Floats = torch.stack(second_looks).mean(0).numpy()
        return mean

    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"judge": self.judge, "rankers": nn.ModuleList(self.rankers)})
