"""The judge: the log odds that one thing is a kind of another, from a sentence encoder's vectors of the two.

It is the product of two towers' outputs, so a term meets thousands of classes in one matrix product. The term's tower
reads a name and a definition alike.
"""

import torch
from torch import Tensor, nn

from kindof.engine.arrays import Floats

_HIDDEN = 640
_SHARED = 128  # the width of the space in which the towers meet


def _tower(width: int, outputs: int) -> nn.Module:
    hidden = [nn.Linear(width, _HIDDEN), nn.GELU(), nn.Dropout(0.1)]
    return nn.Sequential(nn.LayerNorm(width), *hidden, nn.Linear(_HIDDEN, outputs))


class Judge(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.as_term = _tower(width, _SHARED)
        self.as_class = _tower(width, _SHARED + 1)  # the last output is the class's own bias

    def forward(self, terms: Tensor, class_outputs: Tensor) -> Tensor:
        """(terms, classes) log odds, from the terms' vectors and what `as_class` made of the classes'."""
        log_odds: Tensor = self.as_term(terms) @ class_outputs[:, :-1].T + class_outputs[:, -1]
        return log_odds

    @torch.no_grad()
    def class_outputs(self, vectors: Floats) -> Tensor:
        outputs: Tensor = self.as_class(torch.tensor(vectors))
        return outputs

    @torch.no_grad()
    def log_odds(self, term_vectors: Floats, class_outputs: Tensor) -> Floats:
        log_odds: Floats = self(torch.tensor(term_vectors), class_outputs).numpy()
        return log_odds
