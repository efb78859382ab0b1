"""Short names for array types, and two small operations on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def nearest(grid: Floats, value: float) -> int:
    """The place in `grid` that is closest to `value`."""
    return int(np.abs(grid - value).argmin())


def softmax(scores: Floats) -> Floats:
    """Of each row."""
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
