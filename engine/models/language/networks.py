"""Networks that turn the words around a blank into a context vector z. Logits are `embeddings @ z + biases`.

A word never reaches its own z. One table of embeddings serves both input and output.
The attributes that hold layers and tables give the stored weights their names.
"""

import math
from typing import cast

import torch
from torch import Tensor, nn

_INITIAL_DEVIATION = 0.05  # of the embeddings, and of the mask that stands in for one


class ContextNetwork(nn.Module):
    """Its input is (length + 2, batch, dim): the positions that can be blanks, and one more word at each end."""

    embeddings: Tensor
    biases: Tensor

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        """`log_shares` is the logarithm of each word's share of the text, at which its bias starts."""
        super().__init__()
        # These are buffers and not parameters, because training updates them a few rows at a time.
        self.register_buffer("embeddings", torch.randn(len(log_shares), dim) * _INITIAL_DEVIATION)
        self.register_buffer("biases", log_shares.clone())
        # If not None, each batch of training starts from the states at which the last one ended.
        self.carried_states: dict[nn.LSTM, tuple[Tensor, Tensor]] | None = None

    def blanks(self, step: int) -> slice:
        """Which of the `length` inner positions are predicted at a step of training."""
        return slice(None)

    def forward(self, embedded: Tensor, step: int) -> Tensor:
        """(blanks, batch, dim): z at the positions `blanks(step)`."""
        before, after = self.sides(embedded)
        return before + after

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """What the words before and after each inner position add to z, each (length, batch, dim).

        A blank of several words takes the first side at its start, and the second at its end.
        """
        raise NotImplementedError

    def _run_lstm(self, lstm: nn.LSTM, embedded: Tensor) -> Tensor:
        if self.training and self.carried_states is not None:
            states, (hidden, cell) = lstm(embedded, self.carried_states.get(lstm))
            self.carried_states[lstm] = (hidden.detach(), cell.detach())
        else:
            states, _ = lstm(embedded)
        return cast(Tensor, states)


class LSTM(ContextNetwork):
    """An ordinary language model, which sees only the words before the blank."""

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__(log_shares, dim)
        self.rightward = nn.LSTM(dim, dim)

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        before = self._run_lstm(self.rightward, embedded[:-2])
        return before, torch.zeros_like(before)


class CBLSTM(ContextNetwork):
    """The contextual bidirectional LSTM: each direction stops one word short of the blank."""

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__(log_shares, dim)
        self.rightward = nn.LSTM(dim, dim)
        self.leftward = nn.LSTM(dim, dim)

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        backwards = embedded[2:].flip(0)
        if self.training and self.carried_states is not None:
            # The last word is the next batch's first blank, so it must stay out of the carried state.
            backwards = torch.cat([torch.zeros_like(backwards[:1]), backwards[1:]])
        before = self._run_lstm(self.rightward, embedded[:-2])
        after = self._run_lstm(self.leftward, backwards).flip(0)
        return before, after


class MaskedTransformer(ContextNetwork):
    """Every fourth word is masked and predicted, so four passes give all of a text's context vectors.

    Order comes from a fixed penalty on attention, which holds for windows of any length: each head prefers one offset.
    """

    STRIDE = 4
    _LAYERS = 2
    # For each head: the offset that it prefers, and its penalty for each word of distance from there
    _HEADS_WITH_MODIFIERS = ((-1, 3), (1, 3), (-2, 2), (2, 2), (-3, 0.5), (3, 0.5), (-1, 0.2), (1, 0.2))
    _INITIAL_OUTPUT_GAIN = 0.3

    head_offsets: Tensor  # (heads, 1, 1)
    head_penalties: Tensor

    def __init__(self, log_shares: Tensor, dim: int) -> None:
        super().__init__(log_shares, dim)
        self.mask = nn.Parameter(torch.randn(dim) * _INITIAL_DEVIATION)
        self.layers = nn.ModuleList(
            _TransformerLayer(dim, len(self._HEADS_WITH_MODIFIERS)) for _ in range(self._LAYERS)
        )
        self.norm = nn.LayerNorm(dim)
        nn.init.constant_(self.norm.weight, self._INITIAL_OUTPUT_GAIN)

        heads = torch.tensor(self._HEADS_WITH_MODIFIERS)
        self.register_buffer("head_offsets", heads[:, 0, None, None], persistent=False)
        self.register_buffer("head_penalties", heads[:, 1, None, None], persistent=False)

    def blanks(self, step: int) -> slice:
        return slice(step % self.STRIDE, None, self.STRIDE)

    def forward(self, embedded: Tensor, step: int) -> Tensor:
        masked = slice(1 + step % self.STRIDE, -1, self.STRIDE)  # `blanks(step)`, counted in the whole input
        states = embedded.transpose(0, 1).clone(memory_format=torch.contiguous_format)  # (batch, length + 2, dim)
        states[:, masked] = self.mask.to(states.dtype)

        bias = self._attention_bias(len(embedded)).to(states.dtype)
        for layer in self.layers:
            wanted = masked if layer is self.layers[-1] else slice(None)  # nothing reads the last layer's other states
            states = layer(states, bias, wanted)
        z: Tensor = self.norm(states).transpose(0, 1)
        return z

    def sides(self, embedded: Tensor) -> tuple[Tensor, Tensor]:
        """All of z is in the second side, so a blank of several words has only its last word masked."""
        after = torch.empty_like(embedded[2:])
        for step in range(self.STRIDE):
            after[self.blanks(step)] = self(embedded, step)
        return torch.zeros_like(after), after

    def _attention_bias(self, length: int) -> Tensor:
        """(1, heads, queries, keys)"""
        positions = torch.arange(length, device=self.head_offsets.device)
        key_offsets = positions - positions[:, None]
        distances = (key_offsets - self.head_offsets).abs()
        return (-self.head_penalties * distances)[None]


class _TransformerLayer(nn.Module):
    """Self-attention and then a feed-forward block, each normalised first and added to its input."""

    def __init__(self, dim: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        width = heads * math.ceil(dim / heads)
        self.norm = nn.LayerNorm(dim)
        self.out = nn.Linear(width, dim)
        self.queries = nn.Linear(dim, width, bias=False)
        self.keys = nn.Linear(dim, width, bias=False)
        self.values = nn.Linear(dim, width, bias=False)
        self.feed = nn.Sequential(nn.LayerNorm(dim), nn.Linear(dim, 2 * dim), nn.ReLU(), nn.Linear(2 * dim, dim))

    def forward(self, states: Tensor, bias: Tensor, wanted: slice) -> Tensor:
        """From (batch, positions, dim) to the new states of the `wanted` positions alone."""
        normed = self.norm(states)
        queries = self._split_heads(self.queries(normed[:, wanted]))
        keys = self._split_heads(self.keys(normed))
        values = self._split_heads(self.values(normed))

        # On a CPU, with such short windows, torch's fused attention makes training four times slower.
        scale = queries.shape[-1] ** -0.5
        attention = ((queries * scale) @ keys.mT + bias[:, :, wanted]).softmax(-1)
        attended = (attention @ values).transpose(1, 2).flatten(2)

        states = states[:, wanted] + self.out(attended)
        new_states: Tensor = states + self.feed(states)
        return new_states

    def _split_heads(self, projected: Tensor) -> Tensor:
        """From (batch, positions, width) to (batch, heads, positions, width / heads)."""
        by_head: Tensor = projected.unflatten(-1, (self.heads, -1))
        return by_head.transpose(1, 2)


NETWORKS: dict[str, type[ContextNetwork]] = {"cblstm": CBLSTM, "lstm": LSTM, "transformer": MaskedTransformer}
