"""Evaluations as DataFrames."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from kindof.engine.evaluation.frequency import by_hypernym
from kindof.engine.evaluation.results import Scope, why_no_figure
from kindof.engine.evaluation.significance import interval
from kindof.engine.evaluation.unknowns import SHARES
from kindof.engine.workspace.library import EvaluatedRun

Row = dict[str, Any]


def metrics(evaluated_runs: Sequence[EvaluatedRun], scope: Scope) -> pd.DataFrame:
    """A row for each run, with its metrics in percent and what they were measured on."""
    return pd.DataFrame([_metrics_row(evaluated, scope) for evaluated in evaluated_runs])


def _metrics_row(evaluated: EvaluatedRun, scope: Scope) -> Row:
    evaluation = evaluated.evaluation
    figures = _figures(evaluated, scope)
    reason = why_no_figure(evaluated.run, evaluation, scope)
    if reason:
        figures = dict.fromkeys(figures, math.nan)
    coverage = figures.pop("coverage")
    gold_in_reach = figures.pop("gold_in_reach")
    return {
        "method": evaluated.run.name,
        **figures,
        **_judged_shares(evaluated, scope),
        "alpha": evaluation.alphas[evaluated.step] if evaluated.alpha else None,
        "coverage": coverage,
        "learnt_from": ", ".join(evaluated.run.learnt_from),
        "terms_with_labels_seen": evaluation.overlap(scope),
        "circular": evaluation.circular,
        "split": _split_name(evaluated, scope),
        "only": scope.only,
        "terms": int(evaluation.rows(scope).sum()),
        "candidates": evaluation.candidate_list,
        "run": evaluated.run.id,
        "scorer": evaluation.scorer.name,
        "alpha_origin": evaluated.alpha.origin if evaluated.alpha else None,
        "gold_in_reach": gold_in_reach,
        "no_figure_because": reason or None,
    }


def _figures(evaluated: EvaluatedRun, scope: Scope) -> dict[str, float]:
    evaluation = evaluated.evaluation
    means = evaluation.curves(scope)[evaluated.step].tolist()
    low, high = interval(evaluation.per_term(scope, "MAP")[:, evaluated.step])
    return {
        **dict(zip(evaluation.scorer.metrics, means, strict=True)),
        "MAP_low": low,
        "MAP_high": high,
        "best_reachable_MAP": evaluation.reachable(scope, "MAP"),
        "coverage": evaluation.coverage(scope),
        "gold_in_reach": evaluation.gold_in_reach(scope),
    }


def _judged_shares(evaluated: EvaluatedRun, scope: Scope) -> dict[str, float]:
    """Empty for an imported gold set, which leaves nothing unknown."""
    shares = evaluated.evaluation.judged_share(scope)
    return {} if shares is None else dict(zip(SHARES, shares[evaluated.step].tolist(), strict=True))


def _split_name(evaluated: EvaluatedRun, scope: Scope) -> str:
    return "judged" if evaluated.evaluation.is_judged and scope.split == "test" else scope.split


def precision_by_frequency(evaluated_runs: Sequence[EvaluatedRun], scope: Scope) -> pd.DataFrame:
    """A row for each run and each bin of the hypernyms' counts."""
    binned_runs = by_hypernym([evaluated.evaluation for evaluated in evaluated_runs], scope)
    rows = []
    for evaluated, binned in zip(evaluated_runs, binned_runs, strict=True):
        reason = why_no_figure(evaluated.run, evaluated.evaluation, scope)
        for place, label in enumerate(binned.bins.labels):
            row = {
                "method": evaluated.run.name,
                "bin": place + 1,
                "count": label,
                "precision": math.nan if reason else binned.means[evaluated.step, place],
                **_judged_shares(evaluated, scope),
                "hypernyms": len(binned.groups[place]),
                "left_out": binned.left_out,
                "split": _split_name(evaluated, scope),
                "only": scope.only,
                "run": evaluated.run.id,
                "scorer": evaluated.evaluation.scorer.name,
                "no_figure_because": reason or None,
            }
            rows.append(row)
    return pd.DataFrame(rows)
