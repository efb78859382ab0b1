"""Figures quoted from papers. They belong to one benchmark each, which is recognised by its content."""

import hashlib
import json
import math
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from kindof import assets
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.results import Scope

_METRICS = ("MAP", "MRR", "P@1", "P@5", "P@15")


@dataclass(frozen=True)
class Quoted:
    system: str
    source: str
    percent: int  # of the task's corpus
    words: float
    figures: dict[str, float]


@cache
def published() -> dict[str, Any]:
    return tomllib.loads(assets.read("published.toml"))


def digest(gold: Gold) -> str:
    entries = sorted((entry.term, sorted(entry.hypernyms)) for entry in gold.splits["test"])
    return hashlib.sha256(json.dumps(entries).encode()).hexdigest()[:16]


def task_of(gold: Gold) -> str | None:
    found = digest(gold)
    return next((name for name, task in published()["tasks"].items() if task["digest"] == found), None)


def quoted(gold: Gold, scope: Scope) -> list[Quoted]:
    """The published figures that are about the same terms as `scope`."""
    if scope.split != "test" or not (task := task_of(gold)):
        return []
    tasks, kinds = published()["tasks"], {entry.kind for entry in gold.splits["test"]}
    subsets = {"all", "concepts"} if kinds == {"concept"} else {scope.only}
    return [
        Quoted(
            system,
            table["source"],
            percent,
            tasks[task]["words"] * percent / 100,
            dict(zip(_METRICS, figures[list(tasks).index(task)], strict=True)),
        )
        for table in (published()["table2"], published()["task_results"])
        if table["only"] in subsets
        for system, percent, *figures in table["rows"]
    ]


def nearest_in_size(rows: list[Quoted], system: str, words: int) -> Quoted | None:
    own = (row for row in rows if row.system == system)
    return min(own, key=lambda row: abs(math.log(row.words / words)), default=None)
