"""Short names for array types, and the one way to snap a value to a grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def nearest(grid: Floats, value: float) -> int:
    """The place in `grid` that is closest to `value`."""
    return int(np.abs(grid - value).argmin())
