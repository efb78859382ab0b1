"""Evaluation figures at every step of α."""

from collections.abc import Sequence

import numpy as np

from kindof.app.panels.board import Panel, Shown
from kindof.app.panels.charts import chart, numbers, run_line
from kindof.app.wording import counted
from kindof.engine.evaluation.frequency import hypernym_bins, hypernym_precision
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import Evaluation, Scope

Evaluated = Sequence[tuple[Shown, Evaluation]]
ABOUT = {
    "MAP": "Mean average precision: the mean of P@1 to P@15.",
    "MRR": "Mean reciprocal rank: 100 when the first answer is right, 50 when the second is, and so on.",
    **{f"P@{k}": f"The share of right answers among the first {k}." for k in (3, 5, 15)},
    "P@1": "How often the first answer is right.",
    "Coverage": "The share of terms that the run can answer. The others count as zero.",
}


def scope_line(evaluation: Evaluation, scope: Scope) -> str:
    terms = f"{evaluation.rows(scope).sum():,} {'terms' if scope.only == 'all' else scope.only}"
    return f"{scope.split.capitalize()} split, {terms}, {evaluation.candidate_list} candidates."


def metrics_table(evaluated: Evaluated, scope: Scope) -> Panel:
    rows = []
    for one, evaluation in evaluated:
        overlap = evaluation.overlap(scope)
        seen = f" (⚠ saw labels for {counted(overlap, 'term')} here)" if overlap else ""
        rest = [f"{evaluation.coverage(scope):.0f}%", ", ".join(one.run.learnt_from) + seen]
        frames = [[*(f"{value:.2f}" for value in step), *rest] for step in evaluation.curves(scope).tolist()]
        rows.append({"run": one.run.id, "frames": frames})
    figures = [{"text": name, "about": ABOUT[name], "numeric": True} for name in (*METRICS, "Coverage")]
    return {
        "kind": "table",
        "title": "Metrics",
        "caption": f"{scope_line(evaluated[0][1], scope)} Official SemEval scorer, in percent; higher is better.",
        "headings": [{"text": "Run"}, *figures, {"text": "Learnt from"}],
        "rows": rows,
    }


def hypernym_frequency_chart(evaluated: Evaluated, scope: Scope) -> Panel:
    bins = hypernym_bins(evaluation for _, evaluation in evaluated)
    results = [(one, hypernym_precision(evaluation, scope, bins)) for one, evaluation in evaluated]
    traces = [
        run_line(
            one,
            place,
            x=bins.labels,
            customdata=result.hypernyms.tolist(),
            hovertemplate="%{y:.1f}% over %{customdata} hypernyms",
            meta={"run": one.run.id, "frames": [{"y": numbers(step)} for step in result.precision]},
        )
        for place, (one, result) in enumerate(results)
    ]
    highest = max(float(np.nan_to_num(result.precision).max()) for _, result in results)
    left_out = "; ".join(f"{one.label} {result.left_out:,}" for one, result in results)
    return chart(
        "Precision by hypernym frequency",
        "For each gold hypernym, the precision of the full list down to it. "
        f"Left out, because they are not among the run's candidates: {left_out}.",
        traces,
        x={"title": "The hypernym's count in the corpus", "type": "category"},
        y={"title": "Precision (%)", "range": [-highest * 0.04, highest * 1.06 + 0.1]},
    )
