"""A list's links as arrays. A link that is only proposed counts by its chance."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import torch
from torch import Tensor

MOST_PARENTS = 3  # of one concept, that speak for it
_DEEPEST = 12
_BLOCK = 4096


class Links:
    def __init__(self, parents: Tensor, weights: Tensor) -> None:
        """Both are (concepts, MOST_PARENTS). A weight of 0 pads."""
        self.parents = parents
        self.weights = weights

    @classmethod
    def of(cls, chances_by_row: Sequence[Mapping[int, float]]) -> "Links":
        """From each concept's parents' rows, with their chances."""
        padding = [0] * MOST_PARENTS
        parents = [[*chances, *padding][:MOST_PARENTS] for chances in chances_by_row]
        weights = [[*chances.values(), *padding][:MOST_PARENTS] for chances in chances_by_row]
        return cls(torch.tensor(parents), torch.tensor(weights, dtype=torch.float))

    def with_proposals(self, terms: Tensor, candidates: Tensor, chances: Tensor) -> "Links":
        """These links, and the likeliest candidates of each of `terms`."""
        count = min(MOST_PARENTS, chances.shape[1])
        best, places = chances.topk(count)
        parents = self.parents.clone()
        weights = self.weights.clone()
        parents[terms, :count] = candidates.gather(1, places)
        weights[terms, :count] = best
        return Links(parents, weights)

    def between(self, children: Tensor, parents: Tensor) -> Tensor:
        """The weight of each link, for rows that broadcast together."""
        return ((self.parents[children] == parents[..., None]) * self.weights[children]).sum(-1)

    @cached_property
    def children(self) -> Tensor:
        """How many each concept has."""
        return self.summed(torch.ones(len(self.parents)))

    @cached_property
    def two_steps(self) -> "Links":
        """From each concept to its grandparents."""
        weights = (self.weights[..., None] * self.weights[self.parents]).flatten(1)
        best, places = weights.topk(MOST_PARENTS)
        return Links(self.parents[self.parents].flatten(1).gather(1, places), best)

    def summed(self, values: Tensor) -> Tensor:
        """For each concept, the sum of its children's rows of `values`."""
        sums = torch.zeros(values.shape)
        for block in torch.arange(len(values)).split(_BLOCK):
            for place in range(MOST_PARENTS):
                weights = self.weights[block, place].view(-1, *[1] * (values.dim() - 1))
                sums.index_add_(0, self.parents[block, place], weights * values[block])
        return sums

    def depths(self) -> Tensor:
        depths = torch.zeros(len(self.parents))
        for _ in range(_DEEPEST):
            depths = self.weights[:, 0] * (1 + depths[self.parents[:, 0]])
        return depths
