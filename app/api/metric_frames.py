"""Evaluations as DataFrames."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kindof.engine.evaluation.frequency import by_hypernym
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.significance import interval
from kindof.engine.workspace.library import EvaluatedRun

Row = dict[str, Any]


def metrics(evaluated_runs: Sequence[EvaluatedRun], scope: Scope) -> pd.DataFrame:
    """A row for each run, with its metrics in percent and what they were measured on."""
    return pd.DataFrame([_metrics_row(evaluated, scope) for evaluated in evaluated_runs])


def _metrics_row(evaluated: EvaluatedRun, scope: Scope) -> Row:
    evaluation = evaluated.evaluation
    figures = evaluation.curves(scope)[evaluated.step].tolist()
    low, high = interval(evaluation.per_term(scope, "MAP")[:, evaluated.step])
    return {
        "method": evaluated.run.name,
        **dict(zip(METRICS, figures, strict=True)),
        "MAP_low": low,
        "MAP_high": high,
        "best_reachable_MAP": evaluation.reachable(scope, "MAP"),
        "alpha": evaluation.alphas[evaluated.step] if evaluated.alpha else None,
        "coverage": evaluation.coverage(scope),
        "learnt_from": ", ".join(evaluated.run.learnt_from),
        "terms_with_labels_seen": evaluation.overlap(scope),
        "circular": evaluation.circular,
        "split": scope.split,
        "only": scope.only,
        "terms": int(evaluation.rows(scope).sum()),
        "candidates": evaluation.candidate_list,
        "run": evaluated.run.id,
    }


def precision_by_frequency(evaluated_runs: Sequence[EvaluatedRun], scope: Scope) -> pd.DataFrame:
    """A row for each run and each bin of the hypernyms' counts."""
    binned_runs = by_hypernym([evaluated.evaluation for evaluated in evaluated_runs], scope)
    rows = []
    for evaluated, binned in zip(evaluated_runs, binned_runs, strict=True):
        for place, label in enumerate(binned.bins.labels):
            row = {
                "method": evaluated.run.name,
                "bin": place + 1,
                "count": label,
                "precision": binned.means[evaluated.step, place],
                "hypernyms": len(binned.groups[place]),
                "left_out": binned.left_out,
                "split": scope.split,
                "only": scope.only,
                "run": evaluated.run.id,
            }
            rows.append(row)
    return pd.DataFrame(rows)
