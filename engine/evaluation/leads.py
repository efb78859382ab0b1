"""Statistics of answers that are either right or wrong: a share's interval, and one run's lead over another.

They stay valid on a few dozen terms, where the bootstrap's intervals are too narrow.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, betaincinv

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.evaluation.significance import SIGNIFICANCE_LEVEL

CLOSE_POINTS = 5  # a smaller difference does not matter
MOST_TERMS = 500  # nobody would judge more to choose a run
_MORE_TERMS = (10, 20, 30, 40, 50, 75, 100, 150, 200, 300, 400, MOST_TERMS)
_SETTLING_CHANCE = 0.8
_FUTURES = 1000
_TAIL = SIGNIFICANCE_LEVEL / 2
_STANDARD_ERRORS = 1.96  # from the middle of a 95% interval to its end


def share_interval(right: float, total: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval, in percent. `right` may be a mean of counts."""
    wrong = total - right
    low = betaincinv(right, wrong + 1, _TAIL) if right > 0 else 0
    high = betaincinv(right + 1, wrong, 1 - _TAIL) if wrong > 0 else 1
    return 100 * float(low), 100 * float(high)


@dataclass(frozen=True)
class Lead:
    wins: int  # terms on which only the leader is right
    losses: int
    ties: int

    @classmethod
    def between(cls, leader: Floats, other: Floats) -> "Lead":
        """From each term's outcome under two runs: 1 for right, 0 for wrong."""
        return cls(int((leader > other).sum()), int((leader < other).sum()), int((leader == other).sum()))

    @property
    def is_real(self) -> bool:
        return self.wins > self.losses and bool(_differ(self._counts))

    @property
    def is_close(self) -> bool:
        return bool(_are_close(self._counts))

    def terms_to_settle(self) -> int | None:
        """How many more terms will probably show that either run is better, or that they are close.

        The lead so far is uncertain, so each simulated future draws its own true rates from what the counts allow.
        None if more than MOST_TERMS are needed.
        """
        random = np.random.default_rng(0)
        rates = random.dirichlet(self._counts + 1, _FUTURES)
        for more in _MORE_TERMS:
            futures = self._counts + random.multinomial(more, rates)
            if np.mean(_differ(futures) | _are_close(futures)) >= _SETTLING_CHANCE:
                return more
        return None

    @property
    def _counts(self) -> Ints:
        return np.array([self.wins, self.losses, self.ties])


def _differ(counts: Ints) -> Bools:
    """The exact sign test. It is two-sided, since either run could have come out ahead. `counts` is (..., 3)."""
    wins, losses, _ = counts.T
    differ: Bools = bdtr(np.minimum(wins, losses), wins + losses, 0.5) < _TAIL
    return differ


def _are_close(counts: Ints) -> Bools:
    """Whether the difference's 95% interval (Bonett and Price's) lies within CLOSE_POINTS of zero."""
    total = counts.sum(axis=-1) + 2
    wins, losses, _ = (counts.T + 1) / total
    difference = wins - losses
    standard_error = np.sqrt((wins + losses - difference**2) / total)
    are_close: Bools = np.abs(difference) + _STANDARD_ERRORS * standard_error <= CLOSE_POINTS / 100
    return are_close
