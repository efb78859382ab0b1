"""The runs' metrics, grouped by what they learnt from."""

import math
from collections.abc import Sequence
from itertools import groupby

from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, Panel, following, number, run_label, table
from kindof.app.state.selection import Evaluated
from kindof.app.wording import CIRCULAR, counted
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.published import Quoted
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.evaluation.significance import interval

ABOUT = {
    "MAP": "Mean average precision: the mean of P@1 to P@15.",
    "95% interval": "Where MAP would probably lie on other terms like these, by bootstrap.",
    "MRR": "Mean reciprocal rank: 100 when the first answer is right, 50 when the second is, and so on.",
    "P@1": "How often the first answer is right.",
    **{f"P@{k}": f"The share of right answers among the first {k}." for k in (3, 5, 15)},
    "Coverage": "The share of terms that the run can answer. The others count as zero.",
    "Reachable MAP": "MAP if the run put its own candidates in the perfect order.",
}


def scope_line(evaluation: Evaluation, scope: Scope) -> str:
    terms = f"{evaluation.rows(scope).sum():,} {'terms' if scope.only == 'all' else scope.only}"
    return f"{scope.split.capitalize()} split, {terms}, {evaluation.candidate_list} candidates."


def scope_columns(evaluation: Evaluation, scope: Scope) -> dict[str, str]:
    """Added to each row of a download, so that no figure travels without them."""
    return {"split": scope.split, "terms": scope.only, "candidates": evaluation.candidate_list}


def leaderboard(evaluated: Evaluated, scope: Scope, quoted: Sequence[Quoted] = ()) -> Panel:
    def order(pair: tuple[Column, Evaluation]) -> tuple[object, ...]:
        one, evaluation = pair
        sources = one.run.learnt_from
        return (
            "unknown" in sources,
            "labels" in sources,
            len(sources),
            sources,
            -evaluation.curves(scope)[one.step(), 0],
        )

    rows: list[list[Cell]] = []
    for sources, group in groupby(sorted(evaluated, key=order), lambda pair: pair[0].run.learnt_from):
        rows.append(["Imported" if "unknown" in sources else f"Learnt from: {', '.join(sources)}"])
        rows += [_row(one, evaluation, scope) for one, evaluation in group]
    for source, published in groupby((one for one in quoted if one.percent == 100), lambda one: one.source):
        rows.append([f"Quoted from {source}: not measured here, and learnt from the task's own corpus"])
        for one in sorted(published, key=lambda one: -one.figures["MAP"]):
            first, *rest = (number(one.figures.get(metric, math.nan)) for metric in METRICS)
            rows.append([f"{one.system} (quoted)", "", first, "", *rest, "", ""])
    headings = [
        "Run",
        *(f">{name}" for name in ("α", "MAP", "95% interval", *METRICS[1:], "Coverage", "Reachable MAP")),
    ]
    caption = f"{scope_line(evaluated[0][1], scope)} Official SemEval scorer, in percent; higher is better."
    caption += f" {CIRCULAR}" * any(evaluation.circular for _, evaluation in evaluated)
    return table("Leaderboard", headings, rows, caption, about=ABOUT, context=scope_columns(evaluated[0][1], scope))


def as_text(panel: Panel, shown: list[Column]) -> tuple[list[str], list[list[str]]]:
    """A table's headings and rows at each run's present α."""
    steps = {one.run.id: one.step() for one in shown}
    headings = [heading["text"] for heading in panel["headings"]]

    def read(cell: Cell) -> str:
        return (
            cell if isinstance(cell, str) else cell["frames"][steps[cell["run"]]] if "frames" in cell else cell["text"]
        )

    return headings, [[*map(read, cells), *[""] * (len(headings) - len(cells))] for cells in panel["rows"]]


def _row(one: Column, evaluation: Evaluation, scope: Scope) -> list[Cell]:
    figures = [following(one, map(number, column)) for column in evaluation.curves(scope).T.tolist()]
    bounds = interval(evaluation.per_term(scope, "MAP")).T.tolist()
    overlap = evaluation.overlap(scope)
    warning = f" ⚠ saw labels for {counted(overlap, 'term')}" if overlap else ""
    return [
        run_label(one, warning + " ⚠ circular" * evaluation.circular),
        following(one, (f"{alpha:.3g}".replace("-", "−") for alpha in one.grid.tolist())) if one.home else "",
        figures[0],
        following(one, (f"{number(low, 1)}–{number(high, 1)}" for low, high in bounds)),
        *figures[1:],
        f"{evaluation.coverage(scope):.0f}%",
        number(evaluation.reachable(scope, "MAP"), 1),
    ]
