"""What a visitor is looking at. It lives in the page's address, so that a link restores it."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from kindof.engine.datasets.gold import SPLITS, Split
from kindof.engine.evaluation.results import KINDS, Subset


@dataclass
class View:
    corpus: str = ""  # ids; empty stands for the latest
    gold: str = ""
    term: str = ""
    alphas: dict[str, float] = field(default_factory=dict)  # run id -> α, where the visitor has moved it
    split: Split = "test"
    only: Subset = "all"

    def to_params(self) -> dict[str, str]:
        changed = {name: value for name, value in vars(self).items() if value != getattr(View(), name)}
        return {name: value if isinstance(value, str) else json.dumps(value) for name, value in changed.items()}

    @classmethod
    def from_params(cls, params: Mapping[str, str]) -> "View":
        """What cannot be understood keeps its default."""
        view = cls()
        for name in {one.name for one in fields(cls)} & set(params):
            default = getattr(view, name)
            try:
                value = params[name] if isinstance(default, str) else json.loads(params[name])
            except ValueError:
                continue
            if type(value) is type(default) and _VALID.get(name, lambda _: True)(value):
                setattr(view, name, value)
        return view


def _is_alpha(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


_VALID: dict[str, Any] = {
    "alphas": lambda alphas: all(map(_is_alpha, alphas.values())),
    "split": SPLITS.__contains__,
    "only": KINDS.__contains__,
}
