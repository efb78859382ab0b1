"""The ranker: from a shortlist's features to the log odds that each candidate is a true hypernym.

It looks twice. The first look rates each candidate alone. The second adds what the likely ones say of it, through
each link between candidates: if "enzyme" is likely, so is what an enzyme is a kind of.
"""

import torch
from torch import Tensor, nn

_HIDDEN = 96
_LEAST_SPREAD = 0.05  # so that a feature that hardly varied in fitting is not blown up


def _layer(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.SiLU(), nn.Dropout(0.1))


class Ranker(nn.Module):
    def __init__(self, features: int, links: int) -> None:
        super().__init__()
        self.features = features
        self.links = links
        self.mean = nn.Buffer(torch.zeros(features))
        self.spread = nn.Buffer(torch.ones(features))
        self.read = nn.Sequential(_layer(features), _layer(_HIDDEN))
        self.first_look = nn.Linear(_HIDDEN, 1)
        self.second_look = nn.Sequential(_layer(_HIDDEN + 2 * links + 3), nn.Linear(_HIDDEN, 1))

    def standardise(self, features: Tensor) -> None:
        self.mean.copy_(features.mean(0))
        self.spread.copy_(features.std(0).clamp(min=_LEAST_SPREAD))

    def forward(self, features: Tensor, links: Tensor, is_real: Tensor) -> tuple[Tensor, Tensor]:
        """The (terms, candidates) log odds after the first look and after the second.

        Args:
            features: (terms, candidates, features), with the leaders first.
            links: (terms, candidates, leaders, links): how strongly each leader speaks for each candidate.
            is_real: (terms, candidates); false for padding.
        """
        hidden = self.read((features - self.mean) / self.spread)
        first = self.first_look(hidden).squeeze(-1)
        chances = first.sigmoid().detach() * is_real

        of_leaders = chances[:, None, : links.shape[2], None]
        support = links[:, :, : of_leaders.shape[2]] * of_leaders  # a short list has fewer leaders
        best = chances.amax(1, keepdim=True).expand_as(chances)
        total = chances.sum(1, keepdim=True).expand_as(chances)
        standing = torch.stack([chances, best, total.log1p()], -1)

        seen = torch.cat([hidden, support.amax(2), support.sum(2).log1p(), standing], -1)
        return first, first + self.second_look(seen).squeeze(-1)
