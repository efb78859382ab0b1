"""How far figures can be trusted: bootstrap intervals, and a paired test. Both are seeded, so they never vary."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints

SIGNIFICANCE_LEVEL = 0.05
_RESAMPLES = 1000
_INTERVAL_QUANTILES = (0.025, 0.975)
_SIGN_FLIPS = 5000
_TIE = 1e-9  # a smaller difference is rounding


@dataclass(frozen=True)
class PairedTest:
    difference: float  # the first run's mean less the second's
    low: float  # the ends of that difference's 95% interval
    high: float
    p_value: float  # two-sided
    wins: int  # terms on which the first run is better
    ties: int
    losses: int


def interval(values: Floats) -> Floats:
    """The 95% percentile interval of the mean over the first axis, as (2, ...). NaN for fewer than two values."""
    if len(values) < 2:
        return np.full((2, *values.shape[1:]), np.nan)
    resampled_means = _resampling_weights(len(values)) @ values
    bounds: Floats = np.quantile(resampled_means, _INTERVAL_QUANTILES, axis=0)
    return bounds


def paired_test(first: Floats, second: Floats) -> PairedTest:
    """Compare two runs' figures for the same terms."""
    differences = first - second
    untied = differences[np.abs(differences) > _TIE]
    low, high = interval(differences).tolist()
    return PairedTest(
        difference=float(differences.mean()),
        low=low,
        high=high,
        p_value=_sign_flip_p_value(untied),
        wins=int((untied > 0).sum()),
        ties=len(differences) - len(untied),
        losses=int((untied < 0).sum()),
    )


def best_of_many_p_value(gains: Floats, chosen: int) -> float:
    """How often random signs let any option gain as clearly as the chosen one does (Westfall and Young's max-T test).

    `gains` is (terms, options): each option's figure less that of a common baseline. The test is one-sided.
    """
    gains = gains[np.abs(gains).max(axis=1) > _TIE]
    scaled = gains / np.maximum(np.linalg.norm(gains, axis=0), _TIE)  # so that luck favours every option alike
    luckiest = (_random_signs(len(gains)) @ scaled).max(axis=1)
    return _p_value(luckiest >= scaled[:, chosen].sum() - _TIE)


def _sign_flip_p_value(differences: Floats) -> float:
    """How often random signs give the differences a sum as far from zero as the real one.

    If two runs were equally good, each term's difference would be as likely to have the other sign.
    """
    flipped_sums = _random_signs(len(differences)) @ differences
    return _p_value(np.abs(flipped_sums) >= abs(differences.sum()) - _TIE)


def _random_signs(size: int) -> Ints:
    coins = np.random.default_rng(0).integers(2, size=(_SIGN_FLIPS, size), dtype=np.int8)
    return 2 * coins - 1


def _p_value(as_extreme: Bools) -> float:
    # The real signs count as one more draw, so that the p-value is never zero.
    return (int(np.count_nonzero(as_extreme)) + 1) / (_SIGN_FLIPS + 1)


@lru_cache(64)
def _resampling_weights(size: int) -> Floats:
    """(resamples, size): the share of each resample that each value makes up, so that one product gives all means."""
    equal_chances = np.full(size, 1 / size)
    times_drawn = np.random.default_rng(0).multinomial(size, equal_chances, _RESAMPLES)
    return times_drawn.astype(np.float32) / size
