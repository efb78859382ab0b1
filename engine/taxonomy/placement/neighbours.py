"""Each term's nearest concepts, and how much each of them should count."""

from dataclasses import dataclass

import torch
from torch import Tensor

from kindof.engine.taxonomy.placement import spaces

NEAREST = 40
_EXACT_PAIRS = 100_000_000  # beyond so many, each term is compared only with the cells of concepts that are near it
_CELL_SIZE = 500
_CELLS_SEARCHED = 8
_BLOCK = 256  # terms at a time
_SOLVED_TOGETHER = 32
_RIDGE = 0.25


@dataclass(frozen=True)
class Neighbours:
    rows: Tensor  # (terms, neighbours), the nearest first
    cosines: Tensor  # (terms, neighbours, spaces)
    weights: Tensor  # (terms, neighbours): the mixture of them that comes closest to the term

    def of(self, terms: Tensor | slice) -> "Neighbours":
        return Neighbours(self.rows[terms], self.cosines[terms], self.weights[terms])


def find(vectors: Tensor, terms: Tensor, among: Tensor) -> Neighbours:
    """`terms` and `among` are rows of `vectors`. No term is its own neighbour."""
    rows = _nearest(vectors.flatten(1), terms, among)
    cosines = []
    weights = []
    for block, block_rows in zip(terms.split(_SOLVED_TOGETHER), rows.split(_SOLVED_TOGETHER), strict=True):
        own = vectors[block].float()
        near = vectors[block_rows].float()
        block_cosines = spaces.products(near, own)

        # Ridge regression, so that ten near-copies of one concept count as one.
        flat = near.flatten(2)
        products = flat @ flat.mT / vectors.shape[1] + _RIDGE * torch.eye(rows.shape[1])
        cosines.append(block_cosines)
        weights.append(torch.linalg.solve(products, block_cosines.mean(-1)))
    return Neighbours(rows, torch.cat(cosines), torch.cat(weights))


def _nearest(vectors: Tensor, terms: Tensor, among: Tensor) -> Tensor:
    count = min(NEAREST, len(among) - int(torch.isin(terms, among).any()))
    best_rows = torch.zeros(len(terms), count, dtype=torch.long)
    best_products = torch.full((len(terms), count), -torch.inf)
    for askers, members in _cells(vectors, terms, among):
        member_vectors = vectors[members].float()
        for block in askers.split(_BLOCK):
            products = vectors[terms[block]].float() @ member_vectors.T
            products[terms[block, None] == members] = -torch.inf
            rows = torch.cat([best_rows[block], members.expand(len(block), -1)], 1)
            best_products[block], places = torch.cat([best_products[block], products], 1).topk(count)
            best_rows[block] = rows.gather(1, places)
    return best_rows


def _cells(vectors: Tensor, terms: Tensor, among: Tensor) -> list[tuple[Tensor, Tensor]]:
    """Groups of concepts, each with the places in `terms` of those that search it."""
    cell_count = len(among) // _CELL_SIZE
    if len(terms) * len(among) <= _EXACT_PAIRS or cell_count <= _CELLS_SEARCHED:
        return [(torch.arange(len(terms)), members) for members in among.split(4 * _CELL_SIZE)]

    def closest(rows: Tensor, count: int) -> Tensor:
        return torch.cat([(vectors[block].float() @ centres.T).topk(count).indices for block in rows.split(_BLOCK)])

    centres = vectors[among[::_CELL_SIZE][:cell_count]].float()
    for _ in range(3):  # rounds of k-means
        cells = closest(among, 1)[:, 0]
        sums = [vectors[among[cells == cell]].float().sum(0) for cell in range(cell_count)]
        centres = torch.nn.functional.normalize(torch.stack(sums))
    searched = closest(terms, _CELLS_SEARCHED)
    return [((searched == cell).any(1).nonzero()[:, 0], among[cells == cell]) for cell in range(cell_count)]
