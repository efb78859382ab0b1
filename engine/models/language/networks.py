"""Networks that turn the words around a blank into a context vector z. Logits are `embeddings @ z + biases`.

A word never reaches its own z. One table serves input and output, which ties them.
"""

from typing import cast

import torch
from torch import Tensor, nn


class ContextNetwork(nn.Module):
    """Its input is (length + 2, batch, dim): the positions that can be blanks, and one more word at each end."""

    embeddings: Tensor
    biases: Tensor

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__()
        # Not parameters, because training updates them a few rows at a time.
        self.register_buffer("embeddings", torch.randn(len(log_shares), dim) * 0.05)
        self.register_buffer("biases", log_shares.clone())
        # If not None, each batch of training starts from the states at which the last one ended.
        self.carried: dict[nn.LSTM, tuple[Tensor, Tensor]] | None = None

    def blanks(self, step: int) -> slice:
        """Which inner positions are predicted at a step of training."""
        return slice(None)

    def forward(self, embedded: Tensor, step: int) -> Tensor:
        """z for `blanks(step)`."""
        before, after = self.sides(embedded)
        return before + after

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """Two terms, each (length, batch, dim). A span's z is the first at its start plus the second at its end."""
        raise NotImplementedError

    def _read(self, lstm: nn.LSTM, embedded: Tensor) -> Tensor:
        carried = self.carried if self.training and self.carried is not None else {}
        states, (last, cell) = lstm(embedded, carried.get(lstm))
        carried[lstm] = (last.detach(), cell.detach())
        return cast(Tensor, states)


class LSTM(ContextNetwork):
    """An ordinary language model, which sees only the words before the blank."""

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__(log_shares, dim)
        self.rightward = nn.LSTM(dim, dim)

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        before = self._read(self.rightward, embedded[:-2])
        return before, torch.zeros_like(before)


class CBLSTM(ContextNetwork):
    """The contextual bidirectional LSTM: each direction stops one word short of the blank."""

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__(log_shares, dim)
        self.rightward = nn.LSTM(dim, dim)
        self.leftward = nn.LSTM(dim, dim)

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        backwards = embedded[2:].flip(0)
        if self.training and self.carried is not None:  # the last word is the next batch's first blank
            backwards = torch.cat([torch.zeros_like(backwards[:1]), backwards[1:]])
        return self._read(self.rightward, embedded[:-2]), self._read(self.leftward, backwards).flip(0)


class MaskedTransformer(ContextNetwork):
    """Every fourth word is masked and predicted, so four passes give all of a text's context vectors.

    Order comes from a fixed penalty on attention, which holds for windows of any length: each head prefers one offset.
    """

    STRIDE = 4
    _HEADS = ((-1, 3), (1, 3), (-2, 2), (2, 2), (-3, 0.5), (3, 0.5), (-1, 0.2), (1, 0.2))  # offset, penalty a word
    penalties: Tensor

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__(log_shares, dim)
        self.mask = nn.Parameter(torch.randn(dim) * 0.05)
        self.layers = nn.ModuleList(_Layer(dim, len(self._HEADS)) for _ in range(2))
        self.norm = nn.LayerNorm(dim)
        nn.init.constant_(self.norm.weight, 0.3)
        self.register_buffer("penalties", torch.tensor(self._HEADS).T[..., None, None], persistent=False)

    def blanks(self, step: int) -> slice:
        return slice(step % self.STRIDE, None, self.STRIDE)

    def forward(self, embedded: Tensor, step: int) -> Tensor:
        blanks = slice(1 + step % self.STRIDE, -1, self.STRIDE)
        states = embedded.transpose(0, 1).clone(memory_format=torch.contiguous_format)  # (batch, length + 2, dim)
        states[:, blanks] = self.mask.to(states.dtype)
        places, (offsets, slopes) = torch.arange(len(embedded), device=states.device), self.penalties
        bias = (-slopes * (places - places[:, None] - offsets).abs()).to(states.dtype)[None]
        for layer in self.layers:  # of the last layer, only the blanks are needed
            states = layer(states, bias, blanks if layer is self.layers[-1] else slice(None))
        z: Tensor = self.norm(states).transpose(0, 1)
        return z

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """Only the last word of a span is masked."""
        after = torch.empty_like(embedded[2:])
        for step in range(self.STRIDE):
            after[self.blanks(step)] = self(embedded, step)
        return torch.zeros_like(after), after


class _Layer(nn.Module):
    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads, width = heads, heads * -(-dim // heads)
        self.norm, self.out = nn.LayerNorm(dim), nn.Linear(width, dim)
        self.queries, self.keys, self.values = (nn.Linear(dim, width, bias=False) for _ in range(3))
        self.feed = nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, 2 * dim), nn.ReLU(), nn.Linear(2 * dim, dim))

    def forward(self, states: Tensor, bias: Tensor, wanted: slice) -> Tensor:
        normed = self.norm(states)
        parts = self.queries(normed[:, wanted]), self.keys(normed), self.values(normed)
        queries, keys, values = (part.unflatten(-1, (self.heads, -1)).transpose(1, 2) for part in parts)
        # On a CPU, with such short windows, torch's fused attention makes training four times slower.
        attended = (queries * queries.shape[-1] ** -0.5 @ keys.mT + bias[:, :, wanted]).softmax(-1) @ values
        states = states[:, wanted] + self.out(attended.transpose(1, 2).flatten(2))
        result: Tensor = states + self.feed(states)
        return result


NETWORKS: dict[str, type[ContextNetwork]] = {"cblstm": CBLSTM, "lstm": LSTM, "transformer": MaskedTransformer}
