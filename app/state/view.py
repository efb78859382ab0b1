"""What a visitor has chosen to look at, and no default. It lives in the page's address.

A link or a comparison is a view with its defaults written out: see `Selection.fixed_view`.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.datasets.gold import SCORER_NAMES, SPLITS, Gold, Split
from kindof.engine.evaluation.results import KINDS, Subset
from kindof.engine.evaluation.scorers import ALL_METRICS
from kindof.engine.runs.filters import Filters

MAX_TOP = 100
MAX_PINNED = 50
MAX_WEIGHT = 3.0
MAX_COUNT = 10**12
# The sections of each page. No two pages share a name, so a section means nothing on another page.
SECTIONS = {
    "Explore": ("term", "term-pair", "list", "corpus-terms"),
    "Evaluate": ("overview", "judge", "leaderboard", "frequency", "pair", "size", "grades"),
    "Data": ("text", "gold", "pair-set", "vectors", "build", "jobs", "disk"),
}


@dataclass
class View:
    """The fields' names are the parameters of page addresses and of saved comparisons, so they must not change."""

    # One of SECTIONS, or empty for the one that the page opens on. A view is the same view in any section.
    section: str = field(default="", compare=False)

    # The data and the runs, by id. What is empty is left for the workspace to choose.
    corpus: str = ""
    gold: str = ""
    scorer: str = ""  # which definitions of the metrics judge the runs; empty for the gold set's own
    runs: list[str] = field(default_factory=list)
    alphas: dict[str, float] = field(default_factory=dict)  # run id -> α, where it differs from the run's own

    # The terms.
    term: str = ""
    reverse: bool = False  # asks which terms are kinds of `term`
    candidate: str = ""  # the one being explained or graded
    trail: list[str] = field(default_factory=list)  # the terms that led to this one
    pinned: list[str] = field(default_factory=list)
    rank_charts: bool = False  # whether rank against α is drawn under the lists

    # The lists' length and filters.
    top: int = SCORED_ANSWERS
    nouns: str = "likely"
    hide_stop_words: bool = True
    merge_inflections: bool = True
    hide_own_kinds: bool = True
    min_count: int = 0
    max_count: int = 0  # 0 for no limit
    gold_candidates: bool = False
    weights: dict[str, float] = field(default_factory=dict)  # method -> its weight in blends, where changed

    # The Evaluate page.
    split: Split = "test"
    tuning_on_test: bool = False
    only: Subset = "all"
    metric: str = ""  # empty for the one that tunes α on the gold set
    binned_by: str = "hypernym"
    bin: int = -1  # the frequency bin whose members are listed; -1 for none
    more_alphas: list[float] = field(default_factory=list)
    first: str = ""  # the two runs of a paired test
    second: str = ""
    judge_screen: str = ""  # "terms" or "result"; empty for the terms while some are left, and then the result

    # Its Grades section.
    pair_set: str = ""
    pair_system: str = ""

    # The Taxonomy page.
    term_list: str = ""
    stage: str = "review"
    concept: str = ""  # the id of the one that is chosen in the tree
    anywhere: bool = False  # parents may be terms that the list lacks
    without_corpus: bool = False

    # The Present page.
    comparison: str = ""  # the name of the saved comparison that is open
    presenting: bool = False
    with_taxonomy: bool = True  # whether the report sums up the term list

    def filters(self, gold: Gold | None) -> Filters:
        return Filters(
            nouns_only=self.nouns == "likely",
            wordnet_nouns_only=self.nouns == "wordnet",
            hide_stop_words=self.hide_stop_words,
            merge_inflections=self.merge_inflections,
            hide_own_kinds=self.hide_own_kinds,
            min_count=self.min_count,
            max_count=self.max_count or None,
            allowed=gold.candidates if gold and self.gold_candidates else None,
            weights=tuple(sorted(self.weights.items())),
        )

    def update(self, values: Mapping[str, Any]) -> None:
        """Set fields by name. Values come from browsers, so a value that does not fit its field is ignored."""
        for name, value in values.items():
            if self._fits(name, value):
                setattr(self, name, value)

    def turn_to(self, section: str) -> None:
        self.update({"section": section, "bin": -1})

    def follow_latest_runs(self) -> None:
        self.runs = []
        self.alphas = {}

    def follow_new_work(self) -> None:
        """Let go of the choices that would hide what is about to be built, and so of an open comparison."""
        self.follow_latest_runs()
        self.gold = ""
        self.scorer = ""
        self.comparison = ""

    def to_params(self) -> dict[str, str]:
        """The fields that differ from their defaults: text as it is, and the others as JSON."""
        params = {}
        for name, value in vars(self).items():
            if value == getattr(_DEFAULT, name):
                continue
            if isinstance(value, str):
                params[name] = value
            else:
                params[name] = json.dumps(value, separators=(",", ":"), ensure_ascii=False)
        return params

    @classmethod
    def from_params(cls, params: Mapping[str, str]) -> "View":
        view = cls()
        for name, text in params.items():
            is_text = isinstance(vars(view).get(name), str)
            view.update({name: text if is_text else _parse_json(text)})
        return view

    def _fits(self, name: str, value: Any) -> bool:
        if name not in vars(self) or type(value) is not type(getattr(self, name)):
            return False
        return name not in _CHECKS or _CHECKS[name](value)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _are_numbers(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) and abs(value) <= MAX_COUNT for value in values)


def _are_weights(values: Iterable[Any]) -> bool:
    return all(type(value) in (int, float) and 0 <= value <= MAX_WEIGHT for value in values)


def _are_few_texts(values: list[Any]) -> bool:
    return len(values) <= MAX_PINNED and all(isinstance(value, str) for value in values)


_DEFAULT = View()
# What a field's value must satisfy, besides having the field's type.
_CHECKS: dict[str, Callable[[Any], bool]] = {
    "scorer": lambda scorer: scorer in ("", *SCORER_NAMES),
    "runs": _are_few_texts,
    "alphas": lambda alphas: _are_numbers(alphas.values()),
    "trail": _are_few_texts,
    "pinned": _are_few_texts,
    "top": lambda top: 1 <= top <= MAX_TOP,
    "nouns": lambda nouns: nouns in ("likely", "wordnet", "any"),
    "min_count": lambda count: 0 <= count <= MAX_COUNT,
    "max_count": lambda count: 0 <= count <= MAX_COUNT,
    "weights": lambda weights: _are_weights(weights.values()),
    "split": lambda split: split in SPLITS,
    "only": lambda subset: subset in KINDS,
    "section": lambda section: not section or any(section in names for names in SECTIONS.values()),
    "metric": lambda metric: metric in ("", *ALL_METRICS),
    "binned_by": lambda counted: counted in ("hypernym", "term"),
    "judge_screen": lambda screen: screen in ("", "terms", "result"),
    "more_alphas": _are_numbers,
    "stage": lambda stage: stage in ("add", "review", "groups", "tree", "changes", "terms", "versions", "upload"),
}
