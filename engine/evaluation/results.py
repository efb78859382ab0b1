"""A stored evaluation, and the figures that are read from it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kindof.engine.arrays import Bools, Floats, nearest
from kindof.engine.datasets.gold import SPLITS, Split
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.metrics import METRICS, term_metrics
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact

Subset = Literal["all", "concepts", "entities"]
KINDS: dict[Subset, list[str]] = {"all": ["concept", "entity"], "concepts": ["concept"], "entities": ["entity"]}


@dataclass(frozen=True)
class Scope:
    """Which terms a figure is about."""

    split: Split = "test"
    only: Subset = "all"

    def __post_init__(self) -> None:
        if self.split not in SPLITS or self.only not in KINDS:
            raise KindofError(f"split must be one of {SPLITS} and only one of {tuple(KINDS)}.")


class Evaluation:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.alphas: Floats = np.array(artifact.facts["alphas"])
        self.candidate_list = "the gold set's" if artifact.spec.settings["allowed"] else "the run's own"
        self.circular: bool = artifact.facts["circular"]
        self.terms = tables.read(artifact.folder, "FROM terms")
        self.hypernyms = tables.read(artifact.folder, "FROM hypernyms")
        columns = tables.read(artifact.folder, "FROM metrics")
        stacked = np.column_stack([columns[metric] for metric in METRICS])
        self.metrics: Floats = stacked.reshape(-1, len(self.alphas), len(METRICS))  # (terms, alphas, metrics)

    def step(self, alpha: float) -> int:
        """The step of the grid nearest to α."""
        return nearest(self.alphas, alpha)

    def rows(self, scope: Scope) -> Bools:
        rows: Bools = (self.terms["split"] == scope.split) & np.isin(self.terms["kind"], KINDS[scope.only])
        if not rows.any():
            raise KindofError(f"The {scope.split} split has no {scope.only}.")
        return rows

    def curves(self, scope: Scope) -> Floats:
        """(alphas, METRICS). An unanswered term counts as zero."""
        curves: Floats = self.metrics[self.rows(scope)].mean(axis=0)
        return curves

    def per_term(self, scope: Scope, metric: str) -> Floats:
        """(terms, alphas)."""
        return self.metrics[self.rows(scope), :, METRICS.index(metric)]

    def reachable(self, scope: Scope, metric: str) -> float:
        """The figure if every gold hypernym that the run ranks at all came first."""
        term_ids, size = self.hypernyms["term_id"], len(self.metrics)
        totals = np.bincount(term_ids, minlength=size)[self.rows(scope)]
        found = np.bincount(term_ids[self.hypernyms["ranks"][:, 0] > 0], minlength=size)[self.rows(scope)]
        cases, weights = np.unique(np.column_stack([totals, found]), axis=0, return_counts=True)
        best = [term_metrics(np.pad(np.arange(1, hits + 1), (0, total - hits))[:, None])[0] for total, hits in cases]
        return float(np.average(best, axis=0, weights=weights)[METRICS.index(metric)])

    def coverage(self, scope: Scope) -> float:
        """The percentage of terms that the run could answer."""
        return 100 * float(np.mean(self.terms["unanswered_because"][self.rows(scope)] == ""))

    def overlap(self, scope: Scope) -> int:
        """How many of these terms the run saw labels for."""
        return int(self.terms["labels_seen"][self.rows(scope)].sum())
