"""A stored evaluation, and the figures that are read from it. `evaluating` describes its tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints, nearest
from kindof.engine.datasets.gold import SPLITS, Split
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.scorers import SCORERS, GoldScorer
from kindof.engine.evaluation.tuning import Tuning, first_outcomes, tune, tuning_rows
from kindof.engine.evaluation.unknowns import SHARES
from kindof.engine.methods import imported
from kindof.engine.runs.run import Run
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact

Subset = Literal["all", "concepts", "entities"]
# The kinds of term that each subset takes in.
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
    """One run's results on one gold set, for every term and every step of α. Figures are in percent.

    On a judged gold set, both splits have all the terms. They differ at the tuned α, which those terms chose: there a
    test figure reads each term at the α that the other terms choose.
    """

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        (self.scorer,) = [scorer for scorer in SCORERS.values() if scorer.maker == artifact.spec.maker]
        self.alphas: Floats = np.array(artifact.facts["alphas"])
        self.candidate_list = "the gold set's" if artifact.spec.settings["allowed"] else "the run's own"
        self.circular: bool = artifact.facts["circular"]  # the run looks answers up where the gold set got them
        self.terms = tables.read(artifact.folder, "FROM terms")

        columns = tables.read(artifact.folder, "FROM metrics")
        self.is_judged = SHARES[0] in columns
        self.main_metric = "P@1" if self.is_judged else "MAP"  # the one that tunes α
        if self.is_judged and "hits@1" in self.scorer.metrics:  # the same figure, under the name that tables show
            self.main_metric = "hits@1"
        self.metrics = self._stacked(columns, self.scorer.metrics)  # (terms, alphas, metrics)
        self._judged_shares = self._stacked(columns, SHARES) if self.is_judged else None
        self._tunings: dict[float, Tuning] = {}

    @cached_property
    def hypernyms(self) -> dict[str, Any]:
        """The largest table, which tuning does not need."""
        return tables.read(self.artifact.folder, "FROM hypernyms")

    @cached_property
    def first_answers(self) -> Floats:
        """For all terms, as (terms, alphas): 1 if the first answer is right, 0 if not, and NaN if nobody judged it."""
        precisions: Floats = self.metrics[:, :, self.scorer.metrics.index("P@1")]
        if self._judged_shares is None:
            return precisions / 100
        return first_outcomes(precisions, self._judged_shares[:, :, 0])

    def judged_share(self, scope: Scope) -> Floats | None:
        """How many of the first answers, and of the top 5, were judged, as (alphas, 2). None for an imported set."""
        if self._judged_shares is None:
            return None
        shares: Floats = self._in_scope(self._judged_shares, scope).mean(axis=0)
        return shares

    def held_out(self, values: Floats, term_ids: Ints, scope: Scope) -> Floats:
        """Values by α, with a row for each of `term_ids`, as they count in the scope: see the class's docstring."""
        facts = self.artifact.facts
        if scope.split != "test" or not self.is_judged or facts.get("tuning", {}).get("outcome") != "tuned":
            return values
        steps = np.array(facts["held_out_steps"])[term_ids]
        held_out = values.copy()
        held_out[:, self.step(facts["tuning"]["alpha"])] = values[np.arange(len(values)), steps]
        return held_out

    def step(self, alpha: float) -> int:
        """The index of the evaluated α that is nearest to this one."""
        return nearest(self.alphas, alpha)

    def rows(self, scope: Scope) -> Bools:
        """For each term, whether it is in the scope. A scope with no terms is refused."""
        in_split = (self.terms["split"] == scope.split) | self.is_judged
        of_kind = np.isin(self.terms["kind"], KINDS[scope.only])
        in_scope: Bools = in_split & of_kind
        if not in_scope.any():
            raise KindofError(f"The {scope.split} split has no {scope.only}.")
        return in_scope

    def curves(self, scope: Scope) -> Floats:
        """The mean over the scope's terms, as (alphas, the scorer's metrics). An unanswered term counts as zero."""
        curves: Floats = self._in_scope(self.metrics, scope).mean(axis=0)
        return curves

    def curve(self, scope: Scope, metric: str) -> Floats:
        """One metric's mean at each α."""
        curve: Floats = self.per_term(scope, metric).mean(axis=0)
        return curve

    def tuning(self, default: float) -> Tuning:
        """What the validation terms say of α, given the method's default."""
        if self.is_judged:
            return Tuning(**self.artifact.facts["tuning"])
        if default not in self._tunings:
            map_by_term = self.metrics[tuning_rows(self.terms), :, self.scorer.metrics.index("MAP")]
            self._tunings[default] = tune(map_by_term, self.alphas, default)
        return self._tunings[default]

    def per_term(self, scope: Scope, metric: str) -> Floats:
        """One metric for each of the scope's terms, as (terms, alphas)."""
        return self._in_scope(self.metrics[:, :, self.scorer.metrics.index(metric)], scope)

    def reachable(self, scope: Scope, metric: str) -> float:
        """The figure if every gold hypernym that the run lists at all came first."""
        in_scope = self.rows(scope)
        term_ids = self.hypernyms["term_id"]
        is_listed = self.hypernyms["ranks"][:, 0] > 0  # α changes the order of a list, not what is in it
        gold_counts = np.bincount(term_ids, minlength=len(in_scope))[in_scope]
        listed_counts = np.bincount(term_ids[is_listed], minlength=len(in_scope))[in_scope]

        # Terms with the same two counts have the same best figures, so each case is scored once.
        counts = np.column_stack([gold_counts, listed_counts])
        cases, terms_per_case = np.unique(counts, axis=0, return_counts=True)
        best = [_best_metrics(self.scorer, gold_count, listed_count) for gold_count, listed_count in cases]
        means = np.average(best, axis=0, weights=terms_per_case)
        return float(means[self.scorer.metrics.index(metric)])

    def coverage(self, scope: Scope) -> float:
        """The percentage of the scope's terms that the run could answer."""
        is_answered = self.terms["unanswered_because"][self.rows(scope)] == ""
        return 100 * float(np.mean(is_answered))

    def gold_in_reach(self, scope: Scope) -> float:
        """The percentage of the scope's gold pairs that the run lists at any rank."""
        in_scope = self.rows(scope)[self.hypernyms["term_id"]]
        is_listed = self.hypernyms["ranks"][in_scope, 0] > 0
        return 100 * int(is_listed.sum()) / max(len(is_listed), 1)

    def overlap(self, scope: Scope) -> int:
        """How many of the scope's terms the run saw labels for."""
        return int(self.terms["labels_seen"][self.rows(scope)].sum())

    def _stacked(self, columns: tables.Columns, names: tuple[str, ...]) -> Floats:
        return np.column_stack([columns[name] for name in names]).reshape(-1, len(self.alphas), len(names))

    def _in_scope(self, by_term: Floats, scope: Scope) -> Floats:
        term_ids = np.flatnonzero(self.rows(scope))
        return self.held_out(by_term[term_ids], term_ids, scope)


def why_no_figure(run: Run, evaluation: Evaluation, scope: Scope) -> str:
    """Why zero would misreport the run on this split; empty if it has figures there."""
    if not run.method.is_imported:
        return ""
    answered = imported.answered_terms(run.scorer)
    terms = evaluation.terms
    if evaluation.is_judged:
        return "" if answered <= set(terms["term"]) else "Its file answers the terms of another gold set."
    fitting_splits = [split for split in SPLITS if answered <= set(terms["term"][terms["split"] == split])]
    if scope.split in fitting_splits:
        return ""
    if fitting_splits:
        return f"Its file answers the {fitting_splits[0]} split only."
    return "Its file answers the terms of another gold set."


def _best_metrics(scorer: GoldScorer, gold_count: int, listed_count: int) -> Floats:
    """The metrics of a list that starts with `listed_count` of a term's gold hypernyms, and lacks the rest."""
    ranks = np.zeros((gold_count, 1), np.int64)
    ranks[:listed_count, 0] = np.arange(1, listed_count + 1)
    metrics: Floats = scorer.term_metrics(ranks)[0]
    return metrics
