"""Train SDSN to rank: each true pair must outscore false ones with the same term.

The false pairs are of three kinds. Random candidates teach relatedness. Other terms' hypernyms stop it from
offering the commonest hypernyms for everything. The reversed pair teaches direction.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.sdsn.network import SDSN

_BATCH = 128  # true pairs
_RANDOM, _BORROWED = 3, 4  # false pairs of the first two kinds for each true one


@dataclass(frozen=True)
class Pairs:
    """Rows of a table of vectors."""

    terms: Ints
    hypernyms: Ints
    weights: Floats
    # Borrowed hypernyms are drawn by this power of their frequency. At 1, being a common one counts for nothing.
    flattening: float

    def __len__(self) -> int:
        return len(self.terms)


@dataclass(frozen=True)
class Table:
    vectors: Floats
    candidates: Ints  # the rows that random false pairs are drawn from
    features: Callable[[Ints, Ints], Floats] | None = None  # of pairs of rows


def train(
    model: SDSN,
    table: Table,
    sources: list[tuple[Pairs, float]],
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Checkpoint,
    on_step: Callable[[int], None],
) -> None:
    """`sources` are sets of true pairs, each with its share of every batch."""
    hardware = Hardware.choose()
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    vectors = torch.tensor(table.vectors, device=hardware.device)
    drawn = [_examples(pairs, table.candidates, steps, round(share * _BATCH), random) for pairs, share in sources]
    columns = [np.concatenate(part, 1) for part in zip(*drawn, strict=True)]
    terms, others, truth = (torch.from_numpy(column).to(hardware.device) for column in columns)
    model.to(hardware.device).train()
    optimizer = torch.optim.AdamW(model.parameters(), rate, fused=True)
    for step in checkpoint.steps(steps, model.state_dict(), optimizer, keep_last=True):
        optimizer.param_groups[0]["lr"] = rate * min(20 * (step + 1) / steps, 1 - step / steps)
        features = None
        if table.features:
            features = torch.tensor(table.features(columns[0][step], columns[1][step]), device=hardware.device)
        with hardware.autocast():
            logits = model(vectors[terms[step]], vectors[others[step]], features)
        # On validation terms this ranks better than the squared error that suits graded pairs.
        loss = functional.binary_cross_entropy_with_logits(logits, truth[step].float())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        on_step(step + 1)
    model.cpu().eval()


def _examples(
    pairs: Pairs, candidates: Ints, steps: int, size: int, random: np.random.Generator
) -> tuple[Ints, Ints, Bools]:
    """Terms, candidates and labels, each (steps, examples)."""
    chances = pairs.weights / pairs.weights.sum()
    true = random.choice(len(pairs), (steps, size, 1), p=chances)
    term, hypernym = pairs.terms[true], pairs.hypernyms[true]
    flattened = np.bincount(pairs.hypernyms, chances) ** pairs.flattening
    false = [
        random.choice(candidates, (steps, size, _RANDOM)),
        random.choice(len(flattened), (steps, size, _BORROWED), p=flattened / flattened.sum()),
    ]
    others = np.concatenate([hypernym, *false, term], 2)
    terms = np.concatenate([term.repeat(others.shape[2] - 1, 2), hypernym], 2)
    # A drawn pair may happen to be a true one.
    truth = np.isin(terms.astype(np.int64) << 32 | others, pairs.terms.astype(np.int64) << 32 | pairs.hypernyms)
    return terms.reshape(steps, -1), others.reshape(steps, -1), truth.reshape(steps, -1)
