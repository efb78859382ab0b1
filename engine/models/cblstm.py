"""The contextual bidirectional LSTM: it predicts each word from the words on both sides of it."""

import torch
from torch import Tensor, nn


class CBLSTM(nn.Module):
    """Logits are `embeddings @ z + biases`. One table serves input and output, which ties them."""

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.randn(len(log_shares), dim) * 0.05)
        self.biases = nn.Parameter(log_shares.clone())
        self.rightward = nn.LSTM(dim, dim)
        self.leftward = nn.LSTM(dim, dim)

    def forward(self, embedded: Tensor) -> Tensor:
        """(length + 2, batch, dim) -> z for the inner positions, (length, batch, dim).

        Each direction stops one word short of the blank, so a word never reaches its own z.
        """
        before, after = self.sides(embedded)
        return before + after

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """The two terms of z: the states that have read up to each inner position, from the left and from the right."""
        before, _ = self.rightward(embedded[:-2])
        after, _ = self.leftward(embedded[2:].flip(0))
        return before, after.flip(0)
