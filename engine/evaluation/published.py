"""Figures quoted from papers. Each belongs to one benchmark, which is recognised by its content and not its name."""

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

_TABLES = ("table2", "task_results")  # of published.toml
_METRICS = ("MAP", "MRR", "P@1", "P@5", "P@15")  # in the order of the figures in those tables
_DIGEST_LENGTH = 16  # hexadecimal digits


@dataclass(frozen=True)
class PublishedResult:
    """One system's published result on one task."""

    system: str
    source: str
    percent: int  # of the task's corpus that the system read
    words: float  # in that part of the corpus
    figures: dict[str, float]  # by metric; NaN where the source gives none


@cache
def published() -> dict[str, Any]:
    """The contents of published.toml, whose comments describe its tables."""
    return tomllib.loads(assets.read("published.toml"))


def digest(gold: Gold) -> str:
    """A hash of the test split that does not depend on the order of its terms or of their hypernyms."""
    entries = sorted((entry.term, sorted(entry.hypernyms)) for entry in gold.splits["test"])
    return hashlib.sha256(json.dumps(entries).encode()).hexdigest()[:_DIGEST_LENGTH]


def task_of(gold: Gold) -> str | None:
    """The SemEval subtask, such as "2A", that has the same test split as the gold set, if there is one."""
    gold_digest = digest(gold)
    for name, task in published()["tasks"].items():
        if task["digest"] == gold_digest:
            return str(name)
    return None


def quoted(gold: Gold, scope: Scope) -> list[PublishedResult]:
    """The published results that are about the same terms as `scope`, and were measured by the same scorer."""
    if scope.split != "test" or gold.scorer != "semeval":
        return []
    task = task_of(gold)
    if task is None:
        return []

    # Where every term is a concept, a figure for the concepts is also one for all terms.
    has_only_concepts = {entry.kind for entry in gold.splits["test"]} == {"concept"}
    subsets = {"all", "concepts"} if has_only_concepts else {scope.only}

    results = []
    for name in _TABLES:
        table = published()[name]
        if table["only"] in subsets:
            results += _results_on_task(table, task)
    return results


def nearest_in_size(rows: list[PublishedResult], system: str, words: int) -> PublishedResult | None:
    """The system's result on the corpus whose size is nearest to `words`, on a log scale."""
    of_system = [row for row in rows if row.system == system]
    return min(of_system, key=lambda row: abs(math.log(row.words / words)), default=None)


def _results_on_task(table: dict[str, Any], task: str) -> list[PublishedResult]:
    tasks = published()["tasks"]
    task_index = list(tasks).index(task)  # a row has a list of figures for each task, in this order
    results = []
    for system, percent, *figures_by_task in table["rows"]:
        words = tasks[task]["words"] * percent / 100
        figures = dict(zip(_METRICS, figures_by_task[task_index], strict=True))
        results.append(PublishedResult(system, table["source"], percent, words, figures))
    return results
