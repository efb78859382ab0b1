"""Every system's results on a pair set: trained variants, runs, and a baseline that ignores the term."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.pair_sets import SCALE, LabelledPairs, PairSet, PairSplit, training_pairs
from kindof.engine.evaluation.grading.scores import read_scores, run_scores_spec
from kindof.engine.methods.base import Source
from kindof.engine.methods.graders.metrics import best_threshold, figures, ranks
from kindof.engine.runs.run import run_name
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.graders import chosen_settings, find_system
from kindof.engine.workspace.library import Library

CANDIDATE_ONLY = "candidate only"


@dataclass(frozen=True)
class Result:
    """One system on one split."""

    name: str
    kind: Literal["trained", "run", "baseline"]
    split: LabelledPairs
    scores: Floats  # (seeds, pairs); NaN where it has no score
    threshold: float  # a score from here up says yes
    learnt_from: list[Source]
    artifact: Artifact | None = None  # the run, or the first seed's grader
    terms_with_labels_seen: int = 0

    @cached_property
    def metrics(self) -> dict[str, tuple[float, float]]:
        """Each metric's mean and sample standard deviation over the seeds."""
        seeds = [figures(scores, self.split.gold, self.split.graded, self.threshold) for scores in self.scores]
        columns = {name: np.array([seed[name] for seed in seeds]) for name in seeds[0]}
        return {
            name: (float(v.mean()), float(v.std(ddof=1)) if len(v) > 1 else math.nan) for name, v in columns.items()
        }

    @cached_property
    def predicted(self) -> Floats:
        return np.asarray(self.scores.mean(axis=0))

    @property
    def coverage(self) -> float:
        return 100 * float(np.mean(~np.isnan(self.predicted)))

    def by_relation(self) -> dict[str, Ints]:
        """The places of each relation's pairs, by falling mean gold. Without relations, yes and no stand in."""
        places = defaultdict(list)
        for place, (relation, gold) in enumerate(zip(self.split.relations, self.split.gold.tolist(), strict=True)):
            places[relation or ("unnamed" if self.split.graded else "yes" if gold else "no")].append(place)
        return {
            name: np.array(places[name]) for name in sorted(places, key=lambda n: -self.split.gold[places[n]].mean())
        }

    def worst_misses(self, top: int) -> Ints:
        """Places of scored pairs, worst first. A run's scores have no scale, so its grades are compared by rank."""
        scored = np.flatnonzero(~np.isnan(self.predicted))
        predicted, gold = self.predicted[scored], self.split.gold[scored]
        if not self.split.graded:
            error = np.where((predicted >= self.threshold) != (gold > 0), np.abs(predicted - self.threshold), -1)
        else:
            error = np.abs(ranks(predicted) - ranks(gold) if self.kind == "run" else predicted - gold)
        order = np.argsort(-error, kind="stable")[:top]
        return np.asarray(scored[order[error[order] >= 0]])


def results(library: Library, pair_set: PairSet, split: PairSplit) -> list[Result]:
    """What is finished. The baseline comes last."""
    variants = library.variants(pair_set.id)
    found = [trained_result(name, graders, pair_set, split) for name, graders in variants.items()]
    for run in library.runs():
        if scores := library.store.find("evaluations", run_scores_spec(run.id, pair_set.id).id):
            found.append(_run_result(library, run, scores, pair_set, split))
    return found if pair_set.graded else [*found, candidate_only(pair_set, split)]


def trained_result(name: str, graders: list[Artifact], pair_set: PairSet, split: PairSplit) -> Result:
    scores, spec = np.stack([read_scores(grader, split)["score"] for grader in graders]), graders[0].spec
    sources = find_system(spec.maker).learns_from(chosen_settings(spec))
    return Result(name, "trained", pair_set.splits[split], scores, SCALE / 2, sources, graders[0])


def candidate_only(pair_set: PairSet, split: PairSplit) -> Result:
    """The mean training label of the candidate, whatever the term. It says yes where most of those labels do."""
    pairs, gold = training_pairs(pair_set)
    labels = defaultdict(list)
    for (_, candidate), label in zip(pairs, gold.tolist(), strict=True):
        labels[candidate].append(label)
    means = {candidate: sum(seen) / len(seen) for candidate, seen in labels.items()}
    scores = np.array([[means.get(candidate, math.nan) for _, candidate in pair_set.splits[split].pairs]])
    return Result(
        CANDIDATE_ONLY, "baseline", pair_set.splits[split], scores, math.nextafter(SCALE / 2, SCALE), ["labels"]
    )


def _run_result(library: Library, run: Artifact, stored: Artifact, pair_set: PairSet, split: PairSplit) -> Result:
    """At the α that the run has everywhere else, and the threshold that suits the validation split best."""
    alpha = library.alpha(library.run(run.id), library.current_gold(run.spec.inputs["corpus"]))
    tuning, judged = read_scores(stored, "validation"), read_scores(stored, split)
    tuned_on, scores = (rows["score"] + (alpha.value if alpha else 0) * rows["slope"] for rows in (tuning, judged))
    threshold = best_threshold(tuned_on, pair_set.splits["validation"].gold > 0)
    seen = len(set(judged["term"][judged["saw_labels"]]))
    sources = run.facts["learnt_from"]
    return Result(run_name(run), "run", pair_set.splits[split], scores[None], threshold, sources, run, seen)
