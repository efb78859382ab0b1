"""How the learning rate changes during training."""

_WARM_UP_PARTS = 10  # the warm-up takes one part in this many of the steps
_DECAY_SHARE = 1 - 1 / _WARM_UP_PARTS


def one_cycle(step: int, steps: int) -> float:
    """A share of the peak rate. It rises over the first tenth of the steps, and then falls to nothing."""
    rising = _WARM_UP_PARTS * (step + 1) / steps
    falling = (1 - step / steps) / _DECAY_SHARE
    return min(rising, falling, 1)
