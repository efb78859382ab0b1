"""How far figures can be trusted: bootstrap intervals, and a paired test. Both are seeded."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kindof.engine.arrays import Floats

_RESAMPLES = 1000
_SIGN_FLIPS = 5000
_TIE = 1e-9


@dataclass(frozen=True)
class PairedTest:
    difference: float  # first less second
    low: float
    high: float
    p_value: float  # two-sided
    wins: int
    ties: int
    losses: int


def interval(values: Floats) -> Floats:
    """The 95% percentile interval of the mean over the first axis, as (2, ...). NaN for fewer than two values."""
    if len(values) < 2:
        return np.full((2, *values.shape[1:]), np.nan)
    bounds: Floats = np.quantile(_resampling_weights(len(values)) @ values, [0.025, 0.975], axis=0)
    return bounds


def paired_test(first: Floats, second: Floats) -> PairedTest:
    """If two runs were equally good, each term's difference would be as likely to have the other sign."""
    differences = first - second
    changed = differences[np.abs(differences) > _TIE]
    signs = np.random.default_rng(0).integers(2, size=(_SIGN_FLIPS, len(changed)), dtype=np.int8) * 2 - 1
    as_extreme = int(np.count_nonzero(np.abs(signs @ changed) >= abs(changed.sum()) - _TIE))
    low, high = interval(differences).tolist()
    wins, losses = int((changed > 0).sum()), int((changed < 0).sum())
    p_value = (as_extreme + 1) / (_SIGN_FLIPS + 1)
    return PairedTest(float(differences.mean()), low, high, p_value, wins, len(differences) - len(changed), losses)


@lru_cache(64)
def _resampling_weights(size: int) -> Floats:
    return np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES).astype(np.float32) / size
