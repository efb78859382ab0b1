"""How the learning rate changes during training."""


def one_cycle(step: int, steps: int) -> float:
    """A share of the peak rate. It rises over the first tenth of the steps, and then falls to nothing."""
    return min(10 * (step + 1) / steps, (1 - step / steps) / 0.9, 1)
