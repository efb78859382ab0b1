"""The former names of `Selection.as_comparison` and `workspace.comparisons.save`, for the tests that still use them."""

from typing import Any

from kindof.app.api.comparisons import Comparison, Comparisons
from kindof.app.state.selection import Selection

from_selection = Selection.as_comparison


def save(library: Any, comparison: Comparison) -> None:
    Comparisons(library).save(comparison)
