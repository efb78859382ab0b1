"""One system's figures on one split of a pair set, and the baseline that ignores the term.

`workspace/grading.py` looks up which results a workspace has.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.pair_sets import (
    MIDDLE_GRADE,
    SCALE,
    LabelledPairs,
    Pair,
    PairSet,
    PairSplit,
    training_pairs,
)
from kindof.engine.evaluation.grading.scores import read_scores
from kindof.engine.methods.base import Source
from kindof.engine.methods.graders.metrics import best_threshold, figures, ranks
from kindof.engine.runs.run import run_name
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact


class Figure(NamedTuple):
    """One metric over the seeds."""

    mean: float
    spread: float  # the sample standard deviation; NaN for a single seed


@dataclass(frozen=True)
class Result:
    """A trained variant, a run or the baseline, on one split."""

    name: str
    kind: Literal["trained", "run", "baseline"]
    split: LabelledPairs
    scores: Floats  # (seeds, pairs); NaN where it has no score
    threshold: float  # a score from here up says yes
    learnt_from: list[Source]
    scored_as: list[Pair]  # each pair, or the words that stood in for its sides
    artifact: Artifact | None = None  # the run, or the first seed's grader
    terms_with_labels_seen: int = 0
    training_pairs: int | None = None  # those of the train split that it could use; None for a run
    outdated: bool = False  # a run's scores were stored without what was scored, and should be made again

    @cached_property
    def metrics(self) -> dict[str, Figure]:
        by_seed = [figures(scores, self.split.gold, self.split.graded, self.threshold) for scores in self.scores]
        metrics = {}
        for name in by_seed[0]:
            values = np.array([seed_figures[name] for seed_figures in by_seed])
            spread = float(values.std(ddof=1)) if len(values) > 1 else math.nan
            metrics[name] = Figure(float(values.mean()), spread)
        return metrics

    @cached_property
    def predicted(self) -> Floats:
        """Each pair's mean score over the seeds."""
        return np.asarray(self.scores.mean(axis=0))

    @property
    def coverage(self) -> float:
        """The percentage of pairs that have a score."""
        return 100 * float(np.mean(~np.isnan(self.predicted)))

    def by_relation(self) -> dict[str, Ints]:
        """The places of each relation's pairs, for the relation with the highest mean gold first."""
        places = defaultdict(list)
        for place in range(len(self.split)):
            places[self._relation_at(place)].append(place)
        relations = sorted(places, key=lambda relation: -self.split.gold[places[relation]].mean())
        return {relation: np.array(places[relation]) for relation in relations}

    def worst_misses(self, top: int) -> Ints:
        """The places of the scored pairs that it got most wrong, worst first."""
        places = np.flatnonzero(~np.isnan(self.predicted))
        predicted = self.predicted[places]
        if not self.split.graded:
            is_wrong = (predicted >= self.threshold) != self.split.truth[places]
            places = places[is_wrong]
            errors = np.abs(predicted[is_wrong] - self.threshold)
        elif self.kind == "run":  # its scores have a scale of their own, so only ranks compare
            errors = np.abs(ranks(predicted) - ranks(self.split.gold[places]))
        else:
            errors = np.abs(predicted - self.split.gold[places])

        worst = np.argsort(-errors, kind="stable")[:top]
        # Without a threshold, the errors are NaN.
        return np.asarray(places[worst[~np.isnan(errors[worst])]])

    def _relation_at(self, place: int) -> str:
        """A yes/no pair that names no relation is grouped by its label."""
        if self.split.relations[place]:
            return self.split.relations[place]
        if self.split.graded:
            return "unnamed"
        return "yes" if self.split.gold[place] else "no"


def run_result(run: Artifact, stored_scores: Artifact, alpha: float, pair_set: PairSet, split: PairSplit) -> Result:
    """A run at this α. It says yes from the score that suits the validation split best."""
    validation_scores = _at_alpha(read_scores(stored_scores, "validation"), alpha)
    threshold = best_threshold(validation_scores, pair_set.splits["validation"].truth)

    columns = read_scores(stored_scores, split)
    seen_terms = set(columns["term"][columns["saw_labels"]])
    outdated = "scored_as" not in columns
    scored_as = pair_set.splits[split].pairs
    if not outdated:
        scored_as = list(zip(columns["scored_as"].tolist(), columns["candidate_scored_as"].tolist(), strict=True))
    return Result(
        name=run_name(run),
        kind="run",
        split=pair_set.splits[split],
        scores=_at_alpha(columns, alpha)[None],
        threshold=threshold,
        learnt_from=run.facts["learnt_from"],
        scored_as=scored_as,
        outdated=outdated,
        artifact=run,
        terms_with_labels_seen=len(seen_terms),
    )


def candidate_only(pair_set: PairSet, split: PairSplit) -> Result:
    """The baseline: the mean training label of the candidate, whatever the term."""
    pairs, gold = training_pairs(pair_set)
    labels_by_candidate = defaultdict(list)
    for (_, candidate), label in zip(pairs, gold.tolist(), strict=True):
        labels_by_candidate[candidate].append(label)
    means = {candidate: sum(labels) / len(labels) for candidate, labels in labels_by_candidate.items()}

    scores = []
    for term, candidate in pair_set.splits[split].pairs:
        scores.append(math.nan if term == candidate else means.get(candidate, math.nan))
    return Result(
        name="candidate only",
        kind="baseline",
        split=pair_set.splits[split],
        scores=np.array([scores]),
        threshold=math.nextafter(MIDDLE_GRADE, SCALE),  # a yes takes a majority of the labels, so a tie says no
        learnt_from=["labels"],
        scored_as=pair_set.splits[split].pairs,
        training_pairs=len(pairs),
    )


def _at_alpha(columns: tables.Columns, alpha: float) -> Floats:
    return np.asarray(columns["score"] + alpha * columns["slope"])
