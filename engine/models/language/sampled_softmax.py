"""Cross-entropy over a sample of the vocabulary that the whole batch shares."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_COUNT_EXPONENT = 0.75
_EMPTY_SLOT_LOGIT = -1e4  # gets no share of a softmax
_ALIGNMENT = 8  # a GPU multiplies matrices fastest if their sides are multiples of this
_MIN_PROBABILITY = 1e-30  # keeps the loss finite


class NegativeSampler:
    """Systematic sampling in proportion to count^0.75.

    No word is drawn twice and the commonest are always drawn, so few negatives estimate the softmax well.
    With as many negatives as words, or a `size` of 0, it is the full softmax.
    """

    def __init__(self, counts: Tensor, size: int) -> None:
        self.size = min(size or len(counts), len(counts))
        weights = counts.double().clamp(min=1) ** _COUNT_EXPONENT
        chances = _inclusion_chances(weights, self.size)
        self.log_chances = chances.log().float()  # for each word, that it is among a draw
        self._cumulative_chances = chances.cumsum(0)
        self._grid = torch.arange(self.size, dtype=torch.float64, device=counts.device)

    def draw(self, offset: float) -> Tensor:
        """`size` word ids in rising order. The randomness is `offset`, which is uniform in (0, 1)."""
        ids = torch.searchsorted(self._cumulative_chances, self._grid + offset)
        return ids.clamp(max=len(self._cumulative_chances) - 1)


def _inclusion_chances(weights: Tensor, size: int) -> Tensor:
    """Chances that add up to `size`, in proportion to the weights except that none exceeds 1."""
    if size >= len(weights):
        return torch.ones_like(weights)
    certain = torch.zeros_like(weights, dtype=torch.bool)
    while True:
        draws_left = size - certain.sum()
        chances = torch.where(certain, 1, weights * draws_left / weights[~certain].sum())
        if chances.max() <= 1:
            return chances
        certain |= chances > 1


def sampled_loss(
    z: Tensor, true_logits: Tensor, targets: Tensor, negatives: Tensor, vectors: Tensor, offsets: Tensor
) -> Tensor:
    """The mean cross-entropy of each token's target word against the negatives.

    z            (tokens, dim)     context vectors
    true_logits  (tokens,)         the logit of each token's target
    targets      (tokens,)         word ids
    negatives    (negatives,)      word ids, in rising order
    vectors      (negatives, dim)  the negatives' embeddings
    offsets      (negatives,)      their biases, less the log of their chance of being drawn
    """
    # The true logit takes its own word's slot if that word was drawn, and else a spare slot at the end.
    spare_slot = len(negatives)
    slots = torch.searchsorted(negatives, targets).clamp(max=spare_slot - 1)
    slots = torch.where(negatives[slots] == targets, slots, spare_slot)
    empty_slots = _ALIGNMENT - len(negatives) % _ALIGNMENT
    vectors = functional.pad(vectors.to(z.dtype), (0, 0, 0, empty_slots))
    offsets = functional.pad(offsets.to(z.dtype), (0, empty_slots), value=_EMPTY_SLOT_LOGIT)

    true_logits = true_logits.to(z.dtype)[:, None]
    loss: Tensor = _SampledLoss.apply(z, vectors, offsets, true_logits, slots[:, None])  # type: ignore[no-untyped-call]
    return loss


class _SampledLoss(torch.autograd.Function):
    """The gradient is written out, because autograd would copy the (tokens, negatives) matrix several times."""

    @staticmethod
    def forward(ctx: Any, z: Tensor, vectors: Tensor, offsets: Tensor, true_logits: Tensor, slots: Tensor) -> Tensor:
        logits = torch.addmm(offsets, z, vectors.T)
        logits.scatter_(1, slots, true_logits)
        probabilities = logits.softmax(1)
        true_probabilities = probabilities.gather(1, slots).float()

        probabilities.scatter_(1, slots, 0)  # a target's gradient flows through `true_logits` instead
        ctx.save_for_backward(z, vectors, probabilities, true_probabilities)
        return -true_probabilities.clamp(min=_MIN_PROBABILITY).log().mean()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        z, vectors, probabilities, true_probabilities = ctx.saved_tensors
        scale = gradients[0] / len(z)
        z_gradient = (probabilities @ vectors).mul_(scale)
        vectors_gradient = (probabilities.T @ z).mul_(scale)
        offsets_gradient = probabilities.sum(0).mul_(scale)
        true_logits_gradient = (true_probabilities - 1) * scale
        return z_gradient, vectors_gradient, offsets_gradient, true_logits_gradient, None


def smoothing_loss(
    z: Tensor, true_logits: Tensor, vectors: Tensor, biases: Tensor, log_chances: Tensor, words: int
) -> Tensor:
    """What the loss gains for each unit of the target that is moved from the right word to all the others.

    That is the true logit less the others' mean logit, which is estimated from the negatives. `vectors`, `biases` and
    `log_chances` are the negatives', and `words` is the size of the vocabulary.
    """
    importance = (-log_chances).softmax(0)  # a negative that is seldom drawn stands for many words
    mean_logit = z.float().mean(0) @ (importance @ vectors.float()) + importance @ biases
    margin = true_logits.float().mean() - mean_logit
    return margin * (words / (words - 1))  # the factor takes the right word out of the mean
