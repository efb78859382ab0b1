"""A table of the runs' metrics, grouped by what they learnt from, and the wording of a figure's scope."""

import math
from collections.abc import Sequence
from itertools import groupby

from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, Panel, following, number, numeric, run_label, table
from kindof.app.wording import CIRCULAR, counted
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.published import PublishedResult
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.evaluation.significance import interval

METRIC_TOOLTIPS = {
    "MAP": "Mean average precision: the mean of P@1 to P@15.",
    "95% interval": "Where MAP would probably lie on other terms like these, by bootstrap.",
    "MRR": "Mean reciprocal rank: 100 when the first answer is right, 50 when the second is, and so on.",
    "P@1": "How often the first answer is right.",
    "P@3": "The share of right answers among the first 3.",
    "P@5": "The share of right answers among the first 5.",
    "P@15": "The share of right answers among the first 15.",
    "Coverage": "The share of terms that the run can answer. The others count as zero.",
    "Reachable MAP": "MAP if the run put its own candidates in the perfect order.",
}
_OTHER_METRICS = [metric for metric in METRICS if metric != "MAP"]
_HEADINGS = ["Run", *numeric(["α", "MAP", "95% interval", *_OTHER_METRICS, "Coverage", "Reachable MAP"])]


def scope_line(evaluation: Evaluation, scope: Scope) -> str:
    """The sentence of a caption that says which terms and candidates the figures are about."""
    count = evaluation.rows(scope).sum()
    noun = "terms" if scope.only == "all" else scope.only
    return f"{scope.split.capitalize()} split, {count:,} {noun}, {evaluation.candidate_list} candidates."


def scope_columns(evaluation: Evaluation, scope: Scope) -> dict[str, str]:
    """The scope as columns for each row of a download, so that no figure travels without it."""
    return {"split": scope.split, "terms": scope.only, "candidates": evaluation.candidate_list}


def leaderboard(evaluated: Evaluated, scope: Scope, quoted: Sequence[PublishedResult] = ()) -> Panel:
    """A row for each run, then the published figures in `quoted` that were measured on the task's whole corpus."""
    _, first_evaluation = evaluated[0]
    caption = f"{scope_line(first_evaluation, scope)} Official SemEval scorer, in percent; higher is better."
    if any(evaluation.circular for _, evaluation in evaluated):
        caption += f" {CIRCULAR}"

    rows = _measured_rows(evaluated, scope) + _quoted_rows(quoted)
    context = scope_columns(first_evaluation, scope)
    return table("Leaderboard", _HEADINGS, rows, caption, about=METRIC_TOOLTIPS, context=context)


def as_text(panel: Panel, columns: list[Column]) -> tuple[list[str], list[list[str]]]:
    """Any table's headings and rows as strings, at each run's present α. Short rows are padded."""
    step_by_run = {column.run.id: column.step() for column in columns}
    headings = [heading["text"] for heading in panel["headings"]]
    rows = []
    for cells in panel["rows"]:
        texts = [_cell_text(cell, step_by_run) for cell in cells]
        padding = [""] * (len(headings) - len(cells))
        rows.append(texts + padding)
    return headings, rows


def _cell_text(cell: Cell, step_by_run: dict[str, int]) -> str:
    if isinstance(cell, str):
        return cell
    if "frames" in cell:
        return str(cell["frames"][step_by_run[cell["run"]]])
    return str(cell["text"])


def _measured_rows(evaluated: Evaluated, scope: Scope) -> list[list[Cell]]:
    """Groups that learnt from less come first, and imported runs last. Within a group, the best MAP leads."""

    def order(pair: tuple[Column, Evaluation]) -> tuple[object, ...]:
        column, evaluation = pair
        sources = column.run.learnt_from
        mean_precision = evaluation.curves(scope)[column.step(), METRICS.index("MAP")]
        return "unknown" in sources, "labels" in sources, len(sources), sources, -mean_precision

    rows: list[list[Cell]] = []
    for sources, group in groupby(sorted(evaluated, key=order), key=lambda pair: pair[0].run.learnt_from):
        rows.append(["Imported" if "unknown" in sources else f"Learnt from: {', '.join(sources)}"])
        rows += [_run_row(column, evaluation, scope) for column, evaluation in group]
    return rows


def _run_row(column: Column, evaluation: Evaluation, scope: Scope) -> list[Cell]:
    alpha: Cell = ""
    if column.has_alpha:
        alpha = following(column, (f"{value:.3g}".replace("-", "−") for value in column.grid.tolist()))

    curves = evaluation.curves(scope).T.tolist()  # (metrics, alphas)
    cells = {metric: following(column, map(number, curve)) for metric, curve in zip(METRICS, curves, strict=True)}
    bounds = interval(evaluation.per_term(scope, "MAP")).T.tolist()  # (alphas, 2)
    return [
        run_label(column, _warnings(evaluation, scope)),
        alpha,
        cells["MAP"],
        following(column, (f"{number(low, 1)}–{number(high, 1)}" for low, high in bounds)),
        *(cells[metric] for metric in _OTHER_METRICS),
        f"{evaluation.coverage(scope):.0f}%",
        number(evaluation.reachable(scope, "MAP"), 1),
    ]


def _warnings(evaluation: Evaluation, scope: Scope) -> str:
    """Reasons why a run's figures may be too good."""
    warnings = ""
    overlap = evaluation.overlap(scope)
    if overlap:
        warnings += f" ⚠ saw labels for {counted(overlap, 'term')}"
    if evaluation.circular:
        warnings += " ⚠ circular"
    return warnings


def _quoted_rows(quoted: Sequence[PublishedResult]) -> list[list[Cell]]:
    on_whole_corpus = [result for result in quoted if result.percent == 100]
    rows: list[list[Cell]] = []
    for source, results in groupby(on_whole_corpus, key=lambda result: result.source):
        rows.append([f"Quoted from {source}: not measured here, and learnt from the task's own corpus"])
        for result in sorted(results, key=lambda result: -result.figures["MAP"]):
            others = [number(result.figures.get(metric, math.nan)) for metric in _OTHER_METRICS]
            rows.append([f"{result.system} (quoted)", "", number(result.figures["MAP"]), "", *others, "", ""])
    return rows
