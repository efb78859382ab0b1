"""What a visitor is looking at. It lives in the page's address, and a comparison is a saved one."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from kindof.engine.datasets.answers import ANSWERS
from kindof.engine.datasets.gold import SPLITS, Gold, Split
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import KINDS, Subset
from kindof.engine.runs.filters import Filters

MAX_TOP = 100
MAX_PINNED = 50
MAX_WEIGHT = 3.0
MAX_COUNT = 10**12


@dataclass
class View:
    corpus: str = ""  # ids; empty stands for the current one
    gold: str = ""
    runs: list[str] = field(default_factory=list)
    alphas: dict[str, float] = field(default_factory=dict)  # run id -> α, where it differs from the run's own

    term: str = ""
    reverse: bool = False  # asks which terms are kinds of `term`
    candidate: str = ""  # the one being explained or graded
    trail: list[str] = field(default_factory=list)  # the terms that led to this one
    pinned: list[str] = field(default_factory=list)

    top: int = ANSWERS
    nouns: str = "likely"
    hide_stop_words: bool = True
    merge_inflections: bool = True
    min_count: int = 0
    max_count: int = 0  # 0 for no limit
    gold_candidates: bool = False
    weights: dict[str, float] = field(default_factory=dict)  # method -> its weight in blends, where changed

    split: Split = "test"
    tuning_on_test: bool = False
    only: Subset = "all"
    section: str = "leaderboard"
    metric: str = "MAP"
    binned_by: str = "hypernym"
    bin: int = -1
    more_alphas: list[float] = field(default_factory=list)
    first: str = ""  # the two runs of a paired test
    second: str = ""

    pair_set: str = ""  # of the Grades page
    pair_system: str = ""

    term_list: str = ""
    stage: str = "review"  # of the Taxonomy page
    anywhere: bool = False  # parents may be terms that the list lacks

    comparison: str = ""  # the saved comparison that is open
    presenting: bool = False

    def filters(self, gold: Gold | None) -> Filters:
        return Filters(
            nouns_only=self.nouns == "likely",
            wordnet_nouns_only=self.nouns == "wordnet",
            hide_stop_words=self.hide_stop_words,
            merge_inflections=self.merge_inflections,
            min_count=self.min_count,
            max_count=self.max_count or None,
            allowed=gold.candidates if gold and self.gold_candidates else None,
            weights=tuple(sorted(self.weights.items())),
        )

    def update(self, values: Mapping[str, Any]) -> None:
        """Values come from browsers, so one that does not fit its field is passed over."""
        for name, value in values.items():
            if name in vars(self) and type(value) is type(getattr(self, name)) and _VALID.get(name, _any)(value):
                setattr(self, name, value)

    def to_params(self) -> dict[str, str]:
        changed = {name: value for name, value in vars(self).items() if value != getattr(_DEFAULT, name)}
        return {
            name: value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), ensure_ascii=False)
            for name, value in changed.items()
        }

    @classmethod
    def from_params(cls, params: Mapping[str, str]) -> "View":
        view = cls()
        view.update(
            {name: text if isinstance(vars(view).get(name), str) else _parse(text) for name, text in params.items()}
        )
        return view


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _any(value: Any) -> bool:
    return True


def _numbers(values: Any) -> bool:
    return all(type(value) in (int, float) and abs(value) <= MAX_COUNT for value in values)


def _texts(values: list[Any]) -> bool:
    return len(values) <= MAX_PINNED and all(isinstance(value, str) for value in values)


_DEFAULT = View()
_VALID: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("runs", "trail", "pinned"), _texts),
    **dict.fromkeys(("min_count", "max_count"), range(MAX_COUNT + 1).__contains__),
    "alphas": lambda alphas: _numbers(alphas.values()),
    "weights": lambda weights: _numbers(weights.values()) and all(0 <= w <= MAX_WEIGHT for w in weights.values()),
    "more_alphas": _numbers,
    "top": range(1, MAX_TOP + 1).__contains__,
    "nouns": ("likely", "wordnet", "any").__contains__,
    "split": SPLITS.__contains__,
    "only": KINDS.__contains__,
    "section": ("leaderboard", "frequency", "pair", "size").__contains__,
    "stage": ("review", "tree", "terms").__contains__,
    "metric": METRICS.__contains__,
    "binned_by": ("hypernym", "term").__contains__,
}
