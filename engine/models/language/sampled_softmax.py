"""Cross-entropy over a sample of the vocabulary that the whole batch shares."""

from typing import Any

import torch
from torch import Tensor


class NegativeSampler:
    """Systematic sampling in proportion to count^0.75.

    No word is drawn twice and the commonest are always drawn, so few negatives estimate the softmax well.
    With as many negatives as words, it is the full softmax.
    """

    def __init__(self, counts: Tensor, size: int) -> None:
        self.size = min(size or len(counts), len(counts))
        weights = counts.double().clamp(min=1) ** 0.75
        chances, certain = torch.ones_like(weights), torch.zeros_like(weights, dtype=torch.bool)
        while self.size < len(counts):
            chances = torch.where(certain, 1, weights * (self.size - certain.sum()) / weights[~certain].sum())
            if chances.max() <= 1:
                break
            certain |= chances > 1
        self.log_chances = chances.log().float()
        self._cumulative = chances.cumsum(0)
        self._strides = torch.arange(self.size, dtype=torch.float64, device=counts.device)

    def draw(self, offset: float) -> Tensor:
        """Word ids in rising order, for an offset uniform in (0, 1)."""
        return torch.searchsorted(self._cumulative, self._strides + offset).clamp(max=len(self._cumulative) - 1)


class _SampledLoss(torch.autograd.Function):
    """The gradient is written out, because autograd would copy the (tokens, negatives) matrix several times."""

    @staticmethod
    def forward(ctx: Any, z: Tensor, negatives: Tensor, offsets: Tensor, true_logits: Tensor, slots: Tensor) -> Tensor:
        logits = torch.addmm(offsets, z, negatives.T).scatter_(1, slots, true_logits)
        shares = logits.softmax(1)
        true_shares = shares.gather(1, slots).float()
        ctx.save_for_backward(z, negatives, shares.scatter_(1, slots, 0), true_shares)
        return -true_shares.clamp(min=1e-30).log().mean()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        z, negatives, shares, true_shares = ctx.saved_tensors
        scale = gradients[0] / len(z)
        return (
            (shares @ negatives).mul_(scale),
            (shares.T @ z).mul_(scale),
            shares.sum(0).mul_(scale),
            (true_shares - 1) * scale,
            None,
        )


def sampled_loss(
    z: Tensor, true_logits: Tensor, targets: Tensor, negatives: Tensor, vectors: Tensor, offsets: Tensor
) -> Tensor:
    """Mean loss of (tokens, dim) contexts. `vectors` and `offsets` (bias less log chance) belong to `negatives`."""
    # The true logit takes its own word's slot if that word was drawn, and else a spare slot at the end.
    slots = torch.searchsorted(negatives, targets).clamp(max=len(negatives) - 1)
    slots = torch.where(negatives[slots] == targets, slots, len(negatives))
    vectors = torch.nn.functional.pad(vectors.to(z.dtype), (0, 0, 0, 1))
    offsets = torch.nn.functional.pad(offsets.to(z.dtype), (0, 1), value=-1e4)
    loss: Tensor = _SampledLoss.apply(z, vectors, offsets, true_logits.to(z.dtype)[:, None], slots[:, None])  # type: ignore[no-untyped-call]
    return loss


def smoothing_loss(
    z: Tensor, true_logits: Tensor, vectors: Tensor, biases: Tensor, log_chances: Tensor, words: int
) -> Tensor:
    """What the loss gains for each unit of the target that is moved from the right word to all the others.

    That is the true logit less the others' mean logit, which is estimated from the negatives.
    """
    weights = (-log_chances).softmax(0)
    mean_logit = z.float().mean(0) @ (weights @ vectors.float()) + weights @ biases
    return (true_logits.float().mean() - mean_logit) * (words / (words - 1))
